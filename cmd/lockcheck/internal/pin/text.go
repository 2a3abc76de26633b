package pin

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

// mostLines is how many lines the changes get unless all are asked for, and so does what is left.
const mostLines = 20

// A line of the text report also stands for the later ones of its kind.
type line struct {
	at         engine.Span
	text, kind string
	others     int
}

// WriteText lists the changes, and what is left. Unless verbose, it says each thing once, and stays short.
func (plan *Plan) WriteText(w io.Writer, display func(string) string, verbose bool) error {
	out := bufio.NewWriter(w)
	write := func(lines []line, what string) {
		hidden := 0
		if !verbose {
			lines, hidden = condense(lines)
		}
		for _, l := range lines {
			fmt.Fprintf(out, "%s:%d: %s", display(l.at.File.Path), l.at.File.Position(l.at.Start).Line, reporters.Plain(l.at.Redact(l.text)))
			if l.others > 0 {
				fmt.Fprintf(out, " (and %d more)", l.others)
			}
			fmt.Fprintln(out)
		}
		if hidden > 0 {
			fmt.Fprintf(out, "… and %d more %s, which --verbose lists\n", hidden, what)
		}
	}
	write(plan.changeLines(), "changed")
	if plan.Pruned {
		fmt.Fprintf(out, "%s: dropped the entries of what was pinned\n", display(baseline.Name))
	}
	write(plan.leftLines(), "left")
	return out.Flush()
}

func (plan *Plan) changeLines() (lines []line) {
	for _, c := range plan.Changes {
		text := "moved " + c.Reference + " to " + c.To
		switch {
		case c.Title != "":
			first, rest, _ := strings.Cut(c.Title, " ")
			text = strings.ToLower(first) + " " + rest
		case c.To == "":
			text = "dropped " + c.Reference
		case c.From == "":
			text = "pinned " + c.Reference + " to " + c.To
		}
		lines = append(lines, line{at: c.Span, text: text, kind: text})
	}
	return lines
}

// leftLines puts the gravest first, so that they are never the ones to be cut.
func (plan *Plan) leftLines() (lines []line) {
	for _, left := range slices.SortedStableFunc(slices.Values(plan.Left), func(a, b Left) int { return cmp.Compare(b.Cause, a.Cause) }) {
		lines = append(lines, line{at: left.Span, text: "left " + left.Reference + ": " + left.Reason, kind: left.Reason})
	}
	return lines
}

// condense keeps the first line of the first few kinds, and counts the lines of the other kinds.
func condense(lines []line) (kept []line, hidden int) {
	index := map[string]int{}
	for _, l := range lines {
		switch i, seen := index[l.kind]; {
		case seen:
			kept[i].others++
		case len(kept) == mostLines:
			hidden++
		default:
			index[l.kind], kept = len(kept), append(kept, l)
		}
	}
	return kept, hidden
}
