// Package baseline remembers old findings, so that a run fails only on new ones.
package baseline

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
)

// A Baseline is a set of accepted findings.
type Baseline []Entry

// An Entry is one accepted finding. It holds no line number, so moved lines change nothing.
// The fingerprint and severity decide what it covers; the rest is for people and for pruning.
type Entry struct {
	Path        string `json:"path"`
	Rule        string `json:"rule"`
	Subject     string `json:"subject"`
	Severity    string `json:"severity"`
	Fingerprint string `json:"fingerprint"`
}

// accepting returns the baseline that accepts all of a result that can be accepted.
func accepting(result *engine.Result) Baseline {
	var b Baseline
	for _, f := range result.Findings {
		if !f.Rule.Mandatory {
			b = append(b, Entry{f.Span.File.Path, f.Rule.Name, f.Subject, f.Severity.String(), f.Fingerprint})
		}
	}
	return b
}

// Before runs a job on an earlier snapshot, and returns the baseline of what it finds.
func Before(ctx context.Context, job engine.Job) (Baseline, error) {
	if job.Base != nil {
		job.Base = job.Snapshot // what a history rule finds is new by its nature
	}
	result, err := engine.Run(ctx, job)
	if errors.Is(err, engine.ErrNoRule) { // the rules came on with a file that is itself new
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return accepting(result), nil // a rule that could not finish only leaves less accepted
}

// Apply drops the accepted findings from a result.
func (b Baseline) Apply(result *engine.Result) {
	known := make(map[string]engine.Severity, len(b))
	for _, entry := range b {
		known[entry.Fingerprint], _ = engine.ParseSeverity(entry.Severity)
	}
	result.Accept(known)
}

// Outdated returns the entries that a run would have found again if they still held.
func (b Baseline) Outdated(result *engine.Result) Baseline {
	if len(b) == 0 {
		return nil
	}
	current := accepting(result).fingerprints()
	return slices.DeleteFunc(slices.Clone(b), func(entry Entry) bool {
		return current[entry.Fingerprint] || !result.Judged(entry.Rule, entry.Path)
	})
}

// Prune returns the baseline without its outdated entries.
func (b Baseline) Prune(result *engine.Result) Baseline { return b.without(b.Outdated(result)) }

// Update returns the baseline that accepts a result. Entries on which it is silent, such as
// those of a rule that did not run, stay.
func (b Baseline) Update(result *engine.Result) Baseline {
	current := accepting(result)
	return append(b.Prune(result).without(current), current...)
}

func (b Baseline) without(other Baseline) Baseline {
	dropped := other.fingerprints()
	return slices.DeleteFunc(slices.Clone(b), func(entry Entry) bool { return dropped[entry.Fingerprint] })
}

func (b Baseline) fingerprints() map[string]bool {
	set := make(map[string]bool, len(b))
	for _, entry := range b {
		set[entry.Fingerprint] = true
	}
	return set
}

func compareEntries(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Fingerprint, b.Fingerprint))
}
