// Package rerun carries out a project's steps in a fresh container, and brings back raw evidence.
// No program of the project or its image has a say in what that evidence means.
package rerun

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/grade"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/obtain"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/stage"
	"github.com/lockcheck/lockcheck/internal/envelope"
	"github.com/lockcheck/lockcheck/internal/format/vaibify"
)

// Directories in the container.
const (
	topDir        = "/lockcheck"
	workDir       = topDir + "/work"
	reportsDir    = topDir + "/reports"
	matplotlibDir = topDir + "/matplotlib"
)

// A Job is a rerun of a project that is ready to reproduce.
type Job struct {
	Subject  envelope.Subject
	Commit   *stage.Commit
	Plan     grade.Plan
	Clearing Clearing
	Engine   *container.Engine
	Image    obtain.Result
	// Dir is a private directory on the host.
	Dir string
	Say func(format string, args ...any)
	// Verbose passes on what the commands print.
	Verbose bool
}

// A Result is what a rerun left. After an error it has only what was seen until then.
type Result struct {
	grade.Evidence
	// Failure is the first command that failed, or nil.
	Failure *Failure
	// Dropped has the profile's settings that the processor cannot honour.
	Dropped []string
	// Leftover says why the container may still be there.
	Leftover error
}

// A Failure is a command that did not exit with 0, and the last lines that it printed.
type Failure struct {
	Step       grade.Step
	Invocation string
	Status     int
	Tail       []string
}

// A session is a job that has its container.
type session struct {
	Job
	box    *container.Container
	result *Result
}

// Run makes the container, runs the steps, and removes it whatever happens.
func (j Job) Run(ctx context.Context) (result Result, err error) {
	j.Say("starting a container with no network and %d MiB of memory", j.Engine.MemoryLimit()>>20)
	box, err := j.Engine.Start(ctx, j.Image.ID, j.Subject.Environment.Platform())
	defer func() { result.Leftover = box.Remove(ctx) }()
	if err != nil {
		return result, err
	}
	result.Ledger = map[string]grade.Run{}
	s := session{Job: j, box: box, result: &result}
	for _, phase := range []func(context.Context) error{s.checkLock, s.checkProcessor, s.copyIn, s.runSteps, s.observe} {
		if err := phase(ctx); err != nil {
			return result, err
		}
	}
	return result, nil
}

// ask runs a script and returns what it prints.
func (s session) ask(ctx context.Context, script string, args ...string) (string, error) {
	answer := prefix{limit: 16 << 20}
	err := s.box.Run(ctx, container.Script{Text: script, Args: args}, &answer, &container.Tail{})
	return string(answer.data), err
}

func (s session) runSteps(ctx context.Context) error {
	if s.Subject.Environment.Epoch == 0 {
		s.Say("warning: the project records no epoch, so SOURCE_DATE_EPOCH and matplotlib's salt are not set")
	}
	for i, step := range s.Plan.Steps {
		s.Say("step %d of %d: %s %s", i+1, len(s.Plan.Steps), step.Label, step.Name)
		if err := s.runStep(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// runStep ends the step at a data or plot command that fails, and only its group at a test that does.
func (s session) runStep(ctx context.Context, step grade.Step) error {
	var failed vaibify.Section
	for _, command := range step.Commands {
		if command.Section == failed {
			continue
		}
		run, err := s.invoke(ctx, step, command)
		if err != nil {
			return fmt.Errorf("the container failed during %s: %w", command.ID, err)
		}
		s.result.Ledger[command.ID] = run
		if run.Status == 0 {
			continue
		}
		if failed = command.Section; !failed.IsTest() {
			break
		}
	}
	return nil
}

// invocation runs one command in a shell of its own. All that the command prints goes to standard
// error. Standard output has its exit status, which is so told apart from the engine's own, and
// then the report that this very command wrote.
const invocation = `dir=$1 plots=$2 command=$3 report=$4
shift 4
unset -v "$@"
if [[ $report ]]; then
	rm -rf -- "$report" || exit
	export PYTEST_ADDOPTS="${PYTEST_ADDOPTS:+$PYTEST_ADDOPTS }--junitxml=$report"
fi
{ mkdir -p -- "$plots" && cd -- "$dir" && bash -c -- "$command"; } </dev/null >&2
status=$?
if [[ -f $report ]]; then echo "$status report"; cat -- "$report"; else echo "$status"; fi`

func (s session) invoke(ctx context.Context, step grade.Step, command vaibify.Command) (grade.Run, error) {
	project, report := s.Subject.Project, ""
	if command.Section.IsTest() {
		report = path.Join(reportsDir, command.ID+".xml")
	}
	script := container.Script{Text: invocation, Env: s.environment(), Args: append([]string{
		path.Join(workDir, step.Dir), path.Join(workDir, project.PlotDir), project.Expand(command.Text.Value, workDir), report,
	}, s.result.Dropped...)}
	var printed container.Tail
	if s.Verbose {
		printed.Echo = func(line string) { s.Say("    | %s", line) }
	}
	s.Say("  %s: %s", command.ID, command.Text.Value)
	answer, start := prefix{limit: grade.MaxReport + 64}, time.Now()
	if err := s.box.Run(ctx, script, &answer, &printed); err != nil {
		return grade.Run{}, err
	}
	run, err := readAnswer(answer.data, report != "")
	tail := printed.Lines()
	if err != nil || run.Status == 0 {
		return run, err
	}
	s.Say("  %s failed with status %d after %s", command.ID, run.Status, time.Since(start).Round(time.Second/10))
	if s.result.Failure == nil {
		s.result.Failure = &Failure{Step: step, Invocation: command.ID, Status: run.Status, Tail: tail}
	}
	return run, nil
}

func readAnswer(answer []byte, isTest bool) (grade.Run, error) {
	line, rest, _ := bytes.Cut(answer, []byte("\n"))
	digits, hasReport := strings.CutSuffix(string(line), " report")
	status, err := strconv.Atoi(digits)
	switch {
	case err != nil || hasReport && !isTest || !hasReport && len(rest) > 0:
		return grade.Run{}, errors.New("its exit status cannot be read")
	case hasReport:
		return grade.Run{Status: status, Report: grade.ParseReport(rest)}, nil
	case isTest:
		return grade.Run{Status: status, Report: grade.Report{State: grade.ReportAbsent}}, nil
	}
	return grade.Run{Status: status}, nil
}

// A prefix keeps the start of what is written to it.
type prefix struct {
	data  []byte
	limit int
}

func (p *prefix) Write(data []byte) (int, error) {
	p.data = append(p.data, data[:min(len(data), p.limit-len(p.data))]...)
	return len(data), nil
}
