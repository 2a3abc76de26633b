package script

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lockcheck/lockcheck/engine"
)

// A Container is what holds shell text in a file, and so decides how new text must be written there.
// The zero value allows no edit.
type Container uint8

// The containers. YAML, JSON and Argument are for a source that [Of] made.
const (
	// Plain is a script, or a here-document that is one.
	Plain Container = iota + 1
	// Recipe is a line of a Makefile's recipe.
	Recipe
	// Line is a line of another task runner's recipe, which has a shell to itself.
	Line
	// Instruction is the shell form of a Dockerfile's RUN.
	Instruction
	// YAML is a scalar of any style.
	YAML
	// JSON is a string.
	JSON
	// Argument is what another command hands to a shell, as with `sh -c`.
	Argument
)

// In says what holds the source, and returns it.
func (s *Source) In(c Container) *Source {
	s.container = c
	return s
}

// hasLines reports whether the container may hold a script of several lines, and not just one that backslashes continue.
func (s *Source) hasLines() bool { return s.container == Plain || s.container == YAML }

const blanks = " \t\r\n"

// written returns the place of a range of the text, if it stands there as it is but for line breaks between words.
func (s *Source) written(start, end int) (engine.Span, bool) {
	for i := s.pieceAt(start - 1); i < len(s.pieces) && s.pieces[i].offset <= end; i++ {
		if p := s.pieces[i]; !p.verbatim && p.offset >= start && p.span.End > p.span.Start {
			return engine.Span{}, false // a variable, if only an empty one
		}
	}
	at := s.Span(start, end)
	return at, s.container != 0 && slices.Equal(fields(at.Text()), fields(s.Text()[start:end])) && s.inStep(at)
}

func fields(text string) []string {
	return slices.DeleteFunc(strings.Fields(text), func(field string) bool { return field == `\` })
}

// inStep reports whether a place is surely the right one. After an escape, [Of] searches for each word, and may find its twin.
func (s *Source) inStep(at engine.Span) bool {
	raw, value, quote := s.value.Span.Text(), s.value.Value, s.quote()
	switch {
	case s.container == Argument:
		document := strings.HasSuffix(value, "\n") && strings.HasPrefix(strings.ReplaceAll(raw, "\r", ""), value) // its span has the closing line too
		return document || raw == value && strings.ContainsAny(value, blanks) || raw == `'`+value+`'` || raw == `"`+value+`"`
	case quote == 0 || raw == value:
		return true
	}
	pieces := Of(s.value).pieces
	i := slices.IndexFunc(pieces, func(p piece) bool { return p.verbatim && p.span.Start <= at.Start && at.Start < p.span.End })
	if i < 0 {
		return false
	}
	before, unescape := raw[:at.Start-s.value.Span.Start], strings.NewReplacer(`''`, `'`)
	if quote == '"' {
		unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\/`, `/`, `\n`, "\n", `\t`, "\t", "\\\n", "", "\\\r\n", "")
	}
	offset := pieces[i].offset + at.Start - pieces[i].span.Start
	return slices.Equal(strings.Fields(unescape.Replace(before)), strings.Fields(value[:offset]))
}

// quote returns the quotation mark around a YAML or JSON value, or 0.
func (s *Source) quote() byte {
	if at := s.value.Span; (s.container == YAML || s.container == JSON) && at.Start > 0 {
		if mark := at.File.Text()[at.Start-1]; mark == '"' || mark == '\'' {
			return mark
		}
	}
	return 0
}

// escape returns what to write in the container so that the shell is given text, and false if nothing would do.
func (s *Source) escape(text string) (string, bool) {
	if !printable(text) {
		return "", false
	}
	switch s.container {
	case Recipe:
		return strings.ReplaceAll(text, "$", "$$"), true
	case Instruction: // the builder looks for here-documents, and a backtick may continue its lines
		return text, !strings.Contains(text, "<<") && !strings.HasSuffix(text, "`")
	case JSON: // a dev container's tool puts in its own variables
		return escapeString(text), !strings.Contains(text, "${")
	case YAML:
		escaped, ok := s.escapeScalar(text)
		return escaped, ok && !strings.Contains(text, "${{") && !strings.Contains(text, "$[[") // a CI system's templates
	case Argument: // any containers may lie around it, so only what none of them minds
		return text, strings.Trim(text, bare+" &|") == "" && fitsPlainScalar(text, true)
	}
	return text, true
}

func printable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// escapeString writes printable text for the double quotes of JSON or YAML.
func escapeString(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), `"`, `\"`)
}

func (s *Source) escapeScalar(text string) (string, bool) {
	switch s.quote() {
	case '"':
		return escapeString(text), true
	case '\'':
		return strings.ReplaceAll(text, "'", "''"), true
	}
	return text, isBlockScalar(s.value.Span) || fitsPlainScalar(text, inBrackets(s.value.Span))
}

func fitsPlainScalar(text string, inBrackets bool) bool {
	return !strings.Contains(text+" ", ": ") && !strings.Contains(text, " #") && (!inBrackets || !strings.ContainsAny(text, ",?[]{}"))
}

// isBlockScalar reports whether a | or > stands before a YAML value that has no quotes.
func isBlockScalar(at engine.Span) bool {
	before := strings.TrimRight(at.File.Text()[:at.Start], blanks)
	header, _, _ := strings.Cut(before[strings.LastIndexByte(before, '\n')+1:], "#")
	header = strings.TrimRight(strings.TrimRight(header, blanks), "+-123456789")
	return strings.HasSuffix(header, " |") || strings.HasSuffix(header, " >")
}

// inBrackets reports whether a YAML value is in […] or {…}, which is so if a comma or the closing bracket comes next.
func inBrackets(at engine.Span) bool {
	for line := range strings.Lines(at.File.Text()[at.End:]) {
		if line = strings.TrimLeft(line, blanks); line != "" && line[0] != '#' {
			return strings.IndexByte(",]}", line[0]) >= 0
		}
	}
	return false
}
