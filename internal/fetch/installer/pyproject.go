package installer

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

// needs are the packages that a Python project depends on, by extra. "" has its own.
type needs struct {
	name   string
	extras map[string][]string
	// declared says that the file has a [project] table, and dynamic that its list is kept elsewhere.
	declared, dynamic bool
}

var pyproject = &engine.Parser[needs]{Parse: func(r *engine.Reading) (needs, error) {
	root, err := tree.TOML(r)
	project := root.Get("project")
	n := needs{
		name: pythonName(project.Get("name").Value()), extras: map[string][]string{"": project.Get("dependencies").Values()},
		declared: project != nil, dynamic: slices.Contains(project.Get("dynamic").Values(), "dependencies"),
	}
	for _, extra := range project.Get("optional-dependencies").Members() {
		n.extras[extra.Key().Value] = extra.Values()
	}
	for _, dependency := range root.Get("tool", "poetry", "dependencies").Members() {
		if n.declared = true; dependency.Key().Value != "python" && dependency.Kind() == tree.String {
			n.extras[""] = append(n.extras[""], dependency.Key().Value)
		}
	}
	return n, err
}}

// local judges the install of a directory or a built file, whose dependencies pip fetches by name.
func (p *pipInstall) local(spec model.Word) {
	if p.option("no-deps") {
		return
	}
	location, extras, _ := strings.Cut(strings.TrimSuffix(spec.Value, "]"), "[")
	dir := p.projectOf(location)
	if dir == "" {
		p.unknowable(model.PyPI, spec.Value, "the dependencies of "+spec.Value+" cannot be traced to a project of the repository")
		return
	}
	wanted, complete := p.dependencies(dir, strings.Split(extras, ","))
	wanted = slices.DeleteFunc(wanted, p.covered)
	manifest := path.Join(dir, "pyproject.toml")
	if !p.snapshot.Listed(manifest) {
		manifest = path.Join(dir, "setup.py")
	}
	switch {
	case len(wanted) == 0 && complete:
	case len(wanted) > 0, len(p.hashed) == 0 && p.declaresElsewhere(dir):
		p.report(model.Install{
			Ecosystem: model.PyPI, Verdict: model.Floating, Subject: manifest,
			Message: "`" + p.typed + "` fetches the dependencies of " + manifest + " outside any lock", Help: p.projectHelp([]string{dir}),
		})
	default:
		p.unknowable(model.PyPI, manifest, "the dependencies of "+manifest+" are worked out when it is built")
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
	for _, name := range []string{"pyproject.toml", "setup.py"} {
		if found, presence := locate(p.snapshot, p.Command, p.line, model.Word{Text: model.Text{Value: path.Join(location, name)}}); presence == model.Present {
			return path.Dir(found)
		}
	}
	return ""
}

// dependencies returns the requirements of a project with some extras, and whether those are all.
func (r *reader) dependencies(dir string, extras []string) (requirements []string, complete bool) {
	file := r.snapshot.File(path.Join(dir, "pyproject.toml"))
	if file == nil {
		return nil, false
	}
	n, err := pyproject.Peek(file) // its faults are for the reader of manifests to report
	complete = err == nil && n.declared && !n.dynamic
	requirements = slices.Clone(n.extras[""])
	for _, extra := range extras {
		if extra = strings.TrimSpace(extra); extra != "" {
			requirements, complete = append(requirements, n.extras[extra]...), complete && n.extras[extra] != nil
		}
	}
	return slices.DeleteFunc(requirements, func(spec string) bool {
		own := pythonName(spec) == n.name // an extra that takes in others
		complete = complete && !own
		return own
	}), complete
}

// declaresElsewhere reports whether a project has dependencies in a place that cannot be read without running it.
func (r *reader) declaresElsewhere(dir string) bool {
	return slices.ContainsFunc([]string{"setup.py", "setup.cfg"}, func(name string) bool {
		file := r.snapshot.File(path.Join(dir, name))
		return file != nil && strings.Contains(file.Text(), "install_requires") && !strings.Contains(file.Text(), "install_requires=[]")
	})
}

// covered reports whether an earlier install from a lock has brought in a requirement.
func (p *pipInstall) covered(requirement string) bool {
	if len(p.hashed) > 0 && strings.Contains(requirement, ";") {
		return true // its marker may leave it out
	}
	name := pythonName(requirement)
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

// projectHelp says how to install a project's dependencies from a lock.
func (c *call) projectHelp(dirs []string) string {
	for _, dir := range []string{dirs[0], "."} {
		if lock := path.Join(dir, "uv.lock"); c.snapshot.Listed(lock) {
			return "use `uv sync --locked`, which installs from " + lock
		}
		if lock := path.Join(dir, "poetry.lock"); c.snapshot.Listed(lock) {
			return "use `poetry install`, which installs from " + lock
		}
	}
	return "install them from a file made by `uv pip compile --generate-hashes`, and then the project with --no-deps"
}
