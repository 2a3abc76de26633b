package pin

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/readback"
	"github.com/lockcheck/lockcheck/engine"
)

// A repair is an edit that has yet to be read back: the pin of references, or the fix of a finding.
type repair struct {
	fix *engine.Fix
	// at and name say what is left if the edit is dropped.
	at   engine.Span
	name string

	outcomes []outcome
	finding  *engine.Finding
}

// A fault is something that is wrong in a file after a trial. Its culprit is nil if any edit may be to blame.
type fault struct {
	path, reason string
	culprit      *repair
}

// A check returns the faults of a trial.
type check func(t *readback.Trial, after *engine.Result, tried []*repair) []fault

// passed is the last trial that had no fault, and the number of its fixes. Its snapshot has been read, which is most of the work.
type passed struct {
	trial *readback.Trial
	fixes int
}

type sieve struct {
	*planner
	check check
	sound []*repair
}

// sift returns the repairs that can be made together, and leaves each that does harm.
// One that overlaps a sound one waits for the next round.
func (p *planner) sift(repairs []*repair, check check) ([]*repair, error) {
	s := sieve{planner: p, check: check}
	for len(repairs) > 0 {
		var batch []*repair
		batch, repairs = disjoint(s.sound, repairs)
		if err := s.admit(batch); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(s.sound, func(a, b *repair) int { return compareSpans(a.at, b.at) })
	return s.sound, nil
}

// admit tries a group of repairs on top of the sound ones. If that fails, it narrows down by file and then by halves.
func (s *sieve) admit(group []*repair) error {
	if len(group) == 0 {
		return nil
	}
	faults, err := s.try(slices.Concat(s.sound, group))
	switch {
	case err != nil:
		return err
	case len(faults) == 0:
		s.sound = append(s.sound, group...)
		return nil
	case len(group) == 1:
		s.drop(group[0], faults[0].reason)
		return nil
	}
	if rest := s.dropCulprits(group, faults); len(rest) < len(group) {
		return s.admit(rest)
	}
	var first, second []*repair
	for _, r := range group {
		if slices.ContainsFunc(r.fix.Edits, func(e engine.Edit) bool { return e.Span.File.Path == faults[0].path }) {
			second = append(second, r)
		} else {
			first = append(first, r)
		}
	}
	if len(first) == 0 || len(second) == 0 {
		first, second = group[:len(group)/2], group[len(group)/2:]
	}
	if err := s.admit(first); err != nil {
		return err
	}
	return s.admit(second)
}

func (s *sieve) try(repairs []*repair) ([]fault, error) {
	trial, err := readback.Try(s.snapshot, fixesOf(repairs)...)
	if err != nil {
		return []fault{{reason: "the edit cannot be stored: " + err.Error()}}, nil
	}
	after, err := s.lint(trial.After)
	if err != nil {
		return nil, err
	}
	for _, f := range trial.Added(s.result.Findings, after.Findings) {
		if !s.passing(f) {
			return []fault{{path: f.Span.File.Path, reason: "the edit would add a finding: " + f.Message}}, nil
		}
	}
	faults := s.check(trial, after, repairs)
	if len(faults) == 0 {
		s.passed = passed{trial, len(repairs)}
	}
	return faults, nil
}

// passing reports whether a finding that an edit adds goes again before the plan is complete.
func (s *sieve) passing(f engine.Finding) bool {
	switch f.Rule.Name {
	case "image-ledger": // the ledger follows once it is known which edits stand
		return true
	case "pin-agreement": // the pins of one tag move one by one
		return s.update
	}
	// A pin may uncover another use of its image, which the next round gives the same pin.
	return f.Suggestion != nil && slices.Contains(referenceRules, f.Rule.Name) && slices.Contains(s.chosen, f.Rule)
}

func (s *sieve) dropCulprits(group []*repair, faults []fault) []*repair {
	reasons := map[*repair]string{}
	for _, f := range faults {
		reasons[f.culprit] = f.reason
	}
	return slices.DeleteFunc(slices.Clone(group), func(r *repair) bool {
		if reasons[r] != "" {
			s.drop(r, reasons[r])
		}
		return reasons[r] != ""
	})
}

func (s *sieve) drop(r *repair, reason string) {
	if r.finding != nil && r.finding.Help != "" {
		reason += "; " + r.finding.Help
	}
	s.plan.Left = append(s.plan.Left, Left{r.at, r.name, reason, Unpinnable})
}

// disjoint returns the repairs that overlap neither a sound one nor each other, and those that only overlap one of these.
func disjoint(sound, repairs []*repair) (batch, later []*repair) {
	settled, taken := claims{}, claims{}
	for _, r := range sound {
		settled.add(r.fix)
	}
	for _, r := range repairs {
		switch {
		case settled.overlap(r.fix):
		case taken.overlap(r.fix):
			later = append(later, r)
		default:
			taken.add(r.fix)
			batch = append(batch, r)
		}
	}
	return batch, later
}

func fixesOf(repairs []*repair) []*engine.Fix {
	fixes := make([]*engine.Fix, len(repairs))
	for i, r := range repairs {
		fixes[i] = r.fix
	}
	return fixes
}

func compareSpans(a, b engine.Span) int {
	return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Start, b.Start))
}
