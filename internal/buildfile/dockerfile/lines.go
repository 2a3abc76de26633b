package dockerfile

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// lines are those of a file as BuildKit numbers them. Unlike an editor, it ends none at a lone CR.
type lines []engine.Span

func linesOf(f *engine.File) lines {
	var all lines
	start := 0
	for line := range strings.SplitSeq(f.Text(), "\n") {
		all = append(all, f.Span(start, start+len(strings.TrimRight(line, "\r"))))
		start += len(line) + 1
	}
	return all
}

// at returns a line by its number, or the nearest one that there is.
func (l lines) at(number int) engine.Span { return l[min(max(number, 1), len(l))-1] }

// checkLengths names a limit of BuildKit, which may itself say only that it found no instruction.
func (l lines) checkLengths() error {
	const maxLine = 64 << 10
	for _, line := range l {
		if line.End-line.Start >= maxLine {
			line.End = line.Start
			return engine.Problemf(line, "invalid Dockerfile: the line is longer than BuildKit's limit of %d KiB", maxLine>>10)
		}
	}
	return nil
}
