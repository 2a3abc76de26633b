package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const ignoreMarker = "lockcheck:ignore"

// ReasonPlaceholder is what the editor writes where an ignore's reason belongs. It is no reason.
const ReasonPlaceholder = "TODO: give the reason"

// An Ignore silences findings: a comment in a file, or an entry of the configuration.
type Ignore struct {
	// Span is where it is written.
	Span Span
	// Rule is a name, code, alias or category, or a comma list of them.
	Rule string
	// Reason is required. Without one nothing is silenced.
	Reason string
	// Path is a glob, and Subject a pattern in which * stands for any text. Either may be empty.
	Path, Subject string
	// Until is the last day, in UTC, on which it silences anything, as YYYY-MM-DD. Empty means no end.
	// With any other text it silences nothing.
	Until string
	// Shared says that it serves many repositories, so that it need not silence anything in this one.
	Shared bool

	statement Span // what a comment silences; zero for an entry of the configuration
	literal   bool // its parser found it in a string
}

// Inline reports whether the ignore is a comment rather than an entry of the configuration.
func (ig *Ignore) Inline() bool { return ig.statement.File != nil }

// Reasoned reports whether the ignore gives a reason, and more than [ReasonPlaceholder].
func (ig *Ignore) Reasoned() bool {
	words := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	}
	return ig.Reason != "" && !slices.EqualFunc(words(ig.Reason), words(ReasonPlaceholder), strings.EqualFold)
}

// Comments tells the engine that leader starts a comment, so that it can find inline ignores.
func (r *Reading) Comments(leader string) {
	if !r.marked() {
		return
	}
	for from := 0; ; {
		i := strings.Index(r.Text[from:], ignoreMarker)
		if i < 0 {
			return
		}
		marker := from + i
		from = marker + len(ignoreMarker)
		before, ok := strings.CutSuffix(strings.TrimRight(r.Text[:marker], " \t"), leader)
		if ok && endsInSpace(before) && startsWithSpace(r.Text[from:]) {
			r.comments = append(r.comments, r.File.Span(len(before), r.File.Line(r.File.Position(marker).Line).End))
		}
	}
}

// Literal tells the engine, after [Reading.Comments], of a string: what looks like a comment in it is none.
func (r *Reading) Literal(start, end int) {
	if len(r.comments) > 0 && start < end {
		r.literals = append(r.literals, r.File.Span(start, end))
	}
}

// Comment tells the engine of a comment in a string, as where the string is a script. A loader calls it.
func (s *Snapshot) Comment(at Span) {
	if strings.Contains(at.Text(), ignoreMarker) {
		s.enter(at.File, func(e *entry) { e.comments = append(e.comments, at) })
	}
}

// startingIn returns those of some sorted ignores that start in a span.
func startingIn(ignores []*Ignore, at Span) []*Ignore {
	index := func(offset int) int {
		i, _ := slices.BinarySearchFunc(ignores, offset, func(ig *Ignore, offset int) int { return cmp.Compare(ig.Span.Start, offset) })
		return i
	}
	return ignores[index(at.Start):index(at.End)]
}

// inForce returns, once each and in order, the ignores of a file that are comments.
func (e *entry) inForce() []*Ignore {
	// Two parsers of one file find the same comments. Of a statement and one inside it, as a line of
	// a script is in a YAML block, the inner counts. Of two that start together, the longer.
	ignores := slices.SortedFunc(slices.Values(e.ignores), func(a, b *Ignore) int {
		return cmp.Or(
			cmp.Compare(a.Span.Start, b.Span.Start),
			cmp.Compare(b.statement.Start, a.statement.Start),
			cmp.Compare(b.statement.End, a.statement.End),
		)
	})
	isComment := map[Span]bool{}
	for _, ignore := range ignores {
		isComment[ignore.Span] = isComment[ignore.Span] || !ignore.literal
	}
	for _, comment := range e.comments {
		for _, ignore := range startingIn(ignores, comment) {
			isComment[ignore.Span] = true
		}
	}
	ignores = slices.DeleteFunc(ignores, func(ig *Ignore) bool { return !isComment[ig.Span] })
	return slices.CompactFunc(ignores, func(a, b *Ignore) bool { return a.Span.End == b.Span.End }) // a line has one comment
}

func endsInSpace(s string) bool     { return s == "" || startsWithSpace(s[len(s)-1:]) }
func startsWithSpace(s string) bool { return s == "" || strings.ContainsAny(s[:1], " \t\r\n") }

// Statement tells the engine of a statement that may run over several lines, so that one ignore
// silences all of it. Any other line is a statement by itself.
func (r *Reading) Statement(start, end int) {
	if r.marked() {
		first, last := r.File.Position(start).Line, r.File.Position(max(start, end-1)).Line
		r.statements = append(r.statements, r.File.Span(r.File.Line(first).Start, r.File.Line(last).End))
	}
}

func (r *Reading) ignores() []*Ignore {
	byStart := func(a, b Span) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) }
	slices.SortFunc(r.comments, byStart)
	slices.SortFunc(r.statements, byStart)

	ignores := make([]*Ignore, len(r.comments))
	for i, comment := range slices.Backward(r.comments) {
		_, words, _ := strings.Cut(comment.Text(), ignoreMarker)
		if strings.HasPrefix(comment.Text(), "<!--") {
			words, _, _ = strings.Cut(words, "-->")
		}
		words = strings.TrimSpace(words)
		ignore := &Ignore{Span: comment}
		ignore.Rule = words
		if i := strings.IndexFunc(words, unicode.IsSpace); i >= 0 {
			ignore.Rule = words[:i]
			ignore.Until, ignore.Reason = cutUntil(strings.TrimSpace(words[i:]))
		}
		line := r.File.Position(comment.Start).Line
		if r.startsLine(comment) {
			line++
		}
		ignore.statement = r.statementAt(r.File.Line(line))
		// Ignores may be stacked, one a line, above one statement.
		if next := i + 1; next < len(ignores) && r.File.Position(r.comments[next].Start).Line == line && r.startsLine(r.comments[next]) {
			ignore.statement = ignores[next].statement
		}
		ignores[i] = ignore
	}
	for _, literal := range r.literals {
		for _, ignore := range startingIn(ignores, literal) {
			ignore.literal = true
		}
	}
	return ignores
}

func (r *Reading) startsLine(comment Span) bool {
	line := r.File.Line(r.File.Position(comment.Start).Line)
	return strings.TrimSpace(r.Text[line.Start:comment.Start]) == ""
}

// statementAt returns the longest statement that starts on a line, or else the one before if the
// line continues it, or else the line.
func (r *Reading) statementAt(line Span) Span {
	i, starts := slices.BinarySearchFunc(r.statements, line.Start, func(s Span, start int) int { return cmp.Compare(s.Start, start) })
	switch {
	case starts:
		return r.statements[i]
	case i > 0 && r.statements[i-1].End >= line.End:
		return r.statements[i-1]
	}
	return line
}
