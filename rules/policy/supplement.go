package policy

import (
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

// supplemented returns the packages that a surface's supplements list. It is nil unless there are
// supplements, and all can be read.
func supplemented(s *engine.Snapshot, family *lockpolicy.Family, surface *lockpolicy.Surface) map[string]bool {
	if surface == nil || len(surface.Supplements) == 0 {
		return nil
	}
	listed := map[string]bool{}
	for _, path := range surface.Supplements {
		if family.Supplements[path] == nil {
			return nil
		}
		for _, file := range pip.Reach(s, family.Supplements[path].File) {
			for _, entry := range file.Entries {
				listed[entry.Name.Value] = true
			}
		}
	}
	return listed
}

// checkOmissions reports what a surface's supplements ought to list: the packages that an auditor
// cannot resolve by name, and those that they listed at the base.
func checkOmissions(p *engine.Pass, family *lockpolicy.Family, surface *lockpolicy.Surface, holdings []lockpolicy.Holding) {
	listed := supplemented(p.Snapshot, family, surface)
	if listed == nil {
		return
	}
	var before map[string]bool
	if base := auditedBase(p); base != nil {
		before = supplemented(p.Base, base, base.Audit.Surface[surface.Name])
	}
	named, bound := byName(holdings), family.Bound(nil)
	for _, holding := range holdings {
		name, why := holding.Name.Value, ""
		switch index := family.IndexOf(holding); {
		case listed[name] || holding.Public == "" || slices.Contains(family.Audit.NonPyPI, name):
			continue
		case index != nil && index.Flat:
			why = fmt.Sprintf("which it takes from the flat index %q", index.Name)
		case len(bound[name]) > 0 && !slices.ContainsFunc(named[name], family.FromDefault):
			why = "which is bound away from the default index"
		case before[name]:
			why = "which it holds, and which they listed at the base"
		default:
			continue
		}
		listed[name] = true
		p.Report(engine.Finding{
			Span: family.Supplements[surface.Supplements[len(surface.Supplements)-1]].File.Whole(), Subject: name,
			Message: fmt.Sprintf("the supplements of the audit surface %q omit %s, %s", surface.Name, name, why),
			Help:    fmt.Sprintf("add %s==%s to one of them", name, holding.Public),
			Related: []engine.Note{{Span: holding.Span, Message: "locked here as " + holding.Version}},
		})
	}
}

// auditedBase returns the family of the base revision, if there is one and it has an audit.
func auditedBase(p *engine.Pass) *lockpolicy.Family {
	if p.Base == nil {
		return nil
	}
	if base := lockpolicy.LoadFamily.Get(p.Base); base != nil && base.Audit != nil {
		return base
	}
	return nil
}
