// Package rerun carries out a project's steps in a fresh container, and brings back raw evidence.
// No program of the project or its image has a say in what that evidence means.
package rerun

import (
	"context"
	"errors"
	"fmt"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/grade"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/obtain"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/stage"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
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
func (j Job) Run(ctx context.Context) (Result, error) {
	return j.inContainer(ctx, j.Subject.Environment.Platform(),
		session.checkLock, session.checkProcessor, session.copyIn, session.runSteps, session.observe)
}

// CheckImage does only what a rerun does first: it starts the image, and holds it to the lock.
// The job needs no commit, plan or directory.
func (j Job) CheckImage(ctx context.Context) error {
	result, err := j.inContainer(ctx, j.Image.Platform, session.checkLock)
	return errors.Join(err, result.Leftover)
}

func (j Job) inContainer(ctx context.Context, platform string, phases ...func(session, context.Context) error) (result Result, err error) {
	j.Say("starting a container with no network and %d MiB of memory", j.Engine.MemoryLimit()>>20)
	box, err := j.Engine.Start(ctx, j.Image.ID, platform)
	defer func() { result.Leftover = box.Remove(ctx) }()
	if err != nil {
		return result, err
	}
	result.Ledger = map[string]grade.Run{}
	s := session{Job: j, box: box, result: &result}
	for _, phase := range phases {
		if err := phase(s, ctx); err != nil {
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
