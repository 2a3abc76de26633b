package maven

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
)

const (
	sumsDir = ".mvn/checksums"
	// Checking is the option that makes Maven check trusted checksums, and starts the names of those that say how.
	Checking = "aether.artifactResolver.postProcessor.trustedChecksums"
)

// sumsParser reads the lines HEX  GROUP/PATH/NAME/VERSION/FILE. The extension of the file gives the algorithm.
var sumsParser = &engine.Parser[[]*model.Package]{Parse: func(r *engine.Reading) (packages []*model.Package, err error) {
	r.Comments("#")
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	byDir := map[string]*model.Package{}
	for line := range format.Lines(r.File) {
		if line = line.Trim(); line.Value == "" || line.Value[0] == '#' {
			continue
		}
		sum, name, _ := line.Cut(" ")
		name = name.Trim()
		if strings.Count(name.Value, "/") < 3 || name.Value != path.Clean(name.Value) {
			return nil, engine.Problemf(line.Span, "expected a checksum, two spaces and GROUP/NAME/VERSION/FILE")
		}
		dir := path.Dir(name.Value)
		if byDir[dir] == nil {
			group, artifact := path.Split(path.Dir(dir))
			byDir[dir] = &model.Package{
				Name:    model.Text{Value: strings.ReplaceAll(path.Clean(group), "/", ".") + ":" + artifact, Span: name.Span},
				Version: name.Slice(len(dir)-len(path.Base(dir)), len(dir)),
			}
			packages = append(packages, byDir[dir])
		}
		byDir[dir].Artifacts = append(byDir[dir].Artifacts, model.Artifact{
			ID: path.Base(name.Value), Span: name.Span, Incidental: true, Unversioned: true,
			Hashes: []model.Hash{digest.Hex(path.Ext(r.File.Path)[1:], sum)},
		})
	}
	return packages, nil
}}

// optionsParser reads the properties that .mvn/maven.config sets.
var optionsParser = &engine.Parser[map[string]model.Text]{Parse: func(r *engine.Reading) (map[string]model.Text, error) {
	r.Comments("#")
	options := map[string]model.Text{}
	for line := range format.Lines(r.File) {
		for line = line.Trim(); line.Value != "" && line.Value[0] != '#'; line = line.Trim() {
			var word model.Text
			word, line, _ = line.Cut(" ")
			name, value, valued := word.Cut("=")
			if !valued {
				value = model.Text{Value: "true", Span: word.Span}
			}
			if property, ok := strings.CutPrefix(name.Value, "-D"); ok {
				options[property] = value
			}
		}
	}
	return options, format.Damage(r)
}}

// A build is a directory that has .mvn, with the projects below it.
type build struct {
	root    string
	options map[string]model.Text
	// sums are the trusted checksums that it checks, and first the file that answers for them all.
	sums  jvm.Sums
	first string
	// listed has a version of each name in them.
	listed map[string]model.Text
}

func (b *build) says(option string) bool { return strings.EqualFold(b.options[option].Value, "true") }

func (b *build) checks() bool {
	return b.says(Checking) && b.says("aether.trustedChecksumsSource.summaryFile")
}

// checksFile reports whether the build checks the sums of a file. By default it checks only SHA-1.
func (b *build) checksFile(name string) bool {
	algorithms := "sha1"
	if option, set := b.options[Checking+".checksumAlgorithms"]; set {
		algorithms = strings.ToLower(strings.ReplaceAll(option.Value, "-", ""))
	}
	return b.checks() && strings.Contains(algorithms, path.Ext(name)[1:])
}

// buildOf returns the build that a directory lies in.
func (r *reactor) buildOf(dir string) *build {
	return r.builds.Get(dir, func() *build {
		b := &build{root: dir, sums: jvm.Sums{}, listed: map[string]model.Text{}}
		if r.IsDir(path.Join(dir, ".mvn")) {
			r.readBuild(b)
		} else if dir != "." {
			return r.buildOf(path.Dir(dir))
		}
		return b
	})
}

func (r *reactor) readBuild(b *build) {
	b.options, _ = optionsParser.Get(r.Snapshot, r.File(path.Join(b.root, ".mvn/maven.config")))
	for _, name := range r.Glob(path.Join(b.root, sumsDir), "*.{sha1,sha256,sha512,md5}") {
		if !b.checksFile(name) {
			continue
		}
		packages, ok := sumsParser.Get(r.Snapshot, r.File(name))
		if !ok {
			b.first = "" // nothing can be called unlisted
			return
		}
		for _, pkg := range packages {
			b.sums[pkg.Name.Value+":"+pkg.Version.Value], b.listed[pkg.Name.Value] = pkg, pkg.Version
		}
		if b.first == "" || strings.Contains(path.Base(name), "-central.") {
			b.first = name
		}
	}
}

func (r *reactor) loadSums(f *engine.File) *model.Lock {
	packages, ok := sumsParser.Get(r.Snapshot, f)
	if !ok {
		return nil
	}
	b := r.buildOf(path.Dir(path.Dir(f.Dir())))
	lock := &model.Lock{Packages: packages, Relock: "mvn -f " + locks.Quote(path.Join(b.root, pomName)) + " verify -D" + Checking + ".record=true"}
	lock.Registries = []model.Registry{{Role: model.MainRegistry}} // the POMs answer for the hosts
	switch off, set := b.options[Checking]; {
	case b.says(Checking + ".record"):
		lock.Waivers = []model.Text{{Value: Checking + ".record", Span: b.options[Checking+".record"].Span}}
	case set && !b.says(Checking):
		lock.Waivers = []model.Text{{Value: Checking + "=" + off.Value, Span: off.Span}}
	case f.Path == b.first:
		for _, p := range r.poms {
			if j := r.project(p); j.build == b {
				lock.Manifests = append(lock.Manifests, r.compare(j))
			}
		}
	}
	return lock
}

// compare looks for a project's artifacts among the checksums. One that is not there is let in, unless failIfMissing is set.
func (r *reactor) compare(j project) *model.Manifest {
	b, m := j.build, &model.Manifest{File: j.line[0].file, Ecosystem: model.Maven}
	for _, a := range j.line[0].uses {
		if a.version.Value == "" {
			a.version = j.managedVersion(a)
		}
		pkg := r.entry(j, a)
		if a.role == managed || pkg == nil || pkg.Floating || strings.Contains(pkg.String(), "${") {
			continue
		}
		requirement := model.Requirement{Name: pkg.Name, Wanted: pkg.Version, Locked: b.listed[pkg.Name.Value], Soft: a.role == onDemand}
		switch {
		case b.sums[pkg.Name.Value+":"+pkg.Version.Value] != nil:
		case !b.says(Checking + ".failIfMissing"):
			continue
		case requirement.Locked.Value != "":
			requirement.Fit = model.Unsatisfied
		case a.role == fetched:
			requirement.Fit = model.Absent
		}
		m.Requirements = append(m.Requirements, requirement)
	}
	return m
}

// managedVersion returns the version that the project or a parent sets for an artifact that names none.
func (j project) managedVersion(a artifact) model.Text {
	for _, p := range j.line {
		for _, other := range p.uses {
			if (other.role == managed || a.plugin) && other.version.Value != "" && other.name.Value == a.name.Value &&
				j.expand(other.group).Value == j.expand(a.group).Value {
				return other.version
			}
		}
	}
	return model.Text{}
}
