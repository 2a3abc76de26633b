package nuget

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A project is what a project file asks for, with all that it imports.
type project struct {
	*evaluation
	file       *engine.File
	references []reference
	// central has the versions that central package management gives, by package.
	central map[string]value
	// needs are the other projects that it refers to.
	needs []need
	// lock is the path of its lock, which the repository may lack.
	lock string
}

// A reference asks for a package. Its name is in lower case.
type reference struct {
	name        model.Text
	version     value
	conditional bool
}

type need struct {
	path string
	at   engine.Span
	// sure says that the lock must have an entry for it.
	sure bool
}

// A workspace is the projects of a repository that can be read.
type workspace struct {
	byPath, byLock map[string]*project
	built          map[string]bool
}

var projects = &engine.Loader[workspace]{Load: func(s *engine.Snapshot) workspace {
	w := workspace{byPath: map[string]*project{}, byLock: map[string]*project{}, built: locks.Built(s, IsProject)}
	for _, p := range iter.Map(s.Find(IsProject), func(f **engine.File) *project { return readProject(s, *f) }) {
		if p == nil {
			continue
		}
		if _, shared := w.byLock[p.lock]; shared {
			w.byLock[p.lock] = nil // it was made for one of them, and does not say which
		} else {
			w.byLock[p.lock] = p
		}
		w.byPath[p.file.Path] = p
	}
	return w
}}

func readProject(s *engine.Snapshot, f *engine.File) *project {
	e := evaluate(s, f)
	if e == nil {
		return nil
	}
	p := &project{evaluation: e, file: f, central: map[string]value{}, lock: path.Join(f.Dir(), lockName)}
	if own := path.Join(f.Dir(), "packages."+strings.ReplaceAll(stem(f), " ", "_")+".lock.json"); s.Listed(own) {
		p.lock = own
	}
	if named := e.properties["nugetlockfilepath"]; named.Value != "" && (named.known() || e.locate(f, named) != nil) {
		p.lock = pathFrom(f, named.Value)
	}
	p.readItems()
	e.items = nil
	return p
}

func (p *project) readItems() {
	byName := map[string][]int{}
	for _, it := range p.items {
		switch strings.ToLower(it.Key().Value) {
		case "packagereference", "globalpackagereference":
			p.readReference(it, byName)
		case "packageversion":
			for _, name := range p.names(it, "Include", "Update") {
				version := p.metadata(it, "Version")
				version.unsure = version.unsure || it.conditional
				p.central[strings.ToLower(name.Value)] = version
			}
		case "projectreference":
			for _, name := range p.names(it, "Include") {
				linked := !p.metadata(it, "ReferenceOutputAssembly").is("false")
				p.needs = append(p.needs, need{pathFrom(p.file, name.Value), name.Span, linked && !it.conditional})
			}
			for _, name := range p.names(it, "Remove", "Update") {
				for i, n := range p.needs {
					p.needs[i].sure = n.sure && n.path != pathFrom(p.file, name.Value)
				}
			}
		}
	}
	p.references = slices.DeleteFunc(p.references, func(r reference) bool { return r.name.Value == "" })
	for i, r := range p.references {
		if r.version.Value == "" {
			p.references[i].version = p.central[r.name.Value]
		}
	}
}

func (p *project) readReference(it item, byName map[string][]int) {
	version := p.metadata(it, "VersionOverride")
	if version.Value == "" {
		version = p.metadata(it, "Version")
	}
	for _, name := range p.names(it, "Include") {
		name = lower(name)
		byName[name.Value] = append(byName[name.Value], len(p.references))
		p.references = append(p.references, reference{name, version, it.conditional})
	}
	removes := it.Get("@Remove") != nil
	for _, name := range p.names(it, "Update", "Remove") {
		for _, i := range byName[strings.ToLower(name.Value)] {
			switch r := &p.references[i]; {
			case removes && it.conditional:
				r.conditional = true
			case removes:
				r.name.Value = ""
			case version.Value != "":
				r.version = value{version.Text, version.unsure || it.conditional}
			}
		}
		p.open = p.open || strings.ContainsAny(name.Value, "*@$")
	}
}

// names returns the list that one of an item's attributes holds.
func (p *project) names(it item, attributes ...string) (names []model.Text) {
	for _, attribute := range attributes {
		names = append(names, split(p.expand(it.Get("@"+attribute)).Text)...)
	}
	return names
}

func split(list model.Text) (parts []model.Text) {
	for more := true; more; {
		var part model.Text
		if part, list, more = list.Cut(";"); part.Trim().Value != "" {
			parts = append(parts, part.Trim())
		}
	}
	return parts
}

func (p *project) manifest() *model.Manifest {
	m := &model.Manifest{File: p.file, Ecosystem: model.NuGet, Lock: command(create, p.file)}
	for _, r := range p.references {
		m.Requirements = append(m.Requirements, model.Requirement{Name: r.name, Wanted: r.version.Text})
	}
	return m
}

func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	if p := projects.Get(s).byPath[f.Path]; p != nil {
		return p.manifest()
	}
	msbuildParser.Get(s, f) // central versions ask for nothing by themselves
	return nil
}

// loadUnlocked returns the versions that a project asks for, unless it has a lock that is read.
func loadUnlocked(s *engine.Snapshot, f *engine.File) *model.Lock {
	p := projects.Get(s).byPath[f.Path]
	if p == nil {
		return nil
	}
	adopt := "set RestorePackagesWithLockFile, run `" + command(create, f) + "` and commit " + lockName
	lock := &model.Lock{Hashless: true, AddHashes: adopt, Relock: command("dotnet restore", f)}
	if s.Listed(p.lock) {
		if name := path.Base(p.lock); !strings.HasPrefix(name, "packages.") || !strings.HasSuffix(name, ".lock.json") {
			return loadLock(s, s.File(p.lock)) // no name gives it away
		}
		return lock
	}
	if !projects.Get(s).built[f.Path] {
		return lock
	}
	var computed *model.Package
	for _, r := range p.references {
		switch wanted := parseRange(r.version.Value); {
		case !r.version.resolved(), r.version.Value == "" && p.open:
			computed = cmp.Or(computed, locks.Computed(r.name, r.version.Text))
		case r.version.Value == "": // the SDK supplies it, or the restore fails
		case wanted.floats():
			pkg := locks.Declared(r.name, r.version.Text)
			pkg.Floating, pkg.Settle = true, "name one version, or "+adopt
			lock.Packages = append(lock.Packages, pkg)
		default:
			lock.Packages = append(lock.Packages, locks.Declared(r.name, model.Text{Value: wanted.low, Span: r.version.Span}))
		}
	}
	if computed != nil {
		lock.Packages = append(lock.Packages, computed)
	}
	return lock
}

func command(words string, project *engine.File) string {
	return words + " " + locks.Quote(project.Path)
}
