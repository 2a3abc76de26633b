package container

import (
	"bytes"
	"slices"
	"strings"
)

// What a tail keeps.
const (
	tailLines = 40
	lineBytes = 1000
)

// A Tail keeps the last lines that are written to it, in bounded memory.
type Tail struct {
	// Echo, unless nil, is also given each line as it ends.
	Echo func(line string)

	lines []string
	open  []byte
}

// Write implements [io.Writer].
func (t *Tail) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		t.open = append(t.open, piece[:min(len(piece), lineBytes-len(t.open))]...)
		if piece[len(piece)-1] == '\n' {
			t.endLine()
		}
	}
	return len(p), nil
}

func (t *Tail) endLine() {
	line := strings.TrimRight(string(t.open), "\r\n")
	t.lines, t.open = append(t.lines[max(len(t.lines)-tailLines+1, 0):], line), t.open[:0]
	if t.Echo != nil {
		t.Echo(line)
	}
}

// Lines ends the last line, and returns what is kept.
func (t *Tail) Lines() []string {
	if len(t.open) > 0 {
		t.endLine()
	}
	return slices.Clone(t.lines)
}
