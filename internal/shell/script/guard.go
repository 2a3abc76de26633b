package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// This file puts a check into a site, so that the script ends if it fails and goes on as before if not.

// Then returns the edit that follows the command with a check. cleanup, unless it is "", runs if that fails.
// Both are the file's text, as from [Site.Shell].
func (t *Site) Then(check, cleanup string) (engine.Edit, bool) {
	edit := t.join([]string{t.Span.Text(), t.guarded(check, cleanup)})
	return edit, t.Alone() && !t.unfit && !t.mixesErrors()
}

// Split returns the edit that saves the command's output in a temporary file, checks that, and only
// then hands it to what read it before. check is given the file's text for the name, without quotes.
func (t *Site) Split(check func(file string) string) (engine.Edit, bool) {
	all := stages(t.inner)
	if all[0] != t.own || t.Alone() || t.mixesErrors() || len(all) > 1 && slices.ContainsFunc(all[1].Redirs, reads) {
		return engine.Edit{}, false
	}
	name := t.freeName()
	file := t.Shell(`"$` + name + `"`)
	var use string
	if len(all) > 1 {
		start, end := t.script.stageExtent(all[1])
		_, last := t.script.stageExtent(all[len(all)-1])
		use = t.text(start, end) + " < " + file + t.Span.File.Text()[t.script.Span(start, end).End:t.script.Span(start, last).End]
	}
	if t.substitution != nil {
		use = t.substituted(use, file)
	}
	return t.throughFile(name, t.text(t.script.stageExtent(t.own)), use, check)
}

// Feed is like [Site.Split] for a command that is given an address, and takes - for its standard input. fetcher prints what that serves.
func (t *Site) Feed(fetcher string, address model.Word, check func(file string) string) (engine.Edit, bool) {
	written, text := t.Word(address), t.Span.File.Text()
	if written == "" || !t.Alone() || slices.ContainsFunc(t.own.Redirs, reads) {
		return engine.Edit{}, false
	}
	name := t.freeName()
	use := text[t.Span.Start:address.Span.Start] + "-" + text[address.Span.End:t.Span.End] + " < " + t.Shell(`"$`+name+`"`)
	return t.throughFile(name, t.Shell(fetcher)+" "+written, use, check)
}

// throughFile returns the edit that saves what one command prints in the file that a variable names, checks that, and runs another.
func (t *Site) throughFile(name, fetch, use string, check func(file string) string) (engine.Edit, bool) {
	file := t.Shell(`"$` + name + `"`)
	steps := []string{t.Shell(name + "=$(mktemp)"), fetch + " > " + file, t.guarded(check(t.Shell("$"+name)), ""), use, "rm " + file}
	if !t.chained() && !t.strict { // the status of the whole stays that of the use
		steps = append(steps[:3], use+" && "+steps[4])
	}
	return t.join(steps), !t.unfit && name != ""
}

// substituted returns the site with another command, or else a file's content, in its substitution.
func (t *Site) substituted(command, file string) string {
	start, end := t.script.extent(t.substitution)
	if _, isFile := t.substitution.(*syntax.ProcSubst); isFile && command == "" {
		command = file
	} else {
		all := stages(t.inner)
		start, _ = t.script.stageExtent(t.own)
		_, end = t.script.stageExtent(all[len(all)-1])
		if command == "" {
			command = "cat " + file
		}
	}
	t.text(start, end)
	at, text := t.script.Span(start, end), t.Span.File.Text()
	return text[t.Span.Start:at.Start] + command + text[at.End:t.Span.End]
}

func reads(r *syntax.Redirect) bool { return r.Op == syntax.RdrIn || r.Op == syntax.WordHdoc }

// mixesErrors reports whether the command's error messages may go to the same place as its output.
func (t *Site) mixesErrors() bool {
	start, end := t.script.extent(t.inner)
	_, own := t.script.stageExtent(t.own)
	redirected := slices.ContainsFunc(t.own.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.RdrAll })
	return !t.Alone() && (redirected || strings.Contains(t.script.Text()[start:own], "2>&1") || strings.Contains(t.script.Text()[start:end], "|&"))
}

// freeName returns a name for a variable that the file does not have, or "". One that an earlier split made is free again.
func (t *Site) freeName() string {
	text := t.Span.File.Text()
	for _, name := range []string{"download", "payload", "fetched_file"} {
		set := strings.Count(text, name+"=") - strings.Count(text, name+"=$(mktemp)") - strings.Count(text, name+"=$$(mktemp)")
		read := strings.Count(text, "$"+name) + strings.Count(text, "${"+name)
		if set == 0 && (read == 0 || read == 4*strings.Count(text, name+"=")) {
			return name
		}
	}
	return ""
}

// list returns the path to the whole list, joined by && and ||, that the site is in. That may be the site alone.
func (t *Site) list() []syntax.Node {
	path := t.path
	for {
		if _, ok := parent(path).(*syntax.BinaryCmd); !ok {
			return path
		}
		path = path[:len(path)-2]
	}
}

func (t *Site) inList() bool { return len(t.list()) < len(t.path) }

// ends reports whether the status of the site's list is that of the whole shell.
// The entries of a CI job's list of commands may share a shell, which then looks only at the last command of each.
func (t *Site) ends() bool {
	list, all := t.list(), t.script.Stmts
	return len(list) == 1 && list[0] == all[len(all)-1] && (t.script.container != YAML || t.hasKey())
}

// tested reports whether a condition, or a look at $?, goes by the status of the site.
func (t *Site) tested() bool {
	list := t.list()
	stmt := list[len(list)-1].(*syntax.Stmt)
	switch clause := parent(list).(type) {
	case *syntax.IfClause:
		if slices.Contains(clause.Cond, stmt) {
			return true
		}
	case *syntax.WhileClause:
		if slices.Contains(clause.Cond, stmt) {
			return true
		}
	}
	next, _, _ := strings.Cut(strings.TrimLeft(t.script.Text()[t.end:], blanks+`;\`), "\n")
	return !t.strict && strings.Contains(next, "$?")
}

// chained reports whether the site's steps are joined by &&, and are not statements of their own.
// `set -e` looks only at the last step of a chain, so where it is needed there is none.
func (t *Site) chained() bool {
	if t.inList() || t.tested() {
		return !t.strict || t.ends()
	}
	return t.ends() && !t.script.hasLines()
}

// stops reports whether a failing step ends the shell with no help.
func (t *Site) stops() bool {
	if !t.chained() {
		// A function may have callers that test it, and a script with no first line is only taken to be strict.
		text := t.script.Text()
		return t.strict && !t.inFunction() && (t.script.container != Plain || strings.HasPrefix(text, "#!") || strings.Contains(text, "set -"))
	}
	for path := t.path; len(path) > len(t.list()); path = path[:len(path)-2] {
		if link := parent(path).(*syntax.BinaryCmd); link.Op == syntax.OrStmt && link.X == path[len(path)-1] {
			return false
		}
	}
	return t.ends()
}

// Heeded reports whether a check after the command is reached only if that succeeds.
func (t *Site) Heeded() bool { return t.chained() || t.stops() }

func (t *Site) inFunction() bool {
	return slices.ContainsFunc(t.path, func(node syntax.Node) bool { _, ok := node.(*syntax.FuncDecl); return ok })
}

// guarded returns a step that makes a check, and ends the shell if that fails.
func (t *Site) guarded(check, cleanup string) string {
	if t.inFunction() && strings.HasPrefix(check, "echo") { // a caller may take its output for a value
		check += " >&2"
	}
	switch {
	case cleanup != "":
		check += " || { " + cleanup + "; exit 1; }"
	case t.stops() && (!t.chained() || !t.inList() || !strings.HasPrefix(check, "test")): // or it would read as a condition for the rest
		return check
	default:
		check += " || exit 1"
	}
	if t.chained() && (t.inList() || t.tested() || cleanup != "") { // or a failure of the command itself would lead there
		return "{ " + check + "; }"
	}
	return check
}
