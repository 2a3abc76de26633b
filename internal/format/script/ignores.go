package script

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// Ignores tells the engine how far an inline ignore reaches in a file that holds shell text: over a
// line and those that continue it, and from the key of a YAML block over the whole block.
func Ignores(r *engine.Reading) {
	if !strings.Contains(r.Text, "lockcheck:ignore") {
		return
	}
	r.Comments("#")
	const none = -1
	start, block, blockIndent := none, none, 0
	offset, end := 0, 0
	for line := range strings.Lines(r.Text) {
		code := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if block != none && code != "" && indent <= blockIndent {
			r.Statement(block, end)
			block = none
		}
		if code != "" && code[0] != '#' {
			code, _, _ = strings.Cut(code, " #")
			code, end = strings.TrimSpace(code), offset+len(strings.TrimRight(line, "\r\n"))
			if start == none {
				start = offset
			}
			switch {
			case block == none && opensBlock(code):
				block, blockIndent, start = offset, indent, none
				if strings.HasPrefix(code, "- ") && strings.Contains(code, ":") {
					blockIndent += len("- ")
				}
			case !strings.HasSuffix(code, `\`) && !strings.HasSuffix(code, "|") && !strings.HasSuffix(code, "&&"):
				r.Statement(start, end)
				start = none
			}
		}
		offset += len(line)
	}
	if block != none {
		r.Statement(block, end)
	}
}

func opensBlock(line string) bool {
	line = strings.TrimRight(line, "+-")
	return strings.HasSuffix(line, ": |") || strings.HasSuffix(line, ": >") || line == "- |" || line == "- >"
}
