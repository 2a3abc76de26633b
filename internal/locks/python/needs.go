package python

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// NeedsNothing reports whether the standard tables surely ask for no package.
func (p *Project) NeedsNothing() bool {
	leftToBackend := p.Dynamic() != nil || p.Root.Get("project") == nil && p.Root.Get("build-system") != nil
	return len(p.Dependencies) == 0 && !leftToBackend
}

// Needs returns what an install of the project with some extras brings in. It is not complete if
// the build backend, or an extra that takes in others, may add more.
func (p *Project) Needs(extras []string) (needs []Dependency, complete bool) {
	wanted := map[Section]bool{{}: true}
	complete = !slices.Contains(p.Root.Get("project", "dynamic").Values(), "dependencies")
	for _, extra := range extras {
		if extra = pep508.Name(strings.TrimSpace(extra)); extra != "" {
			wanted[Section{Extra: extra}] = true
			complete = complete && slices.ContainsFunc(p.Root.Get("project", "optional-dependencies").Members(), func(declared *tree.Node) bool {
				return pep508.Name(declared.Key().Value) == extra
			})
		}
	}
	for _, d := range p.Dependencies {
		switch {
		case !wanted[d.Section]:
		case d.Name.Value == p.Name.Value:
			complete = false
		default:
			needs = append(needs, d)
		}
	}
	return needs, complete
}

// SetupRequires reports whether the setuptools files of a directory list dependencies. Which they
// are cannot be told without running them.
func SetupRequires(s *engine.Snapshot, dir string) bool {
	return slices.ContainsFunc([]string{"setup.py", "setup.cfg"}, func(name string) bool {
		file := s.File(path.Join(dir, name))
		return file != nil && strings.Contains(file.Text(), "install_requires") && !strings.Contains(file.Text(), "install_requires=[]")
	})
}
