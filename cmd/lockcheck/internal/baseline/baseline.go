// Package baseline remembers old findings, so that a run fails only on new ones.
package baseline

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
)

// A Baseline is a set of accepted findings.
type Baseline []Entry

// An Entry is one accepted finding. It holds no line number, so moved lines change nothing.
// Each of its facts vouches once for that fact, in that file, under that rule, up to that severity.
type Entry struct {
	Path     string `json:"path"`
	Rule     string `json:"rule"`
	Subject  string `json:"subject"`
	Severity string `json:"severity"`
	// Facts is empty in an entry that goes by its subject and fingerprint alone.
	Facts []string `json:"facts,omitempty"`
	// Content is a hash of the finding's own.
	Content     string `json:"content,omitempty"`
	Fingerprint string `json:"fingerprint"`

	// origin is the path and subject in the fingerprint, if a rename has changed them since.
	origin struct{ path, subject string }
}

func entryOf(f *engine.Finding) Entry {
	e := Entry{
		Path: f.Span.File.Path, Rule: f.Rule.Name, Subject: f.Subject, Severity: f.Severity.String(),
		Facts: slices.Sorted(slices.Values(f.Facts)), Fingerprint: f.Fingerprint,
	}
	if f.Content != "" {
		sum := sha256.Sum256([]byte(f.Content))
		e.Content = hex.EncodeToString(sum[:16])
	}
	return e
}

func (e *Entry) severity() engine.Severity {
	severity, _ := engine.ParseSeverity(e.Severity)
	return severity
}

// accepting returns the baseline that accepts all of a result that can be accepted.
func accepting(result *engine.Result) Baseline {
	var b Baseline
	for _, f := range acceptable(result) {
		b = append(b, entryOf(f))
	}
	return b
}

func acceptable(result *engine.Result) []*engine.Finding {
	var findings []*engine.Finding
	for i, f := range result.Findings {
		if !f.Rule.Mandatory {
			findings = append(findings, &result.Findings[i])
		}
	}
	return findings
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

// Apply drops from a result the findings that any of some baselines accepts. What one accepts
// uses up its entry in the next too, so that two records of one fault do not vouch for a second.
func Apply(result *engine.Result, baselines ...Baseline) {
	known := map[string]engine.Severity{}
	for _, b := range baselines {
		if len(b) == 0 {
			continue
		}
		var accepted, open []*engine.Finding
		for _, f := range acceptable(result) {
			if known[f.Fingerprint] == 0 {
				open = append(open, f)
			} else {
				accepted = append(accepted, f)
			}
		}
		m := newMatch(b)
		m.accept(accepted)
		m.accept(open)
		for f := range m.accepted {
			known[f.Fingerprint] = f.Severity
		}
	}
	result.Accept(known)
}

// Outdated counts the entries that a run would have found again if they still held.
func (b Baseline) Outdated(result *engine.Result) int { return len(b) - len(b.Prune(result)) }

// Prune returns the baseline without the entries, and the facts, that a run would have found
// again if they still held. Take b from [History.Follow], or a renamed file loses its entries.
func (b Baseline) Prune(result *engine.Result) Baseline {
	kept, _ := b.Split(result)
	return kept
}

// Split returns what [Baseline.Prune] keeps, and the entries that it drops whole.
func (b Baseline) Split(result *engine.Result) (kept, dropped Baseline) {
	if len(b) == 0 {
		return nil, nil
	}
	for _, a := range b.match(result).accounts {
		switch {
		case len(a.left) == 0 || !result.Judged(a.Rule, a.Path):
			kept = append(kept, a.Entry)
		case len(a.spent) > 0:
			kept = append(kept, a.narrowed(a.spent))
		default:
			dropped = append(dropped, a.Entry)
		}
	}
	return kept, dropped
}

// Update returns the baseline that accepts a result, and how many of its findings b does not
// accept. Entries on which the result is silent, such as those of a rule that did not run, stay.
func (b Baseline) Update(result *engine.Result) (next Baseline, added int) {
	m, next := b.match(result), accepting(result)
	added = len(next) - len(m.accepted)
	for _, a := range m.accounts {
		if len(a.left) > 0 && !result.Judged(a.Rule, a.Path) {
			next = append(next, a.narrowed(a.left))
		}
	}
	return next, added
}
