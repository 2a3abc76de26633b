package cargo

import (
	"cmp"
	"net/url"
	"strings"

	"deps.dev/util/semver"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// against judges a dependency by one locked package, whose source is as an edge spells it. A patch
// lets it come from anywhere, but must still have a version that fits.
func (d *drift) against(dep dependency, pkg *model.Package, source string, patched bool) model.Requirement {
	r := dep.requirement()
	r.Locked = pkg.Version
	switch commit := pkg.Source.Revision; {
	case !patched && (!dep.comesFrom(pkg.Source) || pkg.Source.Kind == model.FromRegistry && !d.sameRegistry(dep, pkg.Source)):
		r.Fit, r.Locked = model.Unsatisfied, model.Text{Value: "it from " + cmp.Or(pkg.Source.URL.Value, "a path"), Span: pkg.Name.Span}
	case !patched && pkg.Source.Kind == model.FromVCS && !dep.follows(source):
		_, query, _ := strings.Cut(source, "?")
		r.Fit, r.Locked = model.Unsatisfied, model.Text{Value: cmp.Or(query, "the default branch"), Span: pkg.Source.URL.Span}
		r.Wanted = dep.wantedRevision()
	case !patched && dep.reference == "rev" && model.IsCommit(dep.revision.Value) && model.IsCommit(commit.Value) &&
		!strings.EqualFold(dep.revision.Value, commit.Value):
		r.Fit, r.Locked, r.Wanted = model.Unsatisfied, commit, dep.wantedRevision()
		r.Soft = true // the id may be that of an annotated tag
	case !pkg.Floating:
		if r.Fit = versionFit(dep.version.Value, pkg.Version.Value); r.Fit != model.Met {
			r.Wanted = dep.version
		}
	}
	return r
}

func (d dependency) wantedRevision() model.Text {
	if d.reference == "" {
		return d.git
	}
	return model.Text{Value: d.reference + "=" + d.revision.Value, Span: d.revision.Span}
}

func (d dependency) comesFrom(source model.Source) bool {
	switch {
	case d.git.Value != "":
		return source.Kind == model.FromVCS && format.BareAddress(d.git.Value) == format.BareAddress(source.URL.Value)
	case d.path.Value != "":
		return source.Kind == model.FromPath
	}
	return source.Kind == model.FromRegistry
}

// follows reports whether a git source was locked for the dependency's branch, tag or revision.
func (d dependency) follows(source string) bool {
	_, query, _ := strings.Cut(source, "?")
	decoded, _ := url.QueryUnescape(query) // only version 4 encodes it
	if d.reference == "" {
		return query == ""
	}
	wanted := d.wantedRevision().Value
	return query == wanted || decoded == wanted || query == "" && wanted == "branch=master" // which versions 1 and 2 leave out
}

func versionFit(requirement, version string) model.Fit {
	if requirement = strings.TrimSpace(requirement); requirement == "" || requirement == "*" || requirement == version {
		return model.Met
	}
	constraint, err := semver.Cargo.ParseConstraint(requirement)
	switch {
	case err != nil:
		return model.Undecided
	case constraint.Match(version):
		return model.Met
	}
	return model.Unsatisfied
}

// sameIndex reports whether a release is from an index, as a configuration spells it.
func sameIndex(index string, source model.Source) bool {
	return format.BareAddress(index) == format.BareAddress(source.URL.Value)
}
