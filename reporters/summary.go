package reporters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/words"
)

// summary ends the text report with the counts of findings and inputs, and the next step.
func (t textWriter) summary() {
	r := t.report
	counts := []string{words.Count(r.Count(engine.Error), "error"), words.Count(r.Count(engine.Warning), "warning"), fmt.Sprint(r.Count(engine.Unknown), " unknown")}
	if r.Ignored > 0 {
		counts = append(counts, fmt.Sprint(r.Ignored, " ignored"))
	}
	if r.Baselined > 0 {
		counts = append(counts, fmt.Sprint(r.Baselined, " baselined"))
	}
	fixable := 0
	for _, f := range r.Findings {
		if f.Fix != nil {
			fixable++
		}
	}
	if fixable > 0 {
		fmt.Fprintf(t, "%s can be fixed with --fix\n", words.Count(fixable, "finding"))
	}
	if r.Outdated > 0 {
		fmt.Fprintf(t, "%s in the baseline can be dropped; run `lockcheck baseline --prune`\n", words.Count(r.Outdated, "old finding"))
	}
	fmt.Fprintln(t, strings.Join(counts, ", "))
	fmt.Fprintln(t, accounts(r.Coverage))
	if left := leftOut(r); left != "" {
		fmt.Fprintln(t, Plain(left))
	}
	if step := nextStep(r); step != "" && !r.Refusal {
		fmt.Fprintln(t, t.paint("next:", color.FgGreen), step)
	}
}

// nextStep says how many findings `pin` repairs, and how many of the others a baseline can accept.
func nextStep(r *Report) string {
	var repaired, rest int
	for _, f := range r.Findings {
		switch {
		case repairable(f):
			repaired++
		case r.onlyCounts(f), f.Rule.Mandatory:
		default:
			rest++
		}
	}
	pin := "`lockcheck pin` repairs " + words.Count(repaired, "finding")
	switch {
	case repaired > 0 && rest > 0:
		return fmt.Sprintf("%s, and `lockcheck baseline` accepts the other %d", pin, rest)
	case repaired > 0:
		return pin
	case rest > 0:
		return "follow the help, or accept " + words.Count(rest, "finding") + " with `lockcheck baseline`"
	}
	return ""
}

// leftOut names what was not read and what was passed over, or is empty.
func leftOut(r *Report) string {
	var kinds, dirs, parts []string
	for _, file := range r.Unread {
		if !slices.Contains(kinds, file.Kind) {
			kinds = append(kinds, file.Kind)
		}
	}
	files := 0
	for _, dir := range r.PassedOver {
		dirs, files = append(dirs, r.pathFrom(r.WorkDir, dir.Path)), files+dir.Files
	}
	if len(kinds) > 0 {
		parts = append(parts, "not read: "+words.Few(kinds, 3))
	}
	if len(dirs) > 0 {
		parts = append(parts, "passed over: "+words.Count(files, "file")+" in "+words.Few(dirs, 3))
	}
	return strings.Join(parts, "; ")
}

// accounts gives the state of every input, and leaves out the states that none is in.
func accounts(c engine.Coverage) string {
	if c.Files == 0 {
		return "no file was recognised, so nothing was checked"
	}
	states := []string{fmt.Sprint(c.Pinned, " pinned")}
	add := func(n int, state string) {
		if n > 0 {
			states = append(states, fmt.Sprint(n, " ", state))
		}
	}
	add(c.VersionOnly, "fixed by version only")
	add(c.Floating, "floating")
	add(c.Unknown, "unknown")
	return fmt.Sprintf("%s in %s: %s", words.Count(c.Inputs, "input"), words.Count(c.Files, "file"), strings.Join(states, ", "))
}

// places lists some places, and counts those that are left out.
func places(shown []string, hidden int) string {
	if hidden > 0 {
		shown = append(shown, words.Count(hidden, "more place"))
	}
	return strings.Join(shown, ", ")
}
