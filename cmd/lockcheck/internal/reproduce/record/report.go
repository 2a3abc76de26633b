// Package record tells what a reproduction found: on the terminal, as JSON, and as files.
package record

import (
	"cmp"
	"crypto"
	"slices"
	"time"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/grade"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/obtain"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/rerun"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/stage"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// An Account is all that is known of a reproduction. What it never got to is zero.
type Account struct {
	ID string
	// Version is lockcheck's.
	Version        string
	Started, Ended time.Time

	Source   stage.Source
	Commit   string
	Subject  envelope.Subject
	Plan     grade.Plan
	Clearing rerun.Clearing
	// Engine is the program, and Architecture what it runs on.
	Engine, Architecture string
	Image                obtain.Result
	// Rerun is nil if no container was made.
	Rerun      *rerun.Result
	Assessment grade.Assessment
	// Err says why the verdict is that it could not run.
	Err error
}

// NewReport turns an account into what may be published.
func NewReport(a Account) *Report {
	r := &Report{
		Version: 1, Schema: 2, ID: a.ID, Writer: "lockcheck " + a.Version,
		Created: a.Ended.UTC().Format(time.RFC3339), Seconds: a.Ended.Sub(a.Started).Round(time.Millisecond).Seconds(),
		Policy: vaibify.Policy, ObtainedFrom: a.Image.From, ImageRun: a.Image.ID,
		Source: source{Kind: "git-url", Name: a.Source.Name(), Commit: a.Commit, Remote: engine.Redact(a.Source.Remote())},
		Platform: platform{
			Obtained: a.Image.Platform, Daemon: a.Architecture, Emulated: a.Image.Emulated, Engine: a.Engine,
		},
		stamp: a.Ended.UTC().Format("20060102T150405Z"),
	}
	if a.Source.Clone != "" {
		r.Source.Kind = "local-clone"
	} else if a.Source.DOI != "" {
		r.Source.Kind, r.Source.Remote = "zenodo-deposit", "https://doi.org/"+a.Source.DOI
	} else if a.Source.URL == "" {
		r.Source = source{}
	}
	r.describeProject(a.Subject)
	r.describeImage(a.Image)
	r.describeRerun(a)
	if a.Err != nil {
		a.Assessment, r.Reason = grade.Assessment{Verdict: vaibify.CouldNotRun}, scrub(a.Err.Error())
	}
	r.describeFiles(a.Assessment)
	r.Assessment = newAssessment(a)
	switch verdict := a.Assessment.Verdict; {
	case verdict == vaibify.CouldNotRun:
		r.Verdict = "no-verdict"
	case verdict.ExitCode() == 0:
		r.Verdict = "reproduced"
	default:
		r.Verdict = "diverged"
	}
	return r
}

func (r *Report) describeProject(subject envelope.Subject) {
	if subject.Project == nil {
		return
	}
	r.Source.Workflow, r.Source.WorkflowPath = engine.Redact(subject.Project.Name), subject.Project.File.Path
	r.WorkflowPath, r.steps = subject.Project.File.Path, subject.Project.StepsDigest()
	r.WorkflowDigest, _ = subject.Project.File.Digest(crypto.SHA256) // a project that cannot be read is refused
	if subject.Manifest != nil {
		r.ManifestDigest = vaibify.ManifestDigest(subject.Manifest.File)
	}
	if e := subject.Environment; e != nil && e.ImagePinned() {
		r.Source.Image, r.Source.Architecture, r.Platform.Required = e.Image.Value, e.Architecture.Value, e.Platform()
		r.Provenance.Pinned, r.Provenance.Epoch = e.Image.Value, e.Epoch
		if len(e.Profile.Faults) == 0 {
			r.Profile, r.Requested = e.Profile.ID, e.Profile.Requested
		}
		if e.Archive != nil {
			r.Source.Deposited, r.Source.DOI = true, engine.Redact(e.Archive.DOI)
		}
	}
}

func (r *Report) describeImage(image obtain.Result) {
	r.Attempts = convert(image.Attempts, func(a obtain.Attempt) attempt {
		if a.Err != nil {
			return attempt{Link: a.Origin, Detail: scrub(a.Err.Error())}
		}
		return attempt{Link: a.Origin, Succeeded: true}
	})
	r.Provenance.Image, r.Provenance.From, r.Provenance.Platform, r.Provenance.Emulated = image.ID, image.From, image.Platform, image.Emulated
	r.Recheck = recheck{Verdict: "unavailable", Reason: "the image was not compared with a deposit"}
	if image.From == obtain.Archive {
		r.Recheck = recheck{Verdict: "vacuous", Vacuous: true, Reason: "the image came from the deposit, so comparing the two proves nothing"}
	}
}

func (r *Report) describeRerun(a Account) {
	r.Dropped, r.Clearing = []string{}, clearing{[]string{}, []string{}}
	if r.Requested == nil {
		r.Requested = map[string]string{}
	}
	if a.Rerun == nil {
		return
	}
	r.Attempted, r.Teardown, r.Provenance.Started = len(a.Rerun.Ledger) > 0 || a.Err == nil, "destroyed", a.Started.UTC().Format(time.RFC3339)
	r.Dropped = append(r.Dropped, a.Rerun.Dropped...)
	r.Clearing = clearing{convert(a.Clearing.Outputs, engine.Redact), convert(a.Clearing.Scratch, engine.Redact)}
	if a.Rerun.Leftover != nil {
		r.Teardown = "failed"
	}
	if f := a.Rerun.Failure; f != nil {
		r.Failure = failure{
			Kind: "step", Label: f.Step.Label, Name: engine.Redact(f.Step.Name), Invocation: f.Invocation, Status: f.Status,
			Tail: convert(f.Tail, mask),
		}
	}
}

func (r *Report) describeFiles(a grade.Assessment) {
	r.Files, r.Matched, r.Diverged, r.Carried, r.Tally = []file{}, []string{}, []string{}, []string{}, a.Tally
	r.OutputsMatched, r.OutputsTotal = a.Tally.Identical, a.Tally.Graded
	for _, f := range a.Files {
		one := file{Path: f.Written, Expected: f.SHA256, Observed: orNull(f.Observed), Role: f.Role, Outcome: f.Outcome, Reason: engine.Redact(f.Reason)}
		switch {
		case f.Role == grade.Carried:
			one.Status, r.Carried = "carried", append(r.Carried, f.Path)
		case f.Observed == f.SHA256:
			one.Status, r.Matched = "matched", append(r.Matched, f.Path)
		case f.Observed == "":
			one.Status, r.Diverged = "missing", append(r.Diverged, f.Path)
		default:
			one.Status, r.Diverged = "diverged", append(r.Diverged, f.Path)
		}
		if f.Role == grade.Input {
			r.InputsTotal++
			one.Outcome = cmp.Or(one.Outcome, vaibify.Outcome(one.Status))
		}
		if f.Outcome == vaibify.InputUnchanged {
			r.InputsUnchanged++
		}
		r.Files = append(r.Files, one)
	}
}

func newAssessment(a Account) assessment {
	graded := a.Assessment
	report := assessment{
		Schema: 1, Verdict: graded.Verdict, ExitCode: graded.Verdict.ExitCode(), Policy: vaibify.Policy, Tally: graded.Tally,
		VerdictRendered: sentence(graded.Verdict), TallyRendered: tallyText(graded.Tally),
		Integrity:   integrity{Changed: []string{}, Missing: []string{}},
		Invocations: []invocation{}, Outputs: []output{}, StepChecks: convert(graded.StepChecks, newCheck),
	}
	for _, f := range graded.Files {
		switch {
		case f.Role != grade.Input:
			report.Outputs = append(report.Outputs, newOutput(f))
		case f.Observed == "":
			report.Integrity.Missing = append(report.Integrity.Missing, f.Path)
		case f.Observed != f.SHA256:
			report.Integrity.Changed = append(report.Integrity.Changed, f.Path)
		}
	}
	if a.Rerun == nil {
		return report
	}
	report.Integrity.ManifestMoved, report.Integrity.ChangedDuringRun = a.Rerun.ManifestMoved, graded.Verdict == vaibify.InputsChanged
	report.Integrity.Unchanged = a.Err == nil && graded.Verdict != vaibify.InputsChanged
	for _, step := range a.Plan.Steps {
		for _, command := range step.Commands {
			report.Invocations = append(report.Invocations, newInvocation(step, command, a.Rerun.Ledger))
		}
	}
	return report
}

func newInvocation(step grade.Step, command vaibify.Command, ledger map[string]grade.Run) invocation {
	run, ran := ledger[command.ID]
	one := invocation{
		ID: command.ID, Step: step.Label, Section: command.Section, Report: cmp.Or(run.Report.State, "none expected"), Detail: run.Report.Detail,
		Cases: convert(run.Report.Cases, func(c grade.Case) testCase { return testCase{engine.Redact(c.Class), engine.Redact(c.Name), c.Result} }),
	}
	if ran {
		one.Status = &run.Status
	} else if command.Section.IsTest() {
		one.Report = grade.ReportAbsent
	}
	return one
}

func newOutput(f grade.File) output {
	structural := func(c grade.Check) bool { return !c.Compares() }
	one := output{
		Path: f.Path, Role: f.Role, Step: f.Step, Section: f.Section, Kind: vaibify.KindOf(f.Path), State: f.State,
		Expected: f.SHA256, Observed: orNull(f.Observed), Outcome: f.Outcome, Reason: engine.Redact(f.Reason),
		Agreement: convert(slices.DeleteFunc(slices.Clone(f.Checks), structural), newCheck),
		Required:  convert(slices.DeleteFunc(slices.Clone(f.Checks), grade.Check.Compares), newCheck),
	}
	if f.Image != nil {
		one.Image = new(imageCheck(*f.Image))
	}
	return one
}

func newCheck(c grade.Check) check {
	return check{Step: c.Step, Category: c.Category, Name: engine.Redact(c.Name), Outcome: c.Result, Detail: c.Detail}
}

// convert never returns nil, since null would say that a list was not captured.
func convert[From, To any](items []From, one func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// ExitCode returns the policy's code for the verdict.
func (r *Report) ExitCode() int { return r.Assessment.ExitCode }
