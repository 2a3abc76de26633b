package policy

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/layer"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

//go:embed audit-surface.md
var auditSurfaceDoc string

var auditSurface = &engine.Rule{
	Code: "POL010", Name: "audit-surface", Category: category, Severity: engine.Error,
	Summary:  "Every lock is audited, and each audit surface has one version of each package.",
	Doc:      auditSurfaceDoc,
	Settings: settings,
	Run:      withFamily(checkAuditSurface),
}

func checkAuditSurface(p *engine.Pass, family *lockpolicy.Family) {
	if family.Audit == nil {
		return
	}
	for _, lock := range family.Locks {
		if !slices.ContainsFunc(family.Audit.Surfaces, func(s *lockpolicy.Surface) bool { return slices.Contains(s.Locks, lock.Name) }) {
			p.Report(engine.Finding{
				Span: lock.At("name"), Subject: lock.Name,
				Message: fmt.Sprintf("the lock %q is in no audit surface, so its packages are never audited", lock.Name),
				Help:    "add it to the locks of an [audit.surface.NAME] table",
			})
		}
	}
	c := surfaceCheck{Pass: p, explained: layer.Reported(p.Running, family.Linked()...), reported: map[*pip.Entry]bool{}}
	for _, surface := range family.Audit.Surfaces {
		holdings, complete := family.Holdings(surface)
		named := byName(holdings)
		for name, held := range named {
			if !c.explained[name] {
				c.oneVersion(surface, held)
			}
		}
		for _, path := range surface.Supplements {
			if supplement := family.Supplements[path]; supplement != nil && complete {
				c.supplement(surface, supplement, named)
			}
		}
		checkOmissions(p, family, surface, holdings)
	}
	checkExemptions(p, family)
}

func byName(holdings []lockpolicy.Holding) map[string][]lockpolicy.Holding {
	named := map[string][]lockpolicy.Holding{}
	for _, holding := range holdings {
		named[holding.Name.Value] = append(named[holding.Name.Value], holding)
	}
	return named
}

type surfaceCheck struct {
	*engine.Pass
	// explained has the packages whose versions differ for a cause that another rule reports.
	explained map[string]bool
	// reported keeps an entry that is in several surfaces from being reported for each.
	reported map[*pip.Entry]bool
}

// oneVersion takes the version that most locks have for the right one, and reports each other once.
func (c surfaceCheck) oneVersion(surface *lockpolicy.Surface, held []lockpolicy.Holding) {
	type identity struct {
		member *lockpolicy.Member
		marker string
	}
	var firsts []lockpolicy.Holding
	counts, seen := map[string]int{}, map[identity]bool{}
	for _, holding := range held {
		id := identity{holding.Member, holding.Marker}
		if holding.Public == "" || seen[id] { // a range or a repeat is another rule's
			continue
		}
		if seen[id] = true; counts[holding.Public] == 0 {
			firsts = append(firsts, holding)
		}
		counts[holding.Public]++
	}
	if len(firsts) < 2 {
		return
	}
	usual := slices.MaxFunc(firsts, func(a, b lockpolicy.Holding) int { return counts[a.Public] - counts[b.Public] })
	for _, other := range firsts {
		if !pep440.Equal(other.Public, usual.Public) {
			c.report(other.Entry, engine.Finding{
				Message: fmt.Sprintf("%s is at %s here and at %s in %s, within the audit surface %q",
					other.Name.Value, other.Public, usual.Public, usual.Member.Path, surface.Name),
				Help:    "pin one version in a manifest, or tie the locks together with agrees-with; then " + other.Member.Linked.RelockHelp(),
				Related: []engine.Note{{Span: usual.Span, Message: "locked here as " + usual.Version}},
			})
		}
	}
}

func (c surfaceCheck) supplement(surface *lockpolicy.Surface, file *pip.File, named map[string][]lockpolicy.Holding) {
	for _, entry := range file.Entries {
		name, held := entry.Name.Value, named[entry.Name.Value]
		pinned, _ := entry.Specifier.Exact()
		switch {
		case c.explained[name]:
		case len(held) == 0:
			c.report(entry, engine.Finding{
				Message: fmt.Sprintf("no lock of the audit surface %q has %s", surface.Name, entry.Span.Text()),
				Help:    "remove the line, or add the lock that has the package to the surface",
			})
		case !slices.ContainsFunc(held, func(h lockpolicy.Holding) bool { return h.Public == "" || pep440.Equal(h.Public, pinned) }):
			c.report(entry, engine.Finding{
				Message: fmt.Sprintf("the supplement has %s, but the audit surface %q has %s %s", entry.Span.Text(), surface.Name, name, held[0].Public),
				Help:    fmt.Sprintf("write %s==%s", name, held[0].Public),
				Related: []engine.Note{{Span: held[0].Span, Message: "locked here as " + held[0].Version}},
			})
		}
	}
}

func (c surfaceCheck) report(entry *pip.Entry, finding engine.Finding) {
	if !c.reported[entry] {
		finding.Span, finding.Subject, c.reported[entry] = entry.Span, entry.Name.Value, true
		c.Report(finding)
	}
}
