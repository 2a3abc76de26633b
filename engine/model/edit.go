package model

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
)

// An Editor knows how the text around a command is quoted. Readers provide it, and rules call the methods of [Command].
type Editor interface {
	Edit(w Word, value string) (engine.Edit, bool)
	Insert(after Word, values []string) (engine.Edit, bool)
	Pipeline(program Word) []string
	Replace(program Word, commands []string) (engine.Edit, bool)
}

// Edit returns the edit that gives the program, or an argument, another value. It adds the quotes that
// the shell and the file need. A word's span is only a place to point at: it may be that of a variable.
// So Edit returns false unless the word is written there as it is, and the file can hold the value.
func (c *Command) Edit(w Word, value string) (engine.Edit, bool) {
	if !c.canEdit(w) {
		return engine.Edit{}, false
	}
	return c.Editor.Edit(w, value)
}

// Insert is like [Command.Edit], but adds arguments after a word.
func (c *Command) Insert(after Word, values ...string) (engine.Edit, bool) {
	if !c.canEdit(after) || len(values) == 0 {
		return engine.Edit{}, false
	}
	return c.Editor.Insert(after, values)
}

// Pipeline returns the shell text of each command of the pipeline that this one is in, or else only its
// own, with any assignments, wrappers and redirections. It is nil if [Command.Replace] cannot replace them.
func (c *Command) Pipeline() []string {
	if c.Editor == nil {
		return nil
	}
	return c.Editor.Pipeline(c.Program)
}

// Replace returns the edit that puts commands, joined by &&, in the place of all of [Command.Pipeline].
// Each is the shell text of one command or pipeline, on one line. If any but the last fails, the rest
// are left out, but `set -e` does not stop the script.
func (c *Command) Replace(commands ...string) (engine.Edit, bool) {
	if c.Editor == nil || len(commands) == 0 {
		return engine.Edit{}, false
	}
	return c.Editor.Replace(c.Program, commands)
}

func (c *Command) canEdit(w Word) bool {
	same := func(own Word) bool { return own.Text == w.Text }
	return c.Editor != nil && w.Span.File != nil && (same(c.Program) || slices.ContainsFunc(c.Args, same))
}
