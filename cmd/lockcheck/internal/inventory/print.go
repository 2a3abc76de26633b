package inventory

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/lockcheck/lockcheck/reporters"
)

// Table writes one line for each pin. display turns a path of the repository into the one shown.
func Table(w io.Writer, pins []Pin, display func(string) string) error {
	out := bufio.NewWriter(w)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, pin := range pins {
		fmt.Fprintf(table, "%s:%d\t%s\t%s\t%s\t%s\n",
			display(pin.Path), pin.Line, pin.Kind, reporters.Plain(pin.Name), cmp.Or(reporters.Plain(pin.Version), "-"), pin.Grade)
	}
	return cmp.Or(table.Flush(), out.Flush())
}

// Text writes changes for a terminal.
func Text(w io.Writer, changes []Change, display func(string) string) error {
	out := bufio.NewWriter(w)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, file := range byFile(changes) {
		fmt.Fprintln(table, display(file[0].Path))
		for _, c := range file {
			detail := strings.Join(slices.DeleteFunc([]string{c.side(c.Before), c.side(c.After)}, func(s string) bool { return s == "" }), " → ")
			fmt.Fprintf(table, "  %s\t%s\t%s\n", c.Verb.words(), reporters.Plain(c.Name), reporters.Plain(detail))
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintln(table, tally(changes))
	return cmp.Or(table.Flush(), out.Flush())
}

// Markdown writes changes for a comment on a pull request.
func Markdown(w io.Writer, changes []Change) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "**Pins:** %s\n", tally(changes))
	for _, file := range byFile(changes) {
		fmt.Fprintf(out, "\n### %s\n\n| Change | Name | Before | After |\n|---|---|---|---|\n", code(file[0].Path))
		for _, c := range file {
			verb := c.Verb.words()
			if slices.Index(verbs, c.Verb) < slices.Index(verbs, Added) {
				verb = "**" + verb + "**"
			}
			fmt.Fprintf(out, "| %s | %s | %s | %s |\n", verb, code(c.Name), code(c.side(c.Before)), code(c.side(c.After)))
		}
	}
	return out.Flush()
}

// A code span ends at a backtick, and a table's cell at a bar, even inside one.
var codeEscaper = strings.NewReplacer("`", `\x60`, "|", `\x7c`)

// code keeps text from the repository from forming Markdown.
func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + codeEscaper.Replace(reporters.Plain(text)) + "`"
}

func (v Verb) words() string { return strings.ReplaceAll(string(v), "-", " ") }

// side describes the pin before or after a change, with what tells it from the other.
func (c Change) side(pin *Pin) string {
	if pin == nil {
		return ""
	}
	words := []string{pin.Version, pin.Build}
	switch {
	case c.Verb == Moved:
		words = append(words, "from", pin.origin())
	case c.Verb == Rehashed && pin == c.Before:
		words = append(words, ownHashes(c.Before, c.After))
	case c.Verb == Rehashed:
		words = append(words, ownHashes(c.After, c.Before))
	case pin.commit() != "" && (c.Verb == Changed || pin.Version == ""):
		words = append(words, short(pin.commit()))
	}
	if !pin.fixed() {
		words = append(words, "(pin: "+pin.Grade+")")
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// ownHashes describes the hashes that one pin has and the other lacks.
func ownHashes(pin, other *Pin) string {
	own := pin.hashesBeyond(other)
	switch len(own) {
	case 0:
		return fmt.Sprintf("(%d kept)", len(pin.Hashes))
	case 1:
		return short(own[0])
	}
	return fmt.Sprintf("%s and %d more", short(own[0]), len(own)-1)
}

func short(hash string) string {
	const shown = 12
	if end := strings.IndexByte(hash, ':') + 1 + shown; end < len(hash) {
		return hash[:end] + "…"
	}
	return hash
}

func byFile(changes []Change) (files [][]Change) {
	for i, c := range changes {
		if i == 0 || c.Path != changes[i-1].Path {
			files = append(files, nil)
		}
		files[len(files)-1] = append(files[len(files)-1], c)
	}
	return files
}

func tally(changes []Change) string {
	counts := map[Verb]int{}
	for _, c := range changes {
		counts[c.Verb]++
	}
	var parts []string
	for _, verb := range verbs {
		if counts[verb] > 0 {
			parts = append(parts, fmt.Sprint(counts[verb], " ", verb.words()))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no pin changed")
}
