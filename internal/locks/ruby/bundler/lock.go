// Package bundler reads Gemfile.lock, and as much of a Gemfile as can be known without running it.
package bundler

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
)

// A lockFile is one Gemfile.lock, with its edges still text.
type lockFile struct {
	sources      []*source
	specs        []spec
	dependencies []item
	platforms    []string
	// checksums has the lines of that section by name and release. It is nil if there is no such section.
	checksums map[[2]string][]model.Artifact
}

// A source is a section that lists gems.
type source struct {
	section string
	remotes []model.Text
	options map[string]model.Text
}

// An item is a line of the form "name (detail)". The detail is a release or a constraint.
type item struct {
	name, detail model.Text
	// pinned says that a dependency names a source of its own.
	pinned bool
}

// A spec is one locked gem. Its detail is a version, and a platform if it has one.
type spec struct {
	item
	source *source
	needs  []item
}

var lockParser = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}

func parseLock(r *engine.Reading) (*lockFile, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	l := &lockFile{}
	var read func(line model.Text, indent int) bool
	known := false
	for line := range format.Lines(r.File) {
		text := line.Trim()
		switch indent := text.Span.Start - line.Span.Start; {
		case text.Value == "":
		case indent == 0:
			read = l.section(text.Value)
			known = known || read != nil
		case read != nil && !read(text, indent):
			return nil, engine.Problemf(text.Span, "the line does not have the form or the indentation that Bundler reads in this section")
		}
	}
	if !known && strings.TrimSpace(r.Text) != "" {
		return nil, engine.Problemf(r.File.Whole(), "the file has none of the sections of a Bundler lock")
	}
	return l, nil
}

// section opens a section and returns the reader of its lines, or nil for one that says nothing of gems.
func (l *lockFile) section(title string) func(model.Text, int) bool {
	switch title {
	case "GEM", "GIT", "PATH", "PLUGIN SOURCE":
		l.sources = append(l.sources, &source{section: title, options: map[string]model.Text{}})
		return l.readSource
	case "DEPENDENCIES":
		return l.readDependency
	case "CHECKSUMS":
		if l.checksums == nil {
			l.checksums = map[[2]string][]model.Artifact{}
		}
		return l.readChecksum
	case "PLATFORMS":
		return func(line model.Text, _ int) bool {
			l.platforms = append(l.platforms, line.Value)
			return true
		}
	}
	return nil
}

func (l *lockFile) readSource(line model.Text, indent int) bool {
	current := l.sources[len(l.sources)-1]
	if indent == 2 {
		key, value, found := line.Cut(":")
		if key.Value == "remote" {
			current.remotes = append(current.remotes, value.Trim())
		} else {
			current.options[key.Value] = value.Trim()
		}
		return found
	}
	it, rest, ok := parseItem(line)
	switch last := len(l.specs) - 1; {
	case indent == 4:
		l.specs = append(l.specs, spec{item: it, source: current})
	case indent == 6 && last >= 0 && l.specs[last].source == current:
		l.specs[last].needs = append(l.specs[last].needs, it)
	default:
		return false
	}
	return ok && rest.Value == ""
}

func (l *lockFile) readDependency(line model.Text, indent int) bool {
	it, rest, ok := parseItem(line)
	it.pinned = rest.Value == "!"
	l.dependencies = append(l.dependencies, it)
	return ok && indent == 2 && (rest.Value == "" || it.pinned)
}

func (l *lockFile) readChecksum(line model.Text, indent int) bool {
	it, rest, ok := parseItem(line)
	artifact := model.Artifact{ID: it.name.Value + "-" + it.detail.Value + ".gem"}
	for rest.Value != "" {
		var checksum model.Text
		checksum, rest, _ = rest.Cut(",")
		artifact.Hashes = append(artifact.Hashes, parseChecksum(checksum.Trim()))
	}
	if key := [2]string{it.name.Value, it.detail.Value}; artifact.Hashes != nil {
		l.checksums[key] = append(l.checksums[key], artifact)
	}
	return ok && indent == 2
}

// parseChecksum takes base64 as well as hex digits, as Bundler does.
func parseChecksum(text model.Text) model.Hash {
	if encoded, found := strings.CutPrefix(text.Value, "sha256="); found && len(encoded) == 44 {
		if sum, err := base64.StdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(encoded)); err == nil && len(sum) == 32 {
			text.Value = "sha256=" + hex.EncodeToString(sum)
		}
	}
	return digest.Prefixed(text, "=")
}

// parseItem returns the item that starts a line, and what follows it.
func parseItem(line model.Text) (it item, rest model.Text, ok bool) {
	end := strings.IndexAny(line.Value, " !")
	if end < 0 {
		return item{name: line}, model.Text{}, true
	}
	it.name, rest = line.Slice(0, end), line.Slice(end, len(line.Value)).Trim()
	if !strings.HasPrefix(rest.Value, "(") {
		return it, rest, end > 0
	}
	it.detail, rest, ok = rest.Slice(1, len(rest.Value)).Cut(")")
	return it, rest.Trim(), ok && end > 0
}

// model returns the source of the section's gems.
func (s *source) model() model.Source {
	result := model.Source{URL: s.options["uri"], Revision: s.options["revision"]}
	if len(s.remotes) > 0 {
		result.URL = s.remotes[0]
	}
	switch {
	case s.section == "PATH":
		result.Kind = model.FromPath
	case s.section == "GIT", model.IsCommit(result.Revision.Value):
		result.Kind, result.Revision = model.FromVCS, cmp.Or(result.Revision, s.options["ref"], s.options["branch"], s.options["tag"])
	case s.section == "PLUGIN SOURCE":
		result.Kind = model.FromPlugin
	}
	return result
}
