package installer

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/locks/python/poetry"
)

// local judges the install of a directory or a built file, whose dependencies pip fetches by name.
func (p *pipInstall) local(spec model.Word) {
	if p.option("no-deps") {
		return
	}
	location, extras, _ := strings.Cut(strings.TrimSuffix(spec.Value, "]"), "[")
	dir := p.projectOf(location)
	if dir == "" {
		p.unknown(model.PyPI, spec.Value, "the dependencies of "+spec.Value+" cannot be traced to a project of the repository")
		return
	}
	wanted, complete := p.dependencies(dir, strings.Split(extras, ","))
	wanted = slices.DeleteFunc(wanted, p.covered)
	manifest := path.Join(dir, python.ProjectName)
	if !p.snapshot.Listed(manifest) {
		manifest = path.Join(dir, "setup.py")
	}
	switch {
	case len(wanted) == 0 && complete:
	case len(wanted) > 0, len(p.hashed) == 0 && python.SetupRequires(p.snapshot, dir):
		p.report(model.Install{
			Ecosystem: model.PyPI, Verdict: model.Floating, Subject: manifest,
			Message: "`" + p.typed + "` fetches the dependencies of " + manifest + " outside any lock", Help: p.projectHelp(manifest, extras),
		})
	default:
		p.unknown(model.PyPI, manifest, "the dependencies of "+manifest+" are worked out when it is built")
	}
}

// projectOf returns the directory of the project that a path is, or that a file in dist was built from.
func (p *pipInstall) projectOf(location string) string {
	if isArchive(location) {
		if built := path.Base(path.Dir(location)); built != "dist" && built != "wheelhouse" && built != "wheels" {
			return ""
		}
		location = path.Dir(path.Dir(location))
	}
	for _, name := range []string{python.ProjectName, "setup.py"} {
		if found, presence := locate(p.snapshot, p.Command, p.line, model.Word{Text: model.Text{Value: path.Join(location, name)}}); presence == model.Present {
			return path.Dir(found)
		}
	}
	return ""
}

// dependencies returns the requirements of a project with some extras, and whether those are all.
func (r *reader) dependencies(dir string, extras []string) (needs []python.Dependency, complete bool) {
	file := python.FileIn(r.snapshot, dir)
	if file == nil {
		return nil, false
	}
	project, err := python.Parser.Peek(file) // its faults are for the reader of manifests to report
	if project == nil {
		return nil, false
	}
	needs, complete = project.Needs(extras)
	more, declared := poetry.Needs(project)
	return append(needs, more...), complete && err == nil && (declared || project.Root.Get("project") != nil)
}

// covered reports whether an earlier install from a lock has brought in a requirement.
func (p *pipInstall) covered(need python.Dependency) bool {
	if len(p.hashed) > 0 && need.Marker != "" {
		return true // its marker may leave it out
	}
	name := need.Name.Value
	for installed := range p.hashed {
		if lock := p.lockAt(installed); lock == nil && !pip.Named(installed) || p.provides(lock)[name] {
			return true
		}
		if file := p.snapshot.File(installed); isRequirements(installed) && pip.Named(installed) && file != nil {
			for _, f := range pip.Reach(p.snapshot, file) {
				if p.provides(p.lockAt(f.File.Path))[name] {
					return true
				}
			}
		}
	}
	return false
}
