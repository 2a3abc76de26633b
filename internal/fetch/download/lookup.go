package download

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// This file finds the downloads that a command is given.

// matches yields the downloads that an argument names, by their path or by a pattern, each with that path.
func (t *tracker) matches(c *model.Command, name string) iter.Seq2[*payload, string] {
	return func(yield func(*payload, string) bool) {
		if name == "" || name[0] == '-' {
			return
		}
		abs := c.Abs(name)
		if p := t.files[abs]; p != nil {
			yield(p, abs)
			return
		}
		if p := t.among(c, name); p != nil {
			yield(p, abs)
			return
		}
		if !strings.ContainsAny(name, "*?[") {
			return
		}
		pattern := strings.ReplaceAll(abs, "[!", "[^")
		for _, p := range t.latest() {
			i := slices.IndexFunc(p.paths, func(at string) bool {
				matched, _ := path.Match(pattern, at) // a bad pattern matches nothing
				return matched && t.files[at] == p
			})
			if i >= 0 && !yield(p, p.paths[i]) {
				return
			}
		}
	}
}

// among returns the download of several files to which a name may belong, or nil.
func (t *tracker) among(c *model.Command, name string) *payload {
	if !strings.ContainsAny(strings.Trim(name, "./"), "./") && !strings.HasPrefix(name, "./") || strings.ContainsAny(name, " :") {
		return nil // no file's name, by the look of it
	}
	for _, p := range slices.Backward(t.latest()) {
		if !p.several {
			continue
		}
		dir, pattern := path.Split(p.path)
		rest, inside := strings.CutPrefix(c.Abs(name), dir)
		if matched, _ := path.Match(pattern, path.Base(rest)); inside && matched { // a bad pattern matches nothing
			if _, presence := c.Locate(t.snapshot, name); presence != model.Present {
				return p
			}
		}
	}
	return nil
}

// file returns the first download that an argument names, or nil.
func (t *tracker) file(c *model.Command, name string) *payload {
	for p := range t.matches(c, name) {
		return p
	}
	return nil
}

func (t *tracker) latest() []*payload { return t.payloads[max(len(t.payloads)-maxOpen, 0):] }

// stream returns the download that one of some commands writes to its output.
func (t *tracker) stream(commands []*model.Command) *payload {
	for _, c := range commands {
		if p := t.streams[c]; p != nil {
			return p
		}
	}
	return nil
}

// input returns the download that a command reads on its standard input.
func (t *tracker) input(c *model.Command) *payload {
	if p := t.stream(c.Pipe); p != nil {
		return p
	}
	if c.Input.Opaque() {
		return t.stream(c.Input.From)
	}
	return t.file(c, c.InputFile.Value)
}

// content returns the download that a word is, as "$(curl …)" is, or that it names.
func (t *tracker) content(c *model.Command, word model.Word) *payload {
	if p := t.stream(word.From); p != nil && word.Opaque() {
		return p
	}
	return t.file(c, word.Value)
}

// given returns the downloads that a command reads or names.
func (t *tracker) given(c *model.Command) []*payload {
	var all []*payload
	if p := t.input(c); p != nil {
		all = append(all, p)
	}
	for _, arg := range c.Args {
		if p := t.stream(arg.From); p != nil && strings.HasPrefix(arg.Span.Text(), "<(") {
			all = append(all, p)
		}
		if _, value, attached := strings.Cut(arg.Value, "="); attached {
			arg.Value = value
		}
		for p := range t.matches(c, arg.Value) {
			if !p.repository {
				all = append(all, p)
			}
		}
	}
	return all
}

// code is like [tracker.input], for a program to which a part of a download is as bad as the whole.
func (t *tracker) code(c *model.Command) *payload {
	for _, earlier := range c.Pipe {
		if p := t.excerpts[earlier]; p != nil {
			return p
		}
	}
	return t.input(c)
}
