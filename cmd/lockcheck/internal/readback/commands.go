package readback

import (
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// Commands returns a problem unless every job runs the same commands as before, but for what
// [model.Command.Edit], Insert and Replace were asked to change.
func (t *Trial) Commands() error {
	before, after := inputs.Commands.Get(t.Before), inputs.Commands.Get(t.After)
	if len(before) != len(after) {
		return broken(t.Rewrites[0].Old.Whole())
	}
	for i, job := range before {
		if err := t.edits.compare(job, after[i]); err != nil {
			return err
		}
	}
	return nil
}

func broken(at engine.Span) error {
	return engine.Problemf(at, "the edit would change more than it is meant to")
}

func (all edits) compare(before, after *model.Job) error {
	if len(before.Unparsed) != len(after.Unparsed) {
		return broken(before.Name.Span)
	}
	old, rest := before.Commands, after.Commands
	for len(old) > 0 {
		c := old[0]
		if e, ok := all.replacing(c); ok {
			kept := skip(rest, c.Span.File.Path, e.newStart, e.newStart+len(e.NewText))
			if len(kept) == len(rest) {
				return broken(c.Span)
			}
			old, rest = skip(old[1:], c.Span.File.Path, e.Span.Start, e.Span.End), kept
			continue
		}
		if len(rest) == 0 || !sameSetting(c, rest[0]) || !all.sameWords(c, rest[0]) {
			return broken(c.Span)
		}
		old, rest = old[1:], rest[1:]
	}
	if len(rest) > 0 {
		return broken(before.Name.Span)
	}
	return nil
}

// replacing returns the edit that replaces the whole pipeline of a command, or one that has it in a $(…).
func (all edits) replacing(c *model.Command) (edit, bool) {
	e := all.last(c.Span.File, c.Span.Start)
	if e.Span.File == nil || e.Span.End < c.Span.End {
		return e, false
	}
	if site := script.SiteOf(c, nil); site != nil && e.Span == site.Span && strings.Contains(e.NewText, c.Program.Span.Text()) {
		return e, true // the edit of a site keeps its programs
	}
	whole, ok := c.Replace("true")
	return e, ok && e.Span.Start <= whole.Span.Start && whole.Span.End <= e.Span.End
}

// skip drops the first commands as long as they, or their callers, start in a range of a file.
func skip(commands []*model.Command, path string, start, end int) []*model.Command {
	for i, c := range commands {
		for c != nil && (c.Span.File == nil || c.Span.File.Path != path || c.Span.Start < start || c.Span.Start >= end) {
			c = c.Caller
		}
		if c == nil {
			return commands[i:]
		}
	}
	return nil
}

func sameValue(a, b model.Word) bool { return a.Value == b.Value }

func sameSetting(a, b *model.Command) bool {
	return a.Dir == b.Dir && a.Conditional == b.Conditional && a.Tested == b.Tested && (a.Mask == nil) == (b.Mask == nil) &&
		len(a.Pipe) == len(b.Pipe) && maps.EqualFunc(a.Env, b.Env, sameValue) &&
		sameValue(a.InputFile, b.InputFile) && sameValue(a.OutputFile, b.OutputFile)
}

// sameWords reports whether the words differ only as intended. A word that is read back is the
// intended one if asking for it gives the very edit that was made.
func (all edits) sameWords(before, after *model.Command) bool {
	if !sameValue(before.Input, after.Input) && !all.inScript(before, before.Input) {
		return false
	}
	values := []string{after.Program.Value}
	for _, arg := range after.Args {
		values = append(values, arg.Value)
	}
	for _, w := range slices.Concat([]model.Word{before.Program}, before.Args) {
		if len(values) == 0 {
			return false
		}
		n, ok := all.becomes(before, w, values)
		if !ok && !all.inScript(before, w) {
			return false
		}
		values = values[n:]
	}
	return len(values) == 0
}

// becomes returns how many of the first values stand for a word and what is inserted after it, and whether they are the intended ones.
func (all edits) becomes(c *model.Command, w model.Word, values []string) (int, bool) {
	if c.Editor == nil && w.Span == c.Span && !model.IsCommit(w.Value) && model.IsCommit(values[0]) {
		return 1, true // the command stands for a setting, such as a checkout, which has been given its commit
	}
	replaced := w.Span.File != nil && all.last(w.Span.File, w.Span.Start).Span == w.Span
	if (replaced || values[0] != w.Value) && !all.made(c.Edit(w, values[0])) {
		return 1, false
	}
	if next := all.last(w.Span.File, w.Span.End).Span; next.File == nil || next.Start != w.Span.End || next.End != next.Start {
		return 1, true
	}
	for n := 2; n <= len(values); n++ {
		if all.made(c.Insert(w, values[1:n]...)) {
			return n, true
		}
	}
	return 1, false
}

func (all edits) made(e engine.Edit, ok bool) bool {
	return ok && all.last(e.Span.File, e.Span.Start).Edit == e
}

// inScript reports whether a word holds an edited command that c starts, as after `sh -c`. That one is compared in its turn.
func (all edits) inScript(c *model.Command, w model.Word) bool {
	e := all.last(w.Span.File, w.Span.End)
	return e.Span.File != nil && e.Span.Start >= w.Span.Start && slices.ContainsFunc(c.Job.Commands, func(inner *model.Command) bool {
		return inner.Caller == c && inner.Span.File == w.Span.File && w.Span.Start <= inner.Span.Start && inner.Span.End <= w.Span.End
	})
}
