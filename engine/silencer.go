package engine

import (
	"cmp"
	"slices"
	"strings"
)

// A silencer applies the ignores of one run and remembers which were needed.
type silencer struct {
	configured []*IgnoreUse
	inline     map[string][]*IgnoreUse // by path
	// reviewed are those that the author of the files under check can remove.
	reviewed []*IgnoreUse
	silenced int
}

func newSilencer(job Job, entries []entry) *silencer {
	s := &silencer{inline: map[string][]*IgnoreUse{}}
	for _, ignore := range job.Ignores {
		s.configured = append(s.configured, newIgnoreUse(ignore, job.Registry))
	}
	if job.Trusted == nil {
		s.reviewed = slices.Clone(s.configured)
	}
	for _, e := range entries {
		// Two parsers of one file find the same comments. Of a statement and one inside it, as a line of
		// a script is in a YAML block, the inner counts. Of two that start together, the longer.
		ignores := slices.SortedFunc(slices.Values(e.ignores), func(a, b *Ignore) int {
			return cmp.Or(
				cmp.Compare(a.Span.Start, b.Span.Start),
				cmp.Compare(b.statement.Start, a.statement.Start),
				cmp.Compare(b.statement.End, a.statement.End),
			)
		})
		var uses []*IgnoreUse
		for _, ignore := range slices.CompactFunc(ignores, func(a, b *Ignore) bool { return a.Span == b.Span }) {
			uses = append(uses, newIgnoreUse(ignore, job.Registry))
		}
		if job.Trusted != nil && len(uses) > 0 {
			distrust(uses, job.Trusted.File(e.file.Path))
		}
		s.inline[e.file.Path], s.reviewed = uses, append(s.reviewed, uses...)
	}
	return s
}

// distrust marks the ignores that the trusted file, which may be nil, does not have on the same
// statement. Each of its own vouches for one, so that a copy is not honoured.
func distrust(uses []*IgnoreUse, trusted *File) {
	// Doubled line ends let one match start on the line after another.
	lines := func(text string) string {
		return "\n" + strings.NewReplacer("\r\n", "\n\n", "\n", "\n\n").Replace(text) + "\n"
	}
	var old string
	if trusted != nil {
		old = lines(trusted.Text())
	}
	seen := map[string]int{}
	for _, use := range uses {
		file := use.Span.File
		start := file.Line(file.Position(min(use.Span.Start, use.statement.Start)).Line).Start
		text := lines(file.Span(start, max(use.Span.End, use.statement.End)).Text())
		seen[text]++
		use.distrusted = seen[text] > strings.Count(old, text)
	}
}

// filter drops the findings that an ignore silences. Those in scope are counted.
func (s *silencer) filter(findings []Finding, scope Scope) []Finding {
	kept := findings[:0]
	for _, f := range findings {
		inline, configured := apply(s.inline[f.Span.File.Path], &f), apply(s.configured, &f)
		if !inline && !configured {
			kept = append(kept, f)
		} else if scope.reports(f) {
			s.silenced++
		}
	}
	return kept
}

func apply(ignores []*IgnoreUse, f *Finding) (silenced bool) {
	for _, ignore := range ignores {
		if !ignore.silences(*f) {
			continue
		}
		ignore.Used, silenced = true, silenced || !ignore.distrusted
		if ignore.distrusted {
			f.Related = append(f.Related, Note{ignore.Span, "this ignore does not count, because the trusted revision lacks it"})
		}
	}
	return silenced
}
