package engine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const ignoreMarker = "lockcheck:ignore"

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

	statement Span // what a comment silences; zero for an entry of the configuration
}

// Inline reports whether the ignore is a comment rather than an entry of the configuration.
func (ig *Ignore) Inline() bool { return ig.statement.File != nil }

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
			from = r.File.Line(r.File.Position(marker).Line).End
			r.comments = append(r.comments, r.File.Span(len(before), from))
		}
	}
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
		ignore := &Ignore{Span: comment}
		if fields := strings.Fields(words); len(fields) > 0 {
			ignore.Rule, ignore.Reason = fields[0], strings.Join(fields[1:], " ")
		}
		line := r.File.Position(comment.Start).Line
		if r.startsLine(comment) {
			line++
		}
		ignore.statement = r.statementAt(r.File.Line(line))
		// Ignores may be stacked, one a line, above one statement.
		if next := i + 1; next < len(ignores) && r.File.Position(r.comments[next].Start).Line == line {
			ignore.statement = ignores[next].statement
		}
		ignores[i] = ignore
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

// An IgnoreUse is an ignore and what became of it in a run.
type IgnoreUse struct {
	*Ignore
	// Rules are the rules that it names; none if one of its names is unknown.
	Rules []*Rule
	// Used says whether it silenced a finding.
	Used bool

	subject, caseless *regexp.Regexp
	distrusted        bool // the trusted revision lacks it
}

func newIgnoreUse(ig *Ignore, registry *Registry) *IgnoreUse {
	use := &IgnoreUse{Ignore: ig}
	use.Rules, _ = registry.Resolve(strings.Split(ig.Rule, ","))
	if ig.Subject != "" {
		use.subject, use.caseless = wildcard(ig.Subject), wildcard(lowerRepository(ig.Subject))
	}
	return use
}

func wildcard(pattern string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\ufffd"))
	return regexp.MustCompile("^" + strings.ReplaceAll(quoted, `\*`, ".*") + "$")
}

// lowerRepository puts REPOSITORY@REF in lower case, but for the ref.
func lowerRepository(subject string) string {
	if i := strings.LastIndexByte(subject, '@'); i >= 0 {
		return strings.ToLower(subject[:i]) + subject[i:]
	}
	return strings.ToLower(subject)
}

func (u *IgnoreUse) silences(f Finding) bool {
	if u.Inline() && (f.Span.Start < u.statement.Start || f.Span.Start > u.statement.End) {
		return false
	}
	return u.Reason != "" && !f.Rule.Mandatory && slices.Contains(u.Rules, f.Rule) &&
		(u.Path == "" || MatchAny([]string{u.Path}, f.Span.File.Path)) &&
		(u.subject == nil || u.names(f))
}

func (u *IgnoreUse) names(f Finding) bool {
	return u.subject.MatchString(f.Subject) || u.subject.MatchString(f.Formerly) ||
		f.Rule.Caseless && u.caseless.MatchString(lowerRepository(f.Subject))
}
