package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A Section is an extra, a dependency group or, with neither name, the main dependencies.
type Section struct{ Extra, Group string }

// A Dependency is one thing that a manifest asks for.
type Dependency struct {
	// Name is empty for a path or URL that does not say which package it holds.
	Name    model.Text
	Extras  string
	Section Section
	// Range is as written. A version must fit one of Specifiers, if there are any.
	Range      model.Text
	Specifiers []pep440.Specifier
	Source     model.Source
	Marker     string
	// Conditional says that a resolver may rightly have left it out, as under a marker.
	Conditional bool
	// Unknown says that only the name could be understood.
	Unknown bool
}

// Dependencies reads the strings of a list of requirements.
func Dependencies(list *tree.Node, section Section) []Dependency {
	var all []Dependency
	for _, item := range list.Items() {
		if item.Kind() == tree.String {
			d := ParseDependency(item.Text())
			d.Section = section
			all = append(all, d)
		}
	}
	return all
}

// ParseDependency reads a PEP 508 requirement or, as some tools allow, an editable or bare location.
func ParseDependency(text model.Text) Dependency {
	if text = text.Trim(); strings.HasPrefix(text.Value, "-e ") {
		text = text.Slice(len("-e "), len(text.Value)).Trim()
	}
	if first, _, _ := strings.Cut(text.Value, "@"); strings.HasPrefix(first, ".") || strings.Contains(first, "/") && !strings.Contains(first, ";") {
		return Dependency{Name: model.Text{Span: text.Span}, Source: pip.Source(text), Conditional: true}
	}
	r, err := pep508.Parse(text)
	d := Dependency{
		Name: r.Name, Extras: r.Extras, Range: r.Range, Source: pip.Source(r.URL),
		Marker: r.Marker, Conditional: r.Marker != "", Unknown: err != nil,
	}
	if err != nil && r.Name.Value == "" { // the marker is at fault
		head, _, _ := text.Cut(";")
		r, _ = pep508.Parse(head)
		d.Name, d.Conditional = model.Text{Value: r.Name.Value, Span: text.Span}, true
	}
	if len(r.Specifier) > 0 {
		d.Specifiers = []pep440.Specifier{r.Specifier}
	}
	return d
}

// TableSource reads where a table such as {git = "…", tag = "v1"} says that a package comes from.
func TableSource(table *tree.Node) model.Source {
	if repository := cmp.Or(table.Get("git"), table.Get("hg"), table.Get("svn"), table.Get("bzr")); repository != nil {
		revision := cmp.Or(table.Get("revision"), table.Get("rev"), table.Get("ref"), table.Get("tag"), table.Get("branch"))
		if inline := pip.Source(repository.Text()); inline.Kind == model.FromVCS {
			inline.Revision = cmp.Or(revision.Text(), inline.Revision)
			return inline
		}
		return model.Source{Kind: model.FromVCS, URL: repository.Text(), Revision: revision.Text()}
	}
	return pip.Source(cmp.Or(table.Get("url"), table.Get("file"), table.Get("path")).Text())
}

// Model presents the dependency, not yet compared with anything.
func (d Dependency) Model() model.Requirement {
	return model.Requirement{Name: d.Name, Wanted: cmp.Or(d.Source.URL, d.Range), Condition: d.Marker}
}

// Allows reports whether a version is in range. One that cannot be parsed has the benefit of the doubt.
func (d Dependency) Allows(version string) bool {
	if len(d.Specifiers) == 0 {
		return true
	}
	v, ok := pep440.Parse(version)
	return !ok || slices.ContainsFunc(d.Specifiers, func(s pep440.Specifier) bool { return s.Allows(v) })
}

// Against judges the dependency by the locked packages of its name, one of which must do.
func (d Dependency) Against(entries []*model.Package) model.Requirement {
	r := d.Model()
	switch {
	case d.Conditional:
	case len(entries) == 0 && d.Name.Value != "":
		r.Fit = model.Absent
	case d.Unknown:
		r.Fit = model.Undecided
	case len(entries) > 0 && !slices.ContainsFunc(entries, d.accepts):
		return d.Unsatisfied(entries[0].Version, entries[0].Source)
	}
	return r
}

func (d Dependency) accepts(pkg *model.Package) bool {
	if d.Source.Kind == model.FromRegistry {
		return pkg.Floating || d.Allows(pkg.Version.Value)
	}
	wanted, locked := d.Source.Revision.Value, pkg.Source.Revision.Value
	return SamePlace(d.Source, pkg.Source) && (!model.IsCommit(wanted) || !model.IsCommit(locked) || strings.EqualFold(wanted, locked))
}

// Unsatisfied presents the dependency as not met by a version from a source.
func (d Dependency) Unsatisfied(version model.Text, source model.Source) model.Requirement {
	r := d.Model()
	r.Fit, r.Locked = model.Unsatisfied, version
	switch {
	case !SamePlace(d.Source, source) && (d.Source.Kind != model.FromRegistry || d.Allows(version.Value)):
		r.Locked = model.Text{Value: "it from " + cmp.Or(source.URL.Value, "an index"), Span: source.URL.Span.Or(version.Span)}
	case d.Source.Kind == model.FromVCS:
		r.Wanted = cmp.Or(d.Source.Revision, d.Source.URL)
		r.Locked = cmp.Or(source.Revision, model.Text{Value: "the default branch", Span: source.URL.Span})
	}
	return r
}

// SamePlace reports whether two sources are of one kind and, if remote, at one address.
func SamePlace(a, b model.Source) bool {
	if a.Kind != b.Kind {
		return false
	}
	return a.Kind != model.FromURL && a.Kind != model.FromVCS || SameAddress(a.URL.Value, b.URL.Value)
}

// SameAddress compares URLs without what tools add or strip: scheme, user, query and escapes.
// A URL with a variable could be any other.
func SameAddress(a, b string) bool {
	return a == b || strings.ContainsAny(a+b, "${") || format.BareAddress(a) == format.BareAddress(b)
}

// GitSource reads a repository as uv spells it: URL?tag=NAME#COMMIT. Without a commit, the revision
// is what was asked for.
func GitSource(location model.Text) model.Source {
	address, commit, _ := location.Cut("#")
	_, query, _ := address.Cut("?")
	for more := commit.Value == ""; more; {
		var pair model.Text
		pair, query, more = query.Cut("&")
		if key, value, _ := pair.Cut("="); key.Value == "rev" || key.Value == "tag" || key.Value == "branch" {
			commit = model.Text{Value: format.Unescape(value.Value), Span: value.Span}
		}
	}
	return model.Source{Kind: model.FromVCS, URL: address, Revision: commit}
}
