package baseline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// A match shares out the facts of a baseline among findings.
type match struct {
	accounts []*account
	accepted map[*engine.Finding]bool
}

// An account is an entry, with the facts that findings have spent and those that are left.
type account struct {
	Entry
	spent, left []string
}

func newMatch(b Baseline) *match {
	m := &match{accepted: map[*engine.Finding]bool{}}
	for _, e := range b {
		a := &account{Entry: e, left: slices.Clone(e.Facts)}
		if e.bySubject() {
			a.left = subjectFacts(e.Rule, e.Subject)
		}
		m.accounts = append(m.accounts, a)
	}
	return m
}

// match accepts what it can of a result. A finding that has grown is not accepted, but still
// spends the facts that it had: they are needed again once its new fault is repaired.
func (b Baseline) match(result *engine.Result) *match {
	m, findings := newMatch(b), acceptable(result)
	m.accept(findings)
	p := m.pool()
	for _, f := range m.open(findings) {
		for _, claims := range claimsOf(f) {
			for _, c := range claims {
				c.severity = engine.Unknown
				p.spend([]claim{c})
			}
		}
	}
	return m
}

// accept serves unchanged findings first, so that what is left over is the one that is new.
func (m *match) accept(findings []*engine.Finding) {
	if len(findings) == 0 {
		return
	}
	m.acceptUnchanged(findings)
	m.acceptByFingerprint(m.open(findings))
	p, open := m.pool(), m.open(findings)
	slices.SortStableFunc(open, func(a, b *engine.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	for _, f := range open {
		for _, claims := range claimsOf(f) {
			if payers := p.spend(claims); payers != nil {
				m.accepted[f] = true
				if a := payers[0]; len(payers) == 1 && a.bySubject() && len(a.left) == 0 && len(a.spent) == len(claims) {
					m.settle(a, f)
				}
				break
			}
		}
	}
}

func (m *match) open(findings []*engine.Finding) []*engine.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f *engine.Finding) bool { return m.accepted[f] })
}

func (m *match) acceptUnchanged(findings []*engine.Finding) {
	identity := func(e Entry) string {
		return strings.Join(append([]string{e.Path, e.Rule, e.Subject, e.Severity, e.Content}, e.Facts...), "\x00")
	}
	twins := map[string][]*account{}
	for _, a := range m.accounts {
		if id := identity(a.Entry); len(a.spent) == 0 {
			twins[id] = append(twins[id], a)
		}
	}
	for _, f := range findings {
		if id := identity(entryOf(f)); len(twins[id]) > 0 {
			m.settle(twins[id][0], f)
			twins[id] = twins[id][1:]
		}
	}
}

// settle spends a whole entry on a finding. One that had no facts learns them.
func (m *match) settle(a *account, f *engine.Finding) {
	severity := a.Severity
	a.Entry = entryOf(f)
	a.Severity, a.spent, a.left = severity, a.Facts, nil
	m.accepted[f] = true
}

// narrowed returns the entry with only some of its facts.
func (a *account) narrowed(facts []string) Entry {
	e := a.Entry
	if !e.bySubject() {
		e.Facts = slices.Sorted(slices.Values(facts))
	}
	return e
}

// A claim is one fact, as an entry vouches for it or a finding needs it.
type claim struct {
	path, rule, content, fact string
	severity                  engine.Severity
	bySubject                 bool
}

func (e *Entry) claims(facts []string) []claim {
	claims := make([]claim, len(facts))
	for i, fact := range facts {
		claims[i] = claim{e.Path, e.Rule, e.Content, fact, e.severity(), e.bySubject()}
	}
	return claims
}

// claimsOf returns each set of claims that would be enough to accept a finding.
func claimsOf(f *engine.Finding) [][]claim {
	e := entryOf(f)
	return append([][]claim{e.claims(e.Facts)}, subjectClaims(f)...)
}

// A pool has the accounts that can still meet each claim, once for each time that they can.
type pool map[claim][]*account

func (m *match) pool() pool {
	p := pool{}
	for _, a := range m.accounts {
		for _, c := range a.claims(a.left) {
			p[c] = append(p[c], a)
		}
	}
	return p
}

// spend meets all of some claims, each at the lowest severity that will do, and returns the accounts
// that paid. If it cannot meet them all, it meets none.
func (p pool) spend(claims []claim) (payers []*account) {
	needed := map[claim]int{}
	for _, c := range claims {
		for needed[c] == len(p[c]) {
			if c.severity++; c.severity > engine.Error {
				return nil
			}
		}
		needed[c]++
	}
	for c, n := range needed {
		for _, a := range p[c][:n] {
			i := slices.Index(a.left, c.fact)
			a.spent, a.left = append(a.spent, c.fact), slices.Delete(a.left, i, i+1)
			payers = append(payers, a)
		}
		p[c] = p[c][n:]
	}
	return slices.Compact(payers)
}
