// Package grade is the policy comparison-v1. It derives a verdict from raw evidence, and reads no
// file, clock or process to do so.
package grade

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// Evidence is what the host saw of a rerun.
type Evidence struct {
	// Ledger has each command that ran, by its invocation id.
	Ledger map[string]Run
	// Hashes has each pinned file that was there afterwards.
	Hashes        map[string]string
	ManifestMoved bool
	// Images has the comparison of each raster output whose bytes changed.
	Images map[string]ImageCheck
}

// A Run is what one command left.
type Run struct {
	Status int
	// Report is zero unless it was a test command.
	Report Report
}

// An Assessment is the grade of a rerun.
type Assessment struct {
	Verdict vaibify.Verdict
	Tally   vaibify.Tally
	// Files has one grade for each entry of the manifest, in its order.
	Files []File
	// StepChecks are the checks that support no output.
	StepChecks []Check
}

// A File is the grade of a pinned file.
type File struct {
	Pinned
	// Observed is empty for a file that is absent.
	Observed string
	// Outcome is empty for an input that changed.
	Outcome vaibify.Outcome
	Reason  string

	// The rest is for outputs. Step and Section say what makes it.
	Step    string
	Section vaibify.Section
	State   SectionState
	Checks  []Check
	Image   *ImageCheck
}

// A SectionState says how far the commands that make an output got.
type SectionState string

// The states of a section.
const (
	SectionCompleted SectionState = "completed"
	SectionFailed    SectionState = "failed"
	SectionNotRun    SectionState = "did not run"
)

// Assess grades a rerun.
func Assess(plan Plan, evidence Evidence) Assessment {
	a := Assessment{Files: make([]File, len(plan.Files))}
	intact, outputs := !evidence.ManifestMoved, map[string]*File{}
	for i, pinned := range plan.Files {
		f := &a.Files[i]
		*f = File{Pinned: pinned, Observed: evidence.Hashes[pinned.Path]}
		switch {
		case f.Role == Output:
			outputs[f.Path] = f
		case f.Role == Carried:
			f.Outcome, f.Reason = vaibify.OutputCarried, "a person made it"
		case f.Observed == f.SHA256:
			f.Outcome = vaibify.InputUnchanged
		case f.Observed == "":
			intact, f.Reason = false, "the rerun removed it"
		default:
			intact, f.Reason = false, "the rerun changed it"
		}
	}
	for _, step := range plan.Steps {
		noteSections(step, evidence.Ledger, outputs)
		if intact {
			a.aim(stepChecks(step, evidence.Ledger), outputs)
		}
	}
	for i := range a.Files {
		f := &a.Files[i]
		if image, compared := evidence.Images[f.Path]; compared {
			f.Image = &image
		}
		switch {
		case f.Role == Input:
			continue
		case f.Role == Output && intact:
			f.Outcome, f.Reason = f.grade()
		case f.Role == Output:
			f.Outcome, f.Reason = vaibify.OutputNotGraded, "the published inputs changed"
		}
		a.Tally.AddOutput(f.Outcome)
	}
	a.Verdict = a.Tally.Verdict(intact)
	return a
}

// aim hands each check to the output that it is about. The others count for their step.
func (a *Assessment) aim(checks []Check, outputs map[string]*File) {
	for _, check := range checks {
		if f := outputs[check.Target]; f != nil {
			f.Checks = append(f.Checks, check)
			continue
		}
		a.StepChecks = append(a.StepChecks, check)
		a.Tally.AddStepCheck(string(check.Result))
	}
}

// noteSections tells a step's outputs how their sections went. Where two steps make one file, a
// later success does not erase a failure.
func noteSections(step Step, ledger map[string]Run, outputs map[string]*File) {
	states := map[vaibify.Section]SectionState{}
	for _, command := range step.Commands {
		switch run, ran := ledger[command.ID]; {
		case states[command.Section] != "":
		case !ran:
			states[command.Section] = SectionNotRun
		case run.Status != 0:
			states[command.Section] = SectionFailed
		}
	}
	if states[vaibify.Data] != "" {
		states[vaibify.Plot] = SectionNotRun
	}
	for _, output := range step.Outputs {
		if f := outputs[output.Path.Path]; f != nil && (f.State == "" || f.State == SectionCompleted) {
			f.Step, f.Section, f.State = step.Label, output.Section, cmp.Or(states[output.Section], SectionCompleted)
		}
	}
}

// grade is the policy's table for an output. The first row that matches wins.
func (f *File) grade() (vaibify.Outcome, string) {
	worst := Check{Result: Passed}
	for _, check := range f.Checks {
		if check.Result.worseThan(worst.Result) {
			worst = check
		}
	}
	switch kind := vaibify.KindOf(f.Path); {
	case f.State != SectionCompleted:
		return vaibify.OutputFailed, fmt.Sprintf("the %s section of %s %s", f.Section, f.Step, f.State)
	case f.Observed == "":
		return vaibify.OutputFailed, "the rerun did not write it"
	case worst.Result == Failed:
		return vaibify.OutputFailed, worst.String()
	case worst.Result != Passed:
		return vaibify.OutputInsufficient, worst.String()
	case f.Observed == f.SHA256:
		return vaibify.OutputIdentical, ""
	case kind == vaibify.Vector:
		return vaibify.OutputInsufficient, "its bytes changed, and nothing compares vector figures"
	case kind == vaibify.Raster && f.Image == nil:
		return vaibify.OutputInsufficient, "its bytes changed, and the images were not compared"
	case kind == vaibify.Raster && f.Image.Passed():
		return vaibify.OutputCompared, f.Image.Reason
	case kind == vaibify.Raster:
		return vaibify.OutputInsufficient, f.Image.Reason
	case slices.ContainsFunc(f.Checks, Check.Compares):
		return vaibify.OutputCompared, "its bytes changed, and its quantitative checks passed"
	}
	return vaibify.OutputInsufficient, "its bytes changed, and no quantitative check is aimed at it"
}
