package script

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// This file lays the steps that take the place of a site out over lines, as the text around it does.

// join returns the edit that puts steps in the place of the site.
func (t *Site) join(steps []string) engine.Edit {
	chained := t.chained()
	var text string
	switch indent := indentOf(t.line()); {
	case t.isWholeScalar() && !chained && !strings.Contains(t.Span.Text(), "\n") && strings.TrimSpace(t.restOfLine()) == "":
		depth := len(t.line()) - len(strings.TrimLeft(t.line(), " -"))
		if t.hasKey() {
			depth += 2
		}
		newline := t.newline() + strings.Repeat(" ", depth)
		text = "|" + newline + strings.Join(steps, newline)
	case chained:
		text = strings.Join(steps, t.and())
	case t.breaksLines() && t.hasOwnLines():
		text = strings.Join(steps, t.newline()+indent)
	case t.breaksLines():
		if strings.TrimSpace(t.line()) != "" {
			indent += t.indentUnit()
		}
		text = strings.Join(steps, `; \`+t.newline()+indent)
	default:
		text = strings.Join(steps, "; ")
	}
	if followsOr(t.path) || t.inList() && !chained {
		text = "{ " + text + "; }"
	}
	return engine.Edit{Span: t.Span, NewText: text}
}

// and returns the && between two steps, with the line break that the site's list has, or else that suits the file.
func (t *Site) and() string {
	if !t.breaksLines() {
		return " && "
	}
	list, file := t.list(), t.Span.File.Text()
	whole := t.script.At(list[len(list)-1])
	// at is the start of a line on which the list goes on.
	at := t.Span.Start - len(t.line())
	if at <= whole.Start {
		at = min(t.Span.End+len(t.restOfLine())+1, len(file))
	}
	indent, leading, escaped := indentOf(file[at:]), strings.HasPrefix(strings.TrimLeft(file[at:], " \t"), "&&"), true
	if at < whole.End {
		escaped = strings.HasSuffix(strings.TrimRight(file[:at], "\r\n"), `\`) || !t.script.hasLines()
	} else {
		indent, leading = indentOf(t.line())+t.indentUnit(), t.script.container == Instruction && !strings.Contains(file, `&& \`)
	}
	switch {
	case leading:
		return ` \` + t.newline() + indent + "&& "
	case escaped:
		return ` && \` + t.newline() + indent
	}
	return " &&" + t.newline() + indent
}

func (t *Site) indentUnit() string {
	switch {
	case strings.HasPrefix(t.line(), "\t"), t.script.container == Recipe:
		return "\t"
	case t.script.container == Instruction:
		return "    "
	}
	return "  "
}

// breaksLines reports whether the container hands a line break to the shell, or takes one after a backslash.
func (t *Site) breaksLines() bool {
	switch s := t.script; s.container {
	case Plain, Recipe, Line, Instruction:
		return true
	case YAML:
		before := strings.TrimRight(s.value.Span.File.Text()[:s.value.Span.Start], blanks)
		return s.quote() == 0 && isBlockScalar(s.value.Span) && strings.Contains(before[strings.LastIndexByte(before, '\n')+1:], " |")
	}
	return false
}

// hasOwnLines reports whether a line break ends a statement here, and nothing but a comment shares the site's lines.
func (t *Site) hasOwnLines() bool {
	rest := strings.TrimSpace(t.restOfLine())
	return t.script.hasLines() && strings.TrimSpace(t.line()) == "" && (rest == "" || rest[0] == '#')
}

// isWholeScalar reports whether the site is all of a YAML value that has no quotes and is not in brackets.
func (t *Site) isWholeScalar() bool {
	s := t.script
	return s.container == YAML && s.quote() == 0 && s.value.Span == t.Span && !isBlockScalar(t.Span) && !inBrackets(t.Span)
}

// hasKey reports whether the YAML value that holds the site follows a key, and is not an item of a list.
func (t *Site) hasKey() bool {
	at := t.script.value.Span
	before := strings.TrimRight(at.File.Text()[:at.Start], blanks+`"'`)
	return strings.Contains(before[strings.LastIndexByte(before, '\n')+1:], ":") && !inBrackets(at)
}

// line returns what stands before the site on its first line, and restOfLine what follows it on its last.
func (t *Site) line() string {
	before := t.Span.File.Text()[:t.Span.Start]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

func (t *Site) restOfLine() string {
	rest, _, _ := strings.Cut(t.Span.File.Text()[t.Span.End:], "\n")
	return rest
}

func (t *Site) newline() string {
	if first, _, _ := strings.Cut(t.Span.File.Text(), "\n"); strings.HasSuffix(first, "\r") {
		return "\r\n"
	}
	return "\n"
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
