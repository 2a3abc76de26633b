package uv

import (
	"bytes"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
)

// scriptParser reads a script's inline metadata (PEP 723) as a project with no name.
var scriptParser = &engine.Parser[*python.Project]{Parse: parseScript}

func parseScript(r *engine.Reading) (*python.Project, error) {
	whole := r.Text
	defer func() { r.Text = whole }()
	r.Text = inlineMetadata(r.File)
	root, err := tree.TOML(r)
	if err != nil {
		return nil, err
	}
	list := root.Get("dependencies")
	return &python.Project{File: r.File, Root: root, Dependencies: python.Dependencies(list, python.Section{})}, list.Want(tree.List)
}

// inlineMetadata returns the TOML in a script's block of comments, with each byte at its place in the script.
func inlineMetadata(f *engine.File) string {
	var text []byte
	end := 0 // of the block: its last closing line counts
	for line := range format.Lines(f) {
		content, comment := strings.CutPrefix(line.Value, "#")
		switch {
		case text == nil && strings.TrimSpace(line.Value) == "# /// script":
			text = bytes.Repeat([]byte{' '}, line.Span.Start)
		case text == nil:
		case !comment:
			return string(text[:end])
		case strings.TrimSpace(content) == "///":
			end = len(text)
		default:
			text = append(text, bytes.Repeat([]byte{' '}, line.Span.Start-len(text))...)
			text = append(append(text, '\n'), content...)
		}
	}
	return string(text[:end])
}
