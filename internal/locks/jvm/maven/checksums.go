package maven

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/locks"
)

const (
	sumsDir     = ".mvn/checksums"
	optionsName = ".mvn/maven.config"
	// Checking is the option that makes Maven check trusted checksums, and starts the names of those that say how.
	Checking    = "aether.artifactResolver.postProcessor.trustedChecksums"
	algorithms  = Checking + ".checksumAlgorithms"
	summaryFile = "aether.trustedChecksumsSource.summaryFile"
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
	case b.lacks(f.Path) != "": // the option may be given on the command line, or in a person's settings
		problem := engine.Problemf(f.Whole(), "%s does not have Maven check these checksums, so they may pin nothing", path.Join(b.root, optionsName))
		problem.Help = "add the line -D" + b.lacks(f.Path) + " to it"
		r.Reject(problem.Of(engine.Doubtful))
		return nil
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
