// Package makefile reads Makefiles and expands their recipes, without running anything.
package makefile

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A File is a Makefile as a list of logical lines, with nothing expanded.
type File struct {
	File  *engine.File
	lines []line
	// shared has the runs of lines that those who include the file share.
	shared func() []*definitions
}

// A line is a line with its continuations, or a whole define.
type line struct {
	span engine.Span
	// text has no comment and no line breaks. A recipe is read from its span instead.
	text     string
	indented bool
	// prefix is the .RECIPEPREFIX that marks it, if that is no tab. The span starts after it.
	prefix string
	// evaluated says that $(eval) made the text, so the span is only where it comes from.
	evaluated bool
	// body is that of a define.
	body     string
	bodySpan engine.Span
}

// Parser reads a Makefile. Any text is one: what make would refuse is passed over.
var Parser = &engine.Parser[*File]{Limit: 16 << 20, Parse: parse}

// defaults are the files that make looks for, in order.
const defaults argv.Set = "GNUmakefile makefile Makefile"

// named reports whether a path is that of a Makefile or of a part of one.
func named(name string) bool {
	if strings.HasSuffix(name, ".mk") {
		return true
	}
	return strings.Contains(name, "akefile") && (defaults.Has(path.Base(name)) || path.Base(name) == "Makefile.common")
}

func parse(r *engine.Reading) (*File, error) {
	if err := cmp.Or(format.Damage(r), format.LoneCR(r)); err != nil {
		return nil, err
	}
	script.Ignores(r)
	f := &File{File: r.File}
	f.shared = sync.OnceValue(f.share)
	start, offset, defines, bodyStart := 0, 0, 0, 0
	prefix := "\t"
	for physical := range strings.Lines(r.Text) {
		content := strings.TrimRight(physical, "\r\n")
		end := offset + len(content)
		offset += len(physical)
		if backslashes := len(content) - len(strings.TrimRight(content, `\`)); backslashes%2 == 1 && offset < len(r.Text) {
			continue
		}
		raw := r.Text[start:end]
		l := line{span: r.File.Span(start, end), text: joined(raw), indented: strings.HasPrefix(raw, prefix)}
		if l.indented && prefix != "\t" {
			l.prefix, l.span.Start = prefix, start+len(prefix)
		}
		keyword, _ := directive(l.text)
		switch {
		case keyword == "define" && !l.indented:
			if defines++; defines == 1 {
				f.lines, bodyStart = append(f.lines, l), offset
			}
		case keyword == "endef" && defines > 0:
			if defines--; defines == 0 {
				f.lines[len(f.lines)-1].bodySpan = r.File.Span(bodyStart, start)
				f.lines[len(f.lines)-1].body = strings.TrimSuffix(strings.ReplaceAll(r.Text[bodyStart:start], "\r\n", "\n"), "\n")
			}
		case defines == 0 && l.text != "":
			f.lines = append(f.lines, l)
			r.Literal(start+recipeStart(raw, prefix), end) // the shell finds the comments of a recipe
			prefix = cmp.Or(recipePrefix(l.text), prefix)
		}
		start = offset
	}
	return f, nil
}

// recipePrefix returns the character that a line makes the mark of a recipe, or "" if it is no such line.
func recipePrefix(text string) string {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(text, "override "), ".RECIPEPREFIX")
	if !ok {
		return ""
	}
	operator, value, _ := strings.Cut(rest, "=")
	if value = strings.TrimSpace(value); strings.HasPrefix(value, "$") || value == "" && strings.Contains(operator, "+") {
		return " " // these are the ways to write a space
	}
	return (value + "\t")[:1]
}

// recipeStart returns where the part of a line starts that is for a shell, or else its length.
func recipeStart(raw, prefix string) int {
	if strings.HasPrefix(raw, prefix) {
		return 0
	}
	if i := outside(raw, ";=#"); i >= 0 && raw[i] == ';' {
		return i
	}
	return len(raw)
}

// joined returns a logical line as make reads it outside recipes.
func joined(raw string) string {
	if strings.Contains(raw, "\n") {
		var parts []string
		for physical := range strings.Lines(raw) {
			parts = append(parts, strings.TrimSpace(strings.TrimSuffix(strings.TrimRight(physical, "\r\n"), `\`)))
		}
		raw = strings.Join(parts, " ")
	}
	if i := outside(raw, "#"); i >= 0 {
		raw = raw[:i]
	}
	return strings.TrimSpace(strings.ReplaceAll(raw, `\#`, "#"))
}

// directive returns the first word of a line, modifiers aside, and the rest.
func directive(text string) (keyword, rest string) {
	for {
		end := strings.IndexAny(text, " \t(")
		if end < 0 {
			return text, ""
		}
		keyword, rest = text[:end], strings.TrimSpace(text[end:])
		if keyword != "export" && keyword != "override" && keyword != "private" {
			return keyword, rest
		}
		text = rest
	}
}

// outside returns the index of the first of chars that is neither escaped nor in a reference, or -1.
func outside(text, chars string) int {
	for i := 0; i < len(text); i++ {
		switch {
		case text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z': // as most are
		case text[i] == '\\' && strings.HasPrefix(text[i+1:], "#"):
			i++
		case text[i] == '$':
			i = referenceEnd(text, i) - 1
		case strings.IndexByte(chars, text[i]) >= 0:
			return i
		}
	}
	return -1
}

// referenceEnd returns the end of the reference whose dollar sign is at start.
func referenceEnd(text string, start int) int {
	if start+1 == len(text) || text[start+1] != '(' && text[start+1] != '{' {
		return min(start+2, len(text))
	}
	open, shut := text[start+1], byte(')')
	if open == '{' {
		shut = '}'
	}
	for i, depth := start+1, 0; i < len(text); i++ {
		switch text[i] {
		case open:
			depth++
		case shut:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
