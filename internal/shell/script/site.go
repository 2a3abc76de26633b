package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Strict is the [model.Editor] of a command at whose failure `set -e` ends the shell.
type Strict struct{ *Script }

// A Site is the pipeline in which a command stands. Its edits move the file's own text about, so unlike
// those of a [model.Editor] they keep the variables of make and of CI systems. Each replaces all of Span.
type Site struct {
	Span engine.Span

	script *Script
	// path leads to the pipeline, and start and end are its range in the shell's text.
	path       []syntax.Node
	start, end int
	// own is the command's statement, and inner the whole pipeline that this is in.
	own, inner *syntax.Stmt
	// substitution is the $(…) or <(…) that holds inner, or nil. The site is then the pipeline that has that.
	substitution syntax.Node
	strict       bool
	// unfit says that some text could not be found in the file, or not be written to it.
	unfit bool
}

// SiteOf returns the site of a command, or nil if it cannot be rewritten. later are the commands that follow it in its job.
func SiteOf(c *model.Command, later []*model.Command) *Site {
	s, _ := c.Editor.(*Script)
	if strict, ok := c.Editor.(Strict); ok {
		s = strict.Script
	}
	if s == nil {
		return nil
	}
	word := s.pathTo(c.Program.Span)
	t := &Site{script: s}
	if t.path, t.start, t.end = s.around(word); t.path == nil {
		return nil
	}
	t.own, t.inner = word[len(word)-3].(*syntax.Stmt), t.statement()
	if slices.ContainsFunc(t.path, isSubstitution) && !t.widen() {
		return nil
	}
	var ok bool
	if t.Span, ok = s.place(t.start, t.end); !ok || s.besideEmpty(t.start, t.end) {
		return nil
	}
	for _, next := range later {
		if !t.Holds(next) {
			break
		}
		c = next
	}
	_, t.strict = c.Editor.(Strict)
	return t
}

// Holds reports whether a command is written within the site.
func (t *Site) Holds(c *model.Command) bool {
	return c.Span.File == t.Span.File && t.Span.Start <= c.Span.Start && c.Span.End <= t.Span.End
}

// Alone reports whether the command has the site to itself.
func (t *Site) Alone() bool { return t.own == t.statement() }

// InRecipe reports whether the site is in a Makefile.
func (t *Site) InRecipe() bool { return t.script.container == Recipe }

func (t *Site) statement() *syntax.Stmt { return t.path[len(t.path)-1].(*syntax.Stmt) }

func isSubstitution(node syntax.Node) bool {
	switch node.(type) {
	case *syntax.CmdSubst, *syntax.ProcSubst:
		return true
	}
	return false
}

// widen moves the site out of a substitution that holds nothing else, and reports whether it could.
func (t *Site) widen() bool {
	switch holder := parent(t.path).(type) {
	case *syntax.CmdSubst:
		if len(holder.Stmts) == 1 && !holder.Backquotes {
			t.substitution = holder
		}
	case *syntax.ProcSubst:
		if len(holder.Stmts) == 1 && holder.Op == syntax.CmdIn {
			t.substitution = holder
		}
	}
	outer := t.path[:len(t.path)-1]
	for t.substitution != nil && len(outer) > 2 {
		outer = outer[:len(outer)-1]
		switch parent(outer).(type) {
		case *syntax.CallExpr, *syntax.Stmt: // outer ends with an argument, an assignment or a redirection
			if _, redirected := outer[len(outer)-1].(*syntax.Redirect); redirected {
				outer = append(slices.Clip(outer), nil)
			}
			t.path, t.start, t.end = t.script.around(outer)
			return t.path != nil && !slices.ContainsFunc(t.path, isSubstitution)
		case *syntax.DeclClause, *syntax.ParamExp, *syntax.UnaryTest, *syntax.BinaryTest, *syntax.CaseClause, *syntax.WordIter:
			return false
		}
	}
	return false
}

// place returns where a range of the text is written, unless it starts or ends within the value of a variable.
func (s *Source) place(start, end int) (engine.Span, bool) {
	if s.container == Argument || s.guessed || s.quote() != 0 && s.value.Span.Text() != s.value.Value {
		return s.written(start, end)
	}
	first, last := s.pieceAt(start), s.pieceAt(end-1)
	return s.Span(start, end), s.container != 0 && (s.pieces[first].verbatim || s.pieces[first].offset == start) &&
		(s.pieces[last].verbatim || s.pieceEnd(last) == end)
}

func (s *Source) pieceEnd(i int) int {
	if i+1 < len(s.pieces) {
		return s.pieces[i+1].offset
	}
	return len(s.Text())
}

// besideEmpty reports whether an empty variable stands next to a range. With a value, it would be part of the command there.
func (s *Source) besideEmpty(start, end int) bool {
	from, to := len(strings.TrimRight(s.Text()[:start], " \t")), len(s.Text())-len(strings.TrimLeft(s.Text()[end:], " \t"))
	for i := s.pieceAt(from - 1); i < len(s.pieces) && s.pieces[i].offset <= to; i++ {
		if p := s.pieces[i]; !p.verbatim && p.span.End > p.span.Start && s.pieceEnd(i) == p.offset && (p.offset < start || p.offset >= end) {
			return true
		}
	}
	// make takes what stands before the first word off a line.
	at := s.Span(start, end)
	before := strings.TrimRight(at.File.Text()[:at.Start], " ")
	return s.container == Recipe && start == 0 && len(before) < at.Start && strings.HasSuffix(before, ")")
}

// text returns what the file has for a range of the shell's text.
func (t *Site) text(start, end int) string {
	if start == end {
		return ""
	}
	at, ok := t.script.place(start, end)
	t.unfit = t.unfit || !ok
	return at.Text()
}

// Shell returns what to write in the file so that the shell is given text.
func (t *Site) Shell(text string) string {
	escaped, ok := t.script.escape(text)
	t.unfit = t.unfit || !ok
	return escaped
}

// Word returns the file's text for an argument of the command or the target of its >, or "" if that is not a word of its own there.
func (t *Site) Word(w model.Word) string {
	words := slices.Clip(t.own.Cmd.(*syntax.CallExpr).Args)
	for _, r := range t.own.Redirs {
		if r.Op == syntax.RdrOut {
			words = append(words, r.Word)
		}
	}
	for _, word := range words {
		if at, ok := t.script.place(t.script.extent(word)); ok && at == w.Span {
			return at.Text()
		}
	}
	return ""
}

// UpTo returns the file's text from the start of the command, with its assignments and wrappers, to the end of one of its words.
func (t *Site) UpTo(w model.Word) string {
	t.unfit = t.unfit || t.Word(w) == "" || !t.Alone()
	return t.Span.File.Text()[t.Span.Start:w.Span.End]
}

// Swap returns the edit that puts text, which needs no quoting, in the place of a part of the site. It adds a comment where one can stand.
func (t *Site) Swap(part engine.Span, text, comment string) engine.Edit {
	file := t.Span.File.Text()
	text = file[t.Span.Start:part.Start] + text + file[part.End:t.Span.End]
	endsLine := strings.TrimSpace(t.restOfLine()) == "" && (t.breaksLines() || t.isWholeScalar())
	if endsLine && comment != "" && strings.Trim(comment, bare) == "" {
		text += " # " + comment
	}
	return engine.Edit{Span: t.Span, NewText: text}
}
