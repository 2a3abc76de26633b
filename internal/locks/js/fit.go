package js

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// fit judges one dependency, as it is written, by its record, which may be nil.
func (d Drift) fit(written Dependency, record *Record, contested bool) model.Requirement {
	wanted := d.Catalogs.Expand(written)
	r := wanted.requirement()
	if d.Catalogs != nil && wanted.InCatalog() {
		r.Fit, r.Help = model.Absent, "add "+wanted.Name.Value+" to the catalog, and "+d.Lock.RelockHelp()
		return r
	}
	if record == nil && d.Find != nil {
		if found := d.Find(wanted); found.Target != nil {
			record = &found
		}
	}
	if record == nil {
		r.Fit = model.Absent
		return r
	}
	r.Recorded = record.Spec
	same := sameSpec(record.Spec.Value, wanted.Spec.Value)
	if record.Target != nil {
		r.Locked = describe(record.Target, wanted)
		if exempt := same && contested || d.Overridden != nil && d.Overridden(d.Manifest, wanted); !exempt && d.refuse(&r, wanted, record) {
			return r
		}
	}
	switch {
	case !same:
		r.Fit = model.Restated
	case d.Catalogs != nil && (written.InCatalog() || record.Reference.Value != "") && written.Spec.Value != record.Reference.Value:
		r.Fit, r.Wanted, r.Recorded = model.Restated, written.Spec, cmp.Or(record.Reference, record.Spec)
	case record.Section != wanted.Section && record.Section != AnySection && wanted.Section != Peer:
		r.Fit = model.Restated
		r.Wanted.Value += " in " + wanted.Section.String()
		r.Recorded.Value = record.Section.String()
	}
	return r
}

// refuse marks a requirement as unsatisfied if the target of its record is not what it asks for.
func (d Drift) refuse(r *model.Requirement, wanted Dependency, record *Record) bool {
	target, spec := record.Target, ParseSpec(wanted.Spec.Value)
	linked := target.Source.Kind == model.FromPath
	switch member := d.member(target); {
	case member != nil && spec.Kind != Git && spec.Kind != Tarball:
		if member.Meets(wanted) {
			return false
		}
		r.Locked.Value = strings.TrimSpace("the member " + member.Name.Value + " " + member.Version.Value)
		r.Help = "make the dependency agree with " + member.File.Path + ", and " + d.Lock.RelockHelp()
	case spec.Accepts(wanted.Name.Value, target) && !otherRevision(spec, ParseSpec(record.Spec.Value), target):
		return false
	}
	r.Fit, r.Soft = model.Unsatisfied, linked // a link has whatever version is checked out
	return true
}

// member returns the manifest of the project that a package stands for, or nil.
func (d Drift) member(pkg *model.Package) *Manifest {
	if pkg.Source.Kind != model.FromPath {
		return nil
	}
	return d.Members[path.Clean(pkg.Source.URL.Value)]
}

// Meets reports whether a member has the name and version that a dependency asks for, if it asks for any.
func (m *Manifest) Meets(d Dependency) bool {
	text, linked := strings.CutPrefix(d.Spec.Value, "workspace:")
	if _, aliased := SplitDescriptor(text); linked && aliased != "" {
		text = "npm:" + text
	}
	spec := ParseSpec(text)
	if spec.Value == "^" || spec.Value == "~" {
		spec.Value = "*"
	}
	release, _, _ := strings.Cut(m.Version.Value, "-") // tools differ on whether a prerelease is in range
	return spec.Kind != Release || !IsRange(spec.Value) ||
		(m.Name.Value == "" || m.Name.Value == cmp.Or(spec.Alias, d.Name.Value)) && (Satisfies(m.Version.Value, spec.Value) || Satisfies(release, spec.Value))
}

// otherRevision reports whether a repository is wanted at another tag, branch or commit than it was locked for.
func otherRevision(wanted, recorded Spec, pkg *model.Package) bool {
	if wanted.Kind != Git || recorded.Kind != Git {
		return false
	}
	_, revision, _ := strings.Cut(wanted.Value, "#")
	_, before, _ := strings.Cut(recorded.Value, "#")
	if revision == before {
		return false
	}
	if versions, found := strings.CutPrefix(revision, "semver:"); found {
		return !Satisfies(pkg.Version.Value, versions)
	}
	commit, locked := commitIn(revision), pkg.Source.Revision.Value
	return commit == "" || !strings.HasPrefix(locked, commit) && !strings.HasPrefix(commit, locked)
}

// describe says what is locked, in the terms in which it was asked for.
func describe(pkg *model.Package, wanted Dependency) model.Text {
	text := model.Text{Value: pkg.Version.Value, Span: pkg.Version.Span.Or(pkg.Name.Span)}
	switch source := pkg.Source; {
	case source.Kind == model.FromVCS:
		text.Value = source.URL.Value + "#" + source.Revision.Value
	case source.Kind == model.FromURL:
		text.Value = source.URL.Value
	case pkg.Name.Value != wanted.Name.Value:
		text.Value = pkg.String()
	}
	return text
}
