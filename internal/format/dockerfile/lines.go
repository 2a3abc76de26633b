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
