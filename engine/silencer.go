package engine

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// A silencer applies the ignores of one run and remembers which were needed.
type silencer struct {
	configured []*IgnoreUse
	inline     map[string]statements // by path
	// reviewed are those that the author of the files under check can remove.
	reviewed []*IgnoreUse
	silenced int
}

func newSilencer(job Job, entries []entry) *silencer {
	s := &silencer{inline: map[string]statements{}}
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

// distrust marks the ignores that the trusted file, which may be nil, does not have on the same
// statement. Each of its own vouches for one, so that a copy is not honoured.
func distrust(uses []*IgnoreUse, trusted *File) {
	// An extent is how many lines an ignore and its statement take up before and after the comment.
	type extent struct{ before, after int }
	type passage struct {
		extent
		text string
	}
	passageAt := func(f *File, comment int, e extent) passage {
		text := f.Span(f.Line(comment-e.before).Start, f.Line(comment+e.after).End).Text()
		return passage{e, strings.ReplaceAll(text, "\r\n", "\n")}
	}
	passages := make([]passage, len(uses))
	extents := map[string][]extent{} // by the line of the comment
	for i, use := range uses {
		f := use.Span.File
		line := f.Position(use.Span.Start).Line
		e := extent{max(line-f.Position(use.statement.Start).Line, 0), max(f.Position(use.statement.End).Line-line, 0)}
		passages[i] = passageAt(f, line, e)
		if text := f.Line(line).Text(); !slices.Contains(extents[text], e) {
			extents[text] = append(extents[text], e)
		}
	}
	vouched := map[passage]int{}
	if trusted != nil {
		for line := trusted.Position(len(trusted.Text())).Line; line > 0; line-- {
			for _, e := range extents[trusted.Line(line).Text()] {
				vouched[passageAt(trusted, line, e)]++
			}
		}
	}
	for i, use := range uses {
		vouched[passages[i]]--
		use.distrusted = vouched[passages[i]] < 0
	}
}

// filter drops the findings that an ignore silences. Those in scope are counted.
func (s *silencer) filter(findings []Finding, scope Scope) []Finding {
	kept := findings[:0]
	for _, f := range findings {
		inline, configured := apply(s.inline[f.Span.File.Path].around(f.Span.Start), &f), apply(s.configured, &f)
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
