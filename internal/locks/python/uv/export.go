package uv

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// CompareExport compares a file that `uv export` wrote with the lock that it was exported from.
func CompareExport(s *engine.Snapshot, export *model.Lock, c pip.Command) []*model.Manifest {
	dir := path.Join(append([]string{c.Dir}, c.Values("--project")...)...)
	p := python.ProjectIn(s, dir)
	if p == nil || c.Has("--script", "--isolated") {
		return nil
	}
	file := s.Beside(workspaceOf(s, p).File, lockName)
	lock, ok := lockParser.Get(s, file)
	if !ok {
		return nil
	}
	manifest := &model.Manifest{File: file, Ecosystem: model.PyPI}
	exported := python.NewIndex(export.Packages)
	for _, pkg := range export.Packages {
		if r, stale := outdated(pkg, lock.index[pkg.Name.Value], file); stale {
			manifest.Requirements = append(manifest.Requirements, r)
		}
	}
	for _, pkg := range lock.exported(p, c) {
		if name := pkg.Name.Value; exported[name] == nil && lock.released[pkg] {
			manifest.Requirements = append(manifest.Requirements, model.Requirement{
				Name: model.Text{Value: name, Span: export.File.Whole()}, Fit: model.Absent, Locked: pkg.Version,
				Message: file.Path + " has " + pkg.String() + ", which its export " + export.File.Path + " lacks",
			})
		}
	}
	return []*model.Manifest{manifest}
}

// outdated presents an exported package that is not among the lock's entries of its name.
func outdated(pkg *model.Package, entries []*model.Package, lock *engine.File) (r model.Requirement, stale bool) {
	fixedBy := func(p *model.Package) model.Text {
		if pkg.Source.Kind == model.FromVCS {
			return p.Source.Revision
		}
		return p.Version
	}
	have := fixedBy(pkg)
	same := func(entry *model.Package) bool {
		return fixedBy(entry).Value == have.Value || pep440.Equal(fixedBy(entry).Value, have.Value)
	}
	switch {
	case have.Value == "" || pkg.Name.Value == "" || pkg.Floating || pkg.Source.Kind == model.FromURL || slices.ContainsFunc(entries, same):
		return r, false
	case len(entries) == 0:
		return model.Requirement{Name: pkg.Name, Fit: model.Withdrawn, Message: pkg.String() + " was exported from " + lock.Path + ", which no longer has it"}, true
	}
	wanted := fixedBy(entries[0])
	return model.Requirement{
		Name: pkg.Name, Wanted: model.Text{Value: wanted.Value}, Fit: model.Unsatisfied, Locked: wanted,
		Message: pkg.Name.Value + " was exported as " + have.Value + ", but " + lock.Path + " has " + entries[0].String(),
	}, true
}

// exported returns the packages that a command certainly exports: those that no marker stands before.
func (l *lockFile) exported(p *python.Project, c pip.Command) []*model.Package {
	if c.Has("--only-emit-package", "--only-emit-project", "--only-emit-workspace", "--only-emit-local") {
		return nil
	}
	roots := []string{p.Name.Value}
	if c.Has("--package") {
		roots = normalised(c.Values("--package"))
	}
	var queue []part
	for _, entry := range l.projects {
		name := entry.pkg.Name.Value
		if !slices.Contains(roots, name) && (!c.Has("--all-packages") || !entry.pkg.Root) {
			continue
		}
		for at := range entry.edges {
			if selects(c, at.section, defaultGroups(p, name)) {
				queue = append(queue, part{entry.pkg, at.section})
			}
		}
	}
	reached, hidden := l.reach(queue, normalised(c.Values("--prune"))), normalised(c.Values("--no-emit-package"))
	return slices.DeleteFunc(slices.Clone(l.packages), func(pkg *model.Package) bool { return !reached[pkg] || slices.Contains(hidden, pkg.Name.Value) })
}

// defaultGroups returns the setting of that name for a member, as far as p shows it.
func defaultGroups(p *python.Project, member string) []string {
	switch setting := p.Tool("uv").Get("default-groups"); {
	case member != p.Name.Value:
		return nil
	case setting == nil:
		return []string{"dev"}
	case setting.Kind() == tree.String:
		return []string{allGroups}
	default:
		return normalised(setting.Values())
	}
}

const allGroups = "*"

// selects reports whether a command exports a section of a project.
func selects(c pip.Command, section python.Section, defaults []string) bool {
	named := func(name string, options ...string) bool {
		return slices.Contains(normalised(c.Values(options...)), name)
	}
	only, dev := c.Has("--only-group", "--only-dev"), section.Group == "dev"
	switch {
	case section == python.Section{}:
		return !only
	case section.Extra != "":
		return !only && !named(section.Extra, "--no-extra") && (c.Has("--all-extras") || named(section.Extra, "--extra"))
	case named(section.Group, "--no-group"), dev && c.Has("--no-dev"):
		return false
	case named(section.Group, "--group", "--only-group"), c.Has("--all-groups"), dev && c.Has("--only-dev", "--dev"):
		return true
	}
	return !only && !c.Has("--no-default-groups") && (slices.Contains(defaults, section.Group) || slices.Contains(defaults, allGroups))
}

func normalised(values []string) []string {
	var all []string
	for _, value := range values {
		for name := range strings.SplitSeq(value, ",") {
			all = append(all, pep508.Name(name))
		}
	}
	return all
}
