package policy

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

// checkExemptions holds audit.non-pypi to the packages that no advisory service knows.
func checkExemptions(p *engine.Pass, family *lockpolicy.Family) {
	held, complete := auditedHoldings(family)
	for i, name := range family.Audit.NonPyPI {
		finding := engine.Finding{Span: family.Audit.Item("non-pypi", i), Subject: name, Help: "remove it from non-pypi"}
		if why := auditable(p, family, held[name]); why != "" {
			finding.Message = name + " is left out of the audit, although " + why
			p.Report(finding)
		} else if len(held[name]) == 0 && complete && !lockedOrAsked(family, name) {
			finding.Severity, finding.Message = engine.Warning, name+" is left out of the audit, but no lock has it"
			p.Report(finding)
		}
	}
	for _, name := range family.DirectURLs {
		i := slices.IndexFunc(held[name], func(h lockpolicy.Holding) bool { return h.URL.Value != "" })
		if i >= 0 && !slices.Contains(family.Audit.NonPyPI, name) {
			p.Report(engine.Finding{
				Span: family.Audit.At("non-pypi"), Severity: engine.Warning, Subject: name,
				Message: name + " comes from a URL, so `lockcheck lock audit` cannot look it up", Help: "list it in audit.non-pypi",
				Related: []engine.Note{{Span: held[name][i].Span, Message: "locked here"}},
			})
		}
	}
}

// auditedHoldings returns the entries of all surfaces by name, and whether every lock could be read.
func auditedHoldings(family *lockpolicy.Family) (map[string][]lockpolicy.Holding, bool) {
	all := &lockpolicy.Surface{}
	for _, surface := range family.Audit.Surfaces {
		all.Locks = append(all.Locks, surface.Locks...)
	}
	holdings, complete := family.Holdings(all)
	return byName(holdings), complete
}

// lockedOrAsked reports whether a package is in a lock outside the surfaces, or ought to be in one. Either is its own finding.
func lockedOrAsked(family *lockpolicy.Family, name string) bool {
	for _, file := range family.Files() {
		if parsed, err := pip.Parser.Peek(file); err == nil && slices.ContainsFunc(parsed.Entries, func(e *pip.Entry) bool { return e.Name.Value == name }) {
			return true
		}
	}
	return false
}

// auditable says what shows that the entries of one package can be audited, or returns "".
func auditable(p *engine.Pass, family *lockpolicy.Family, held []lockpolicy.Holding) string {
	if len(held) == 0 {
		return ""
	}
	name := held[0].Name.Value
	for _, holding := range held {
		index, address := family.IndexOf(holding), holding.URL.Value
		if index != nil {
			address = index.URL
		}
		if isPyPI(address) {
			return holding.Member.Path + " takes it from PyPI"
		} else if family.FromDefault(holding) {
			return holding.Member.Path + " takes it from the default index"
		}
	}
	for _, surface := range family.Audit.Surfaces {
		if supplemented(p.Snapshot, family, surface)[name] {
			return fmt.Sprintf("a supplement of the surface %q gives its public version", surface.Name)
		}
	}
	if base := auditedBase(p); base != nil && !slices.Contains(base.Audit.NonPyPI, name) {
		before, _ := auditedHoldings(base)
		if slices.ContainsFunc(before[name], func(h lockpolicy.Holding) bool { return h.URL.Value == "" && h.Version == held[0].Version }) {
			return "the same version was audited at the base"
		}
	}
	return ""
}

func isPyPI(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && slices.Contains([]string{"pypi.org", "pypi.python.org", "files.pythonhosted.org"}, parsed.Hostname())
}
