package engine

import (
	"cmp"
	"slices"
)

// A silencer applies the ignores of one run and remembers which were needed.
type silencer struct {
	configured []*IgnoreUse
	inline     map[string][]*IgnoreUse // by path
	all        []*IgnoreUse
	silenced   int
}

func newSilencer(job Job, entries []entry) *silencer {
	s := &silencer{inline: map[string][]*IgnoreUse{}}
	for _, ignore := range job.Ignores {
		s.configured = append(s.configured, newIgnoreUse(ignore, job.Registry))
	}
	s.all = slices.Clone(s.configured)
	for _, e := range entries {
		// Two parsers of one file find the same comments. The longer statement counts.
		ignores := slices.SortedFunc(slices.Values(e.ignores), func(a, b *Ignore) int {
			return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(b.statement.End, a.statement.End))
		})
		for _, ignore := range slices.CompactFunc(ignores, func(a, b *Ignore) bool { return a.Span == b.Span }) {
			if job.Trusted == nil || ignore.heldBy(job.Trusted) {
				s.inline[e.file.Path] = append(s.inline[e.file.Path], newIgnoreUse(ignore, job.Registry))
			}
		}
		s.all = append(s.all, s.inline[e.file.Path]...)
	}
	return s
}

// filter drops the findings that an ignore silences. Those in scope are counted.
func (s *silencer) filter(findings []Finding, scope Scope) []Finding {
	return slices.DeleteFunc(findings, func(f Finding) bool {
		inline, configured := use(s.inline[f.Span.File.Path], f), use(s.configured, f)
		if (inline || configured) && scope.reports(f) {
			s.silenced++
		}
		return inline || configured
	})
}

func use(ignores []*IgnoreUse, f Finding) (used bool) {
	for _, ignore := range ignores {
		if ignore.silences(f) {
			ignore.Used, used = true, true
		}
	}
	return used
}
