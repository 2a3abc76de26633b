package engine

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// A silencer applies the ignores of one run and remembers which were needed.
type silencer struct {
	plan       *plan
	configured []*IgnoreUse
	comments   []*IgnoreUse
	inline     map[string]statements // the comments, by path
	silenced   int
	trusted    *trustedFindings // nil if the files under check are trusted
}

func newSilencer(r *runner, entries []entry) *silencer {
	s, job := &silencer{plan: r.plan, inline: map[string]statements{}, trusted: newTrustedFindings(r)}, r.job
	if job.Now.IsZero() {
		job.Now = time.Now()
	}
	for _, ignore := range job.Ignores {
		s.configured = append(s.configured, newIgnoreUse(ignore, job.Registry, job.Now))
	}
	for _, e := range entries {
		var uses []*IgnoreUse
		for _, ignore := range e.inForce() {
			uses = append(uses, newIgnoreUse(ignore, job.Registry, job.Now))
		}
		if job.Trusted != nil && len(uses) > 0 {
			distrust(uses, s.trusted.file(e.file.Path))
		}
		s.inline[e.file.Path], s.comments = newStatements(uses), append(s.comments, uses...)
	}
	return s
}

// reviewed returns the ignores that the author of the files under check can remove.
func (s *silencer) reviewed() []*IgnoreUse {
	return slices.DeleteFunc(slices.Concat(s.configured, s.comments), func(use *IgnoreUse) bool {
		return use.Shared || s.trusted != nil && !use.Inline()
	})
}

func (s *silencer) inScope(scope Scope) []*IgnoreUse {
	return slices.DeleteFunc(slices.Concat(s.configured, s.comments), func(use *IgnoreUse) bool {
		return use.Inline() && !scope.covers(use.Span.File)
	})
}

// statements has the inline ignores of a file in the order of what they silence, so that a
// finding is tried only against those around it.
type statements []statement

type statement struct {
	*IgnoreUse
	outer int // the nearest earlier one that ends later, or -1
}

func newStatements(uses []*IgnoreUse) statements {
	all := make(statements, len(uses))
	byStart := func(a, b *IgnoreUse) int { return cmp.Compare(a.statement.Start, b.statement.Start) }
	for i, use := range slices.SortedStableFunc(slices.Values(uses), byStart) {
		all[i] = statement{use, all.reaching(i-1, use.statement.End+1)}
	}
	return all
}

// reaching returns the last statement up to the ith that does not end before an offset, or -1.
func (all statements) reaching(i, offset int) int {
	for i >= 0 && all[i].statement.End < offset {
		i = all[i].outer
	}
	return i
}

func (all statements) around(offset int) (uses []*IgnoreUse) {
	after := sort.Search(len(all), func(i int) bool { return all[i].statement.Start > offset })
	for i := all.reaching(after-1, offset); i >= 0; i = all.reaching(i-1, offset) {
		uses = append(uses, all[i].IgnoreUse)
	}
	slices.Reverse(uses)
	return uses
}

// filter drops the findings whose rule is off for their file, and those that an ignore silences.
// Of the latter, those in scope are counted.
func (s *silencer) filter(findings []Finding, scope Scope) []Finding {
	kept := findings[:0]
	for _, f := range findings {
		matching := s.match(f) // an ignore is not unused because its rule is off
		if s.plan.off(f.Rule, f.Span.File.Path) {
			continue
		}
		silencing := s.apply(matching, &f)
		if len(silencing) == 0 {
			kept = append(kept, f)
		} else if scope.reports(f) {
			s.silenced++
			for _, ignore := range silencing {
				ignore.Silenced++
			}
		}
	}
	return kept
}

// match returns the ignores that are written for a finding, and marks them as used.
func (s *silencer) match(f Finding) (matching []*IgnoreUse) {
	for _, ignores := range [][]*IgnoreUse{s.inline[f.Span.File.Path].around(f.Span.Start), s.configured} {
		for _, ignore := range ignores {
			if ignore.matches(f) {
				ignore.Used, matching = true, append(matching, ignore)
			}
		}
	}
	return matching
}

// apply returns those of a finding's ignores that count, and tells the finding why the others do not.
func (s *silencer) apply(ignores []*IgnoreUse, f *Finding) (silencing []*IgnoreUse) {
	var lastDay string
	for _, ignore := range ignores {
		switch {
		case ignore.Expired:
			lastDay = max(lastDay, ignore.Until)
			f.Related = append(f.Related, Note{ignore.Span, "this ignore held until " + ignore.Until})
		case ignore.distrusted:
			f.Related = append(f.Related, Note{ignore.Span, "this ignore does not count, because the trusted revision lacks it"})
		case ignore.Inline() && !s.trusted.has(f):
			f.Related = append(f.Related, Note{ignore.Span, "this ignore does not count, because it silences something else in the trusted revision"})
		default:
			silencing = append(silencing, ignore)
		}
	}
	if lastDay != "" { // not every report shows notes, and nothing in the repository explains why the run has turned red
		f.Message += " (its ignore expired after " + lastDay + ")"
	}
	return silencing
}
