package engine

import (
	"maps"
	"slices"
	"sync"
)

// A plan says which rules a job runs, and for which files. Each rule sees the whole repository,
// and what it finds in a file for which it is off is dropped.
type plan struct {
	job Job
	// rules are on for some file. Those in partial may be off for another.
	rules, partial []*Rule
	zones          sync.Map // which changes hold → *zone
}

// A zone is all files for which the same changes hold.
type zone struct{ running []*Rule }

func newPlan(job Job) (*plan, error) {
	somewhere, everywhere := newSelector(job), newSelector(job)
	for _, change := range job.Selection.Changes {
		if err := somewhere.merge(change, func(elsewhere, there bool) bool { return elsewhere || there }); err != nil {
			return nil, err
		}
		_ = everywhere.merge(change, func(elsewhere, there bool) bool { return elsewhere && there }) // its names have just been checked
	}
	configured := maps.Clone(somewhere.on)
	if err := somewhere.narrow(job.Selection.Only); err != nil {
		return nil, err
	}
	rules, err := somewhere.runnable()
	p := &plan{job: job, rules: rules}
	for _, rule := range rules {
		if configured[rule] && !everywhere.on[rule] {
			p.partial = append(p.partial, rule)
		}
	}
	return p, err
}

// zoneOf returns the zone of a file.
func (p *plan) zoneOf(path string) *zone {
	changes := p.job.Selection.Changes
	holds := make([]byte, len(changes))
	for i, change := range changes {
		if len(change.Paths) == 0 || MatchAny(change.Paths, path) {
			holds[i] = 1
		}
	}
	return once(&p.zones, string(holds), func() *zone {
		s := newSelector(p.job)
		for i, change := range changes {
			if holds[i] == 1 {
				_ = s.apply(change) // newPlan has checked its names
			}
		}
		off := func(rule *Rule) bool { return !s.on[rule] && slices.Contains(p.partial, rule) }
		return &zone{slices.DeleteFunc(slices.Clone(p.rules), off)}
	})
}

// off reports whether a rule that runs is off for a file.
func (p *plan) off(rule *Rule, path string) bool {
	return !rule.Mandatory && slices.Contains(p.partial, rule) && !slices.Contains(p.zoneOf(path).running, rule)
}

// severity returns the verdict that the job gives to a finding.
func (p *plan) severity(f Finding) Severity {
	if f.Severity == Unknown {
		return Unknown
	}
	for _, override := range slices.Backward(p.job.SeverityByPath) {
		if severity, set := override.Severity[f.Rule]; set && MatchAny(override.Paths, f.Span.File.Path) {
			return severity
		}
	}
	if severity, set := p.job.Severity[f.Rule]; set {
		return severity
	}
	return f.Severity
}
