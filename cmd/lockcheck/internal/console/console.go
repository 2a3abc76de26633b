// Package console has what the commands share when they print for a person.
package console

import (
	"fmt"
	"io"
	"os"

	"github.com/fatih/color"
	"github.com/mattn/go-isatty"

	"github.com/lockcheck/lockcheck/reporters"
)

// Printer returns a function that prints one line, in which text from a repository is safe.
func Printer(w io.Writer) func(format string, args ...any) {
	return func(format string, args ...any) { fmt.Fprintln(w, reporters.Plain(fmt.Sprintf(format, args...))) }
}

// Paint colours a text if it is asked to, whatever standard output is.
func Paint(colored bool, text string, attributes ...color.Attribute) string {
	if !colored {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

// IsTerminal reports whether w is a terminal of any kind.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}

// TakesEscapes reports whether w is a terminal that acts on escape sequences.
func TakesEscapes(w io.Writer) bool { return IsTerminal(w) && os.Getenv("TERM") != "dumb" }

// StatusLine returns a function that shows each step in place of the one before, and clears the
// line when given "". It shows nothing where that cannot be done.
func StatusLine(w io.Writer) func(step string) {
	if !TakesEscapes(w) {
		return func(string) {}
	}
	return func(step string) { fmt.Fprint(w, "\r\x1b[K", reporters.Plain(step)) }
}
