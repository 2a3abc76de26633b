package uv

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

func (d *drift) compareMember(p *python.Project, entry *project) []model.Requirement {
	switch {
	case p.Name.Value == "" && p == d.root:
		return d.compareProject(p, &d.lock.top, true)
	case p.Name.Value == "":
		return nil
	case entry == nil || entry.pkg.Name.Value != p.Name.Value:
		return []model.Requirement{{Name: p.Name, Fit: model.Absent}}
	}
	return slices.Concat(d.compareForm(p, entry), d.compareEntry(p, entry, true), p.Computed())
}

// compareEntry compares a directory with its entry, unless dependency-metadata speaks for it.
func (d *drift) compareEntry(p *python.Project, entry *project, member bool) []model.Requirement {
	if slices.ContainsFunc(d.lock.standIns, func(m standIn) bool { return m.isFor(entry.pkg) }) {
		return nil
	}
	requirements := d.compareProject(p, entry, member)
	if !slices.ContainsFunc(requirements, isDrift) {
		requirements = append(requirements, d.compareSections(p, entry)...)
	}
	return append(d.compareVersion(p, entry), requirements...)
}

func isDrift(r model.Requirement) bool { return r.Fit != model.Met }

func (d *drift) compareVersion(p *python.Project, entry *project) []model.Requirement {
	version, locked := p.Root.Get("project", "version").Text(), entry.pkg.Version
	if slices.Contains(p.Root.Get("project", "dynamic").Values(), "version") && locked.Value != "" && d.lock.revision > 0 {
		version = model.Text{Value: "with a dynamic version", Span: p.Name.Span}
	}
	if version.Value == "" || pep440.Equal(version.Value, locked.Value) {
		return nil
	}
	return []model.Requirement{{Name: p.Name, Wanted: version, Fit: model.Restated, Recorded: locked}}
}

// compareSections compares the names of extras and groups, which a lock records even where they are empty.
func (d *drift) compareSections(p *python.Project, entry *project) []model.Requirement {
	if d.lock.revision == 0 || entry.records == nil && (len(entry.edges) > 0 || d.lock.revision > 3) {
		return nil
	}
	groups := keys(p.Root.Get("dependency-groups"))
	if legacy := p.Tool("uv").Get("dev-dependencies"); legacy != nil {
		groups = append(groups, model.Text{Value: "dev", Span: legacy.Key().Span})
	}
	requirements := differences("the group ", groups, entry.groups)
	if !isComputed(p) {
		requirements = append(requirements, differences("the extra ", keys(p.Root.Get("project", "optional-dependencies")), entry.extras)...)
	}
	return requirements
}

// isComputed reports whether a build backend has a say in the dependencies. uv takes Poetry's table for that too.
func isComputed(p *python.Project) bool {
	return p.Dynamic() != nil || p.Tool("poetry").Get("dependencies") != nil
}

func keys(table *tree.Node) []model.Text {
	var all []model.Text
	for _, member := range table.Members() {
		all = append(all, python.Name(member.Key()))
	}
	return all
}

// noteRequired records the members that others name as their source, and how they want them.
func (d *drift) noteRequired(p *python.Project) {
	for _, node := range p.Tool("uv").Get("sources").Members() {
		name := pep508.Name(node.Key().Value)
		for _, table := range node.OneOrMany() {
			if !table.Get("workspace").True() || name == p.Name.Value {
				continue
			}
			if choice := table.Get(editable); choice != nil && !choice.True() {
				d.required[name] = directory
			} else if d.required[name] == "" {
				d.required[name] = editable
			}
		}
	}
}

// compareForm compares whether, and how, a member is itself installed.
func (d *drift) compareForm(p *python.Project, entry *project) []model.Requirement {
	required, declared, backend := d.required[p.Name.Value], p.Tool("uv").Get("package"), p.Root.Get("build-system")
	form := editable
	switch implied := declared == nil && backend == nil; {
	case implied && required != "" && entry.form == virtual && d.lock.revision < 3:
		return nil // until then, being required did not make a member a package
	case implied && required == "", declared != nil && !declared.True():
		form = virtual
	case required == directory:
		form = directory
	}
	if form == entry.form {
		return nil
	}
	return []model.Requirement{reformed(p.Name, form, model.Text{Value: entry.form, Span: entry.pkg.Source.URL.Span})}
}

var formWords = map[string]string{editable: "an editable package", directory: "a package that is not editable", virtual: "a project that is not installed"}

// reformed presents a directory that the lock holds in another form.
func reformed(name model.Text, form string, recorded model.Text) model.Requirement {
	return model.Requirement{
		Name: name, Wanted: model.Text{Value: form}, Fit: model.Restated, Recorded: recorded,
		Message: name.Value + " is " + formWords[form] + ", but is locked as " + formWords[recorded.Value],
	}
}
