package maven

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/once"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
)

// A reactor is the POMs of a repository. What one of them builds is never fetched.
type reactor struct {
	*engine.Snapshot
	poms []*pom
	// byArtifact has them by their artifactId.
	byArtifact map[string][]*pom
	// broken says that one cannot be read, and so may build anything.
	broken bool
	built  map[string]bool
	builds once.Map[string, *build] // by directory
}

var reactors = &engine.Loader[*reactor]{Load: func(s *engine.Snapshot) *reactor {
	files := s.Find(func(name string) bool { return path.Base(name) == pomName && !jvm.IsResource(s, name) })
	r := &reactor{Snapshot: s, poms: format.ParseEach(s, pomParser, files), byArtifact: map[string][]*pom{}}
	r.broken = len(r.poms) < len(files)
	r.built = locks.Built(s, func(name string) bool {
		return strings.HasSuffix(name, pomName) || strings.HasSuffix(name, extensionsName)
	})
	for _, p := range r.poms {
		r.byArtifact[p.self.name.Value] = append(r.byArtifact[p.self.name.Value], p)
	}
	return r
}}

// A project is a POM with its parents.
type project struct {
	// line has the POM itself, and then each parent that is in the repository.
	line []*pom
	// foreign says that the last of them has a parent elsewhere.
	foreign bool
	build   *build
}

func (r *reactor) project(p *pom) project {
	const deepest = 32
	j := project{line: []*pom{p}, build: r.buildOf(p.file.Dir())}
	for p.parent.name.Value != "" && len(j.line) < deepest {
		var parent *pom
		for _, other := range r.byArtifact[p.parent.name.Value] {
			if other != p && other.self.group.Value == p.parent.group.Value && (parent == nil || strings.HasPrefix(p.file.Path, other.file.Dir()+"/")) {
				parent = other
			}
		}
		if j.foreign = parent == nil; j.foreign {
			break
		}
		p, j.line = parent, append(j.line, parent)
	}
	return j
}

func (j project) property(name string) (model.Text, bool) {
	switch p := j.line[0]; strings.TrimPrefix(strings.TrimPrefix(name, "project."), "pom.") {
	case "version":
		return p.self.version, true
	case "groupId":
		return p.self.group, true
	case "artifactId":
		return p.self.name, true
	case "parent.version":
		return p.parent.version, true
	case "parent.groupId":
		return p.parent.group, true
	}
	if value, found := j.build.options[name]; found {
		return value, true
	}
	for _, p := range j.line {
		if value, found := p.properties[name]; found {
			return value, true
		}
	}
	for _, p := range j.line {
		if values := p.alternatives[name]; values != nil {
			return values[0], true
		}
	}
	return model.Text{}, false
}

func (j project) expand(text model.Text) model.Text {
	const deepest = 8
	for i := 0; i < deepest && strings.Contains(text.Value, "${"); i++ {
		text = expand.Properties(text, "${", "}", j.property)
	}
	return text
}

// uses returns what the POM names, and what its parents name with a property to which it gives another value.
func (j project) uses() []artifact {
	own := j.line[0]
	uses := slices.Clone(own.uses)
	for _, parent := range j.line[1:] {
		for _, a := range parent.uses {
			if name, ok := strings.CutPrefix(a.version.Value, "${"); ok && own.properties[strings.TrimSuffix(name, "}")].Value != "" {
				a.name.Span, a.role = j.expand(a.version).Span, managed
				uses = append(uses, a)
			}
		}
	}
	return uses
}

// entry returns the package that an artifact is, or nil if the repository builds it or something else gives its version.
func (r *reactor) entry(j project, a artifact) *model.Package {
	group, name, version := j.expand(a.group), j.expand(a.name), jvm.Bare(j.expand(a.version))
	// The project's own version marks its modules, also those that are generated or named by a property.
	own := version.Span == j.expand(j.line[0].self.version).Span && a != j.line[len(j.line)-1].parent && !j.inheritsVersion()
	sibling := slices.ContainsFunc(r.byArtifact[name.Value], func(p *pom) bool {
		other := r.project(p)
		built := other.expand(p.self.version).Value
		return other.expand(p.self.group).Value == group.Value && (built == version.Value || strings.Contains(built+version.Value, "${"))
	})
	if version.Value == "" || sibling || own && (jvm.IsSnapshot(version.Value) || strings.Contains(version.Value, "${")) {
		return nil
	}
	name.Value = group.Value + ":" + name.Value
	name.Span = a.name.Span
	pkg := locks.Declared(name, version)
	switch {
	case strings.Contains(version.Value, "${") && (j.foreign || r.broken): // the parent's version fixes its properties
	case strings.Contains(version.Value, "${"):
		return locks.Computed(name, version)
	case jvm.IsSnapshot(version.Value) && r.broken:
		return nil
	case jvm.IsSnapshot(version.Value):
		pkg.Floating, pkg.Settle = true, jvm.SettleSnapshot
	case jvm.IsRange(version.Value), version.Value == "LATEST", version.Value == "RELEASE":
		pkg.Floating, pkg.Settle = true, "name one version, since Maven has no lock"
	}
	return pkg
}

// boundPlugins have their versions from Maven itself.
var boundPlugins = strings.Fields("antrun assembly clean compiler dependency deploy ear ejb install jar plugin rar release resources site surefire war")

// takesNewest reports whether an artifact is a plugin to which nothing gives a version.
func (r *reactor) takesNewest(j project, a artifact) bool {
	bound := a.group.Value == ownPlugins && slices.Contains(boundPlugins, strings.TrimSuffix(strings.TrimPrefix(a.name.Value, "maven-"), "-plugin"))
	return a.plugin && a.role != managed && !bound && !j.foreign && r.byArtifact[a.name.Value] == nil && j.managedVersion(a).Value == ""
}

// inheritsVersion reports whether the project has its version from a parent that is not in the repository.
func (j project) inheritsVersion() bool {
	return j.foreign && !slices.ContainsFunc(j.line, func(p *pom) bool { return p.self.version != p.parent.version })
}

func (r *reactor) loadPOM(f *engine.File) *model.Lock {
	p, ok := pomParser.Get(r.Snapshot, f)
	if !ok || !r.built[f.Path] {
		return nil
	}
	j := r.project(p)
	lock := &model.Lock{Hashless: len(j.build.sums) == 0, AddHashes: "have Maven check trusted checksums in " + path.Join(j.build.root, sumsDir)}
	var computed *model.Package
	for _, a := range j.uses() {
		switch pkg := r.entry(j, a); {
		case pkg == nil && r.takesNewest(j, a):
			pkg = locks.Declared(model.Text{Value: a.group.Value + ":" + a.name.Value, Span: a.name.Span}, model.Text{})
			pkg.Floating, pkg.Settle = true, "give the plugin a version, or Maven takes the newest"
			lock.Packages = append(lock.Packages, pkg)
		case pkg == nil:
		case pkg.Doubt != "":
			computed = cmp.Or(computed, pkg)
		default:
			j.build.sums.Lend(pkg)
			lock.Packages = append(lock.Packages, pkg)
		}
	}
	if computed != nil {
		lock.Packages = append(lock.Packages, computed)
	}
	for i, p := range j.line {
		for _, registry := range p.repositories {
			if registry.URL = j.expand(registry.URL); i == 0 || registry.Role == model.MainRegistry {
				lock.Registries = append(lock.Registries, registry)
			}
		}
	}
	return lock
}
