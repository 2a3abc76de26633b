// Package meson reads the wrap files by which Meson fetches subprojects.
package meson

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
)

// Format describes wrap files.
var Format = &buildfile.Format{Name: "Meson", Claims: named, Usage: read}

func named(name string) bool { return strings.HasSuffix(name, ".wrap") }

func read(s *engine.Snapshot) (u usage.Usage) {
	for _, w := range format.ParseEach(s, parser, s.FindBuilt(named)) {
		declared.Add(&u, w.declarations()...)
	}
	return u
}

// A wrap is the first section of a file. The others say what it provides.
type wrap struct {
	kind   model.Text
	values map[string]model.Text
}

var parser = &engine.Parser[*wrap]{Limit: 1 << 20, Parse: parse}

func parse(r *engine.Reading) (*wrap, error) {
	if !strings.Contains(r.Text, "[wrap-") && !strings.HasSuffix(r.File.Dir(), "subprojects") {
		return nil, engine.ErrOtherFormat
	}
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	r.Comments("#")
	w := &wrap{values: map[string]model.Text{}}
	keyIndent := -1 // a line that is indented further than the key before it continues that value
	for written := range format.Lines(r.File) {
		line := written.Trim()
		indent := line.Span.Start - written.Span.Start
		switch separator := strings.IndexAny(line.Value, "=:"); {
		case line.Value == "", line.Value[0] == '#', line.Value[0] == ';', keyIndent >= 0 && indent > keyIndent:
		case line.Value[0] == '[' && w.kind.Value != "":
			return w, w.check(r)
		case line.Value[0] == '[' && strings.Contains(line.Value, "]"):
			w.kind = line.Slice(1, strings.IndexByte(line.Value, ']'))
		case separator <= 0 || w.kind.Value == "":
			return nil, format.UnlessTemplate(r, engine.Problemf(line.Span, "expected a section such as [wrap-file], and then KEY = VALUE"))
		default:
			key := strings.ToLower(strings.TrimSpace(line.Value[:separator]))
			if _, repeated := w.values[key]; repeated {
				return nil, engine.Problemf(line.Span, "the key %s is repeated", key)
			}
			w.values[key], keyIndent = line.Slice(separator+1, len(line.Value)).Trim(), indent
		}
	}
	return w, w.check(r)
}

func (w *wrap) check(r *engine.Reading) error {
	switch w.kind.Value {
	case "wrap-file", "wrap-redirect":
	case "wrap-git", "wrap-hg", "wrap-svn":
		if w.values["url"].Value == "" {
			return engine.Problemf(w.kind.Span, "the wrap has no url")
		}
	default:
		return engine.Problemf(w.kind.Span.Or(r.File.Whole()), "the first section must be wrap-file, wrap-git, wrap-hg, wrap-svn or wrap-redirect")
	}
	return nil
}

func (w *wrap) declarations() []declared.Declaration {
	source := declared.Declaration{By: model.ByCommit, URL: w.values["url"], Revision: w.values["revision"], Help: "set revision to " + declared.CommitHelp}
	switch w.kind.Value {
	case "wrap-file", "wrap-redirect":
		source = w.archive("source")
	case "wrap-git":
		source.Source, source.Slot = source.URL.Value, revisionSlot(source)
	case "wrap-svn":
		source.By, source.Help = model.ByVersion, "set revision to a number"
	}
	return []declared.Declaration{source, w.archive("patch")}
}

// revisionSlot puts the tag on the line before, since a wrap has no comment after a value.
func revisionSlot(d declared.Declaration) model.Slot {
	at := d.Revision.Span
	if at.File == nil {
		return declared.NextLine(d.URL.Span, "revision = ")
	}
	end := at.File.Line(at.File.Position(at.Start).Line - 1).End
	return model.Slot{Pin: at, Comment: at.File.Span(end, end), CommentLead: lookup.Newline(at) + "# "}
}

// archive declares the source or the patch. With no URL it is a file of the repository.
func (w *wrap) archive(part string) declared.Declaration {
	url, hash := cmp.Or(w.values[part+"_url"], w.values[part+"_fallback_url"]), w.values[part+"_hash"]
	d := declared.Declaration{URL: url, Run: true, Help: "set " + part + "_hash to the hash that `sha256sum` prints for the file"}
	switch {
	case hash.Value != "":
		d.Hash = digest.Hex("sha256", hash)
	case hash.Span.File != nil:
		d.Slot.Pin = hash.Span
	case url.Value != "":
		d.Slot = declared.NextLine(url.Span, part+"_hash = ")
	}
	if fallback := w.values[part+"_fallback_url"]; fallback.Value != "" && fallback != url {
		d.Mirrors = []model.Text{fallback}
	}
	return d
}
