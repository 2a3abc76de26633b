package record

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/grade"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/reporters"
)

func sentence(verdict vaibify.Verdict) string {
	return map[vaibify.Verdict]string{
		vaibify.ByteIdentical:        "reproduced, and every output has the published bytes",
		vaibify.ComparisonsPassed:    "reproduced, and each output that changed passed its comparison",
		vaibify.InsufficientEvidence: "nothing failed, but not everything was shown to agree",
		vaibify.NotReproduced:        "an output or a check failed",
		vaibify.InputsChanged:        "the rerun changed what the project pins as given, so no output was graded",
		vaibify.CouldNotRun:          "there is no verdict on the project",
	}[verdict]
}

func tallyText(t vaibify.Tally) string {
	text := fmt.Sprintf("outputs: %d byte-identical, %d passed by comparison, %d failed, %d lacking evidence",
		t.Identical, t.Compared, t.Failed, t.Insufficient)
	if t.NotGraded > 0 {
		text = fmt.Sprintf("outputs: %d not graded", t.NotGraded)
	}
	if t.Carried > 0 {
		text += fmt.Sprintf("; %d carried", t.Carried)
	}
	if t.StepsPassed+t.StepsFailed+t.StepsLacking > 0 {
		text += fmt.Sprintf("; other checks: %d passed, %d failed, %d lacking evidence", t.StepsPassed, t.StepsFailed, t.StepsLacking)
	}
	return text
}

// WriteText writes the report for people. The verdict comes last.
func (r *Report) WriteText(w io.Writer, colored bool) error {
	out := bufio.NewWriter(w)
	say := console.Printer(out)
	row := func(outcome, name, reason string) {
		say("%-21s  %s", outcome, strings.TrimSuffix(name+": "+reason, ": "))
	}
	if f := r.Failure; f.Kind != "" {
		say("The first failure was in step %s %s, where %s exited with %d%s:", f.Label, f.Name, f.Invocation, f.Status, signalHint(f.Status))
		for _, line := range f.Tail {
			say("  | %s", line)
		}
		say("")
	}
	for _, f := range r.Files {
		if f.Outcome != vaibify.OutputIdentical && f.Outcome != vaibify.InputUnchanged {
			row(string(f.Outcome), f.Path, f.Reason)
		}
	}
	if r.Assessment.Integrity.ManifestMoved {
		row("diverged", vaibify.ManifestPath, "the rerun changed it")
	}
	for _, c := range r.Assessment.StepChecks {
		if c.Outcome != grade.Passed {
			row(string(c.Outcome), fmt.Sprintf("%s check %s of %s", c.Category, c.Name, c.Step), c.Detail)
		}
	}
	if r.hasVerdict() {
		say("%s at %s, in the %s image for %s", r.Source.Workflow, cmp.Or(fmt.Sprintf("%.12s", r.Source.Commit), r.Source.Name), r.ObtainedFrom, r.Platform.Obtained)
		say("%s", r.Assessment.TallyRendered)
	}
	fmt.Fprintf(out, "%s: %s", r.paintVerdict(colored), r.Assessment.VerdictRendered)
	if r.Platform.Emulated && r.hasVerdict() {
		fmt.Fprintf(out, " (under emulation on %s)", reporters.Plain(r.Platform.Daemon))
	}
	fmt.Fprintln(out)
	return out.Flush()
}

func (r *Report) hasVerdict() bool { return r.Assessment.Verdict != vaibify.CouldNotRun }

func signalHint(status int) string {
	const killed = 128 + 9
	if status == killed {
		return " (killed, perhaps at the memory limit)"
	}
	return ""
}

func (r *Report) paintVerdict(colored bool) string {
	hue := color.FgRed
	switch r.Assessment.Verdict {
	case vaibify.ByteIdentical, vaibify.ComparisonsPassed:
		hue = color.FgGreen
	case vaibify.InsufficientEvidence, vaibify.CouldNotRun:
		hue = color.FgCyan
	default:
	}
	return console.Paint(colored, string(r.Assessment.Verdict), hue, color.Bold)
}
