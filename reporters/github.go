package reporters

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/words"
	"github.com/lockcheck/lockcheck/reporters/internal/group"
)

var (
	githubLevels   = [...]string{engine.Unknown: "notice", engine.Warning: "warning", engine.Error: "error"}
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// githubShown is how many annotations of each level GitHub shows for a step. The others are only in its log.
const githubShown = 10

// writeGitHub writes a workflow command for each entry, which GitHub Actions shows as an annotation.
func writeGitHub(w io.Writer, r *Report) error {
	out := bufio.NewWriter(w)
	entries := ByCause(r.Findings)
	slices.SortStableFunc(entries, gravestFirst)
	for _, level := range group.By(entries, func(e *Entry) (engine.Severity, bool) { return (*e)[0].Severity, true }) {
		if len(level) > githubShown {
			level = inTurns(level)
		}
		for i, e := range level {
			f := e.Lead()
			text := withHelp(f, "\n")
			if more := len(level) - githubShown; i == githubShown-1 && more > 0 {
				text += fmt.Sprintf("\n… and %s, which GitHub shows only in this step's log", words.Count(more, "more "+githubLevels[f.Severity]))
			}
			r.annotate(out, f, text)
		}
	}
	return out.Flush()
}

// inTurns puts the first entry of every rule ahead of any second, and so on, so that no rule takes all the room.
func inTurns(entries []Entry) []Entry {
	turns, taken := map[*engine.Finding]int{}, map[*engine.Rule]int{}
	for _, e := range entries {
		turns[&e[0]] = taken[e[0].Rule]
		taken[e[0].Rule]++
	}
	return slices.SortedStableFunc(slices.Values(entries), func(a, b Entry) int { return cmp.Compare(turns[&a[0]], turns[&b[0]]) })
}

func (r *Report) annotate(out io.Writer, f engine.Finding, text string) {
	start, end := region(f.Span)
	path := Plain(r.forgePath(f.Span.File))
	fmt.Fprintf(out, "::%s file=%s,line=%d,endLine=%d", githubLevels[f.Severity], githubProperty.Replace(path), start.Line, end.Line)
	if start.Line == end.Line { // GitHub takes columns only then
		fmt.Fprintf(out, ",col=%d,endColumn=%d", start.Column, end.Column)
	}
	// The log shows only the message, so that has the place too.
	message := fmt.Sprintf("%s:%d:%d: %s", path, start.Line, start.Column, text)
	fmt.Fprintf(out, ",title=%s::%s\n", githubProperty.Replace(f.Rule.Code+" "+f.Rule.Name), githubMessage.Replace(message))
}
