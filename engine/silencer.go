package engine

import (
	"cmp"
	"slices"
	"sort"
)

// A silencer applies the ignores of one run and remembers which were needed.
type silencer struct {
	configured []*IgnoreUse
	inline     map[string]statements // by path
	// reviewed are those that the author of the files under check can remove.
	reviewed []*IgnoreUse
	silenced int
	trusted  *trustedFindings // nil if the files under check are trusted
}

func newSilencer(r *runner, entries []entry) *silencer {
	s, job := &silencer{inline: map[string]statements{}, trusted: newTrustedFindings(r)}, r.job
	for _, ignore := range job.Ignores {
		s.configured = append(s.configured, newIgnoreUse(ignore, job.Registry))
	}
	if job.Trusted == nil {
		s.reviewed = slices.Clone(s.configured)
	}
	for _, e := range entries {
		var uses []*IgnoreUse
		for _, ignore := range e.inForce() {
			uses = append(uses, newIgnoreUse(ignore, job.Registry))
		}
		if job.Trusted != nil && len(uses) > 0 {
			distrust(uses, s.trusted.file(e.file.Path))
		}
		s.inline[e.file.Path], s.reviewed = newStatements(uses), append(s.reviewed, uses...)
	}
	return s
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

// filter drops the findings that an ignore silences. Those in scope are counted.
func (s *silencer) filter(findings []Finding, scope Scope) []Finding {
	kept := findings[:0]
	for _, f := range findings {
		inline, configured := s.apply(s.inline[f.Span.File.Path].around(f.Span.Start), &f), s.apply(s.configured, &f)
		if !inline && !configured {
			kept = append(kept, f)
		} else if scope.reports(f) {
			s.silenced++
		}
	}
	return kept
}

func (s *silencer) apply(ignores []*IgnoreUse, f *Finding) (silenced bool) {
	for _, ignore := range ignores {
		if !ignore.silences(*f) {
			continue
		}
		ignore.Used = true
		switch {
		case ignore.distrusted:
			f.Related = append(f.Related, Note{ignore.Span, "this ignore does not count, because the trusted revision lacks it"})
		case ignore.Inline() && !s.trusted.has(f):
			f.Related = append(f.Related, Note{ignore.Span, "this ignore does not count, because it silences something else in the trusted revision"})
		default:
			silenced = true
		}
	}
	return silenced
}
