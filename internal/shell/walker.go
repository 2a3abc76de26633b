// Package shell follows shell scripts, and the task runners that they start, to the commands that they would run. It runs nothing.
//
// It takes every branch whose test the repository does not decide, and each loop once, or once for
// each of a few literal items. A value that it cannot know stays in its word as ${NAME}.
package shell

import (
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

const (
	maxValue = 1 << 20
	maxDepth = 1000
	// A job may take baseBudget steps, and more for each byte of script that it reads for the first time.
	baseBudget   = 200_000
	stepsPerByte = 4
	bytesPerStep = 256
	maxCommands  = 150_000
)

// A Walker adds the commands of scripts to one job.
type Walker struct {
	*script.View
	Job *model.Job
	// Mounts says what lies where. Commands such as cp add to it.
	Mounts *model.Mount

	runners              Runners
	spent, earned, depth int
	stopped              bool
	// now is how the job may have come to the statement that is being followed.
	now  ends
	read map[engine.Span]bool
	// active has the scripts and tasks under way, and calling the functions, so that none is followed into itself.
	active  map[string]bool
	calling map[*syntax.FuncDecl]bool
	// printed has the output of commands that depend on nothing but their arguments.
	printed map[*model.Command]string
}

// NewWalker returns a walker for a job that starts with mounts.
func NewWalker(v *script.View, runners Runners, job *model.Job, mounts *model.Mount) *Walker {
	return &Walker{
		View: v, Job: job, Mounts: mounts, runners: runners,
		read: map[engine.Span]bool{}, active: map[string]bool{}, calling: map[*syntax.FuncDecl]bool{}, printed: map[*model.Command]string{},
	}
}

// A Start is what a shell is started with.
type Start struct {
	Dir string
	// Env is shared with the commands, so it must not change afterwards.
	Env map[string]model.Word
	// Shell is the program, and Flags are its options, such as -e.
	Shell string
	Flags []string

	Step        *model.Step
	Caller      *model.Command
	Conditional bool
	// Mask is what hides a failure of the whole script, or nil.
	Mask *engine.Note
	// Tolerated says that the job goes on if the script fails, and Regardless that the script runs after a failure too.
	Tolerated, Regardless bool
}

// Run follows sources, one after another in one shell.
func (w *Walker) Run(start Start, sources ...*script.Source) {
	w.job(start, func() {
		p := w.process(start)
		for _, source := range sources {
			p.source(source, flow{})
			p.exits.failed, p.now.failed = meet(p.exits.failed, p.now.failed), nil
		}
		p.finish()
	})
}

// Exec follows a program that is started with no shell.
func (w *Walker) Exec(start Start, words []model.Word) {
	p := w.process(start)
	w.job(start, func() { p.dispatch(words, p.env, flow{}) })
}

// Standalone follows a script that nothing is known to call, and then those of its own functions that it did not call.
func (w *Walker) Standalone(start Start, file *engine.File, as string) {
	f, ok := script.Parser.Get(w.Snapshot, file)
	if !ok {
		return
	}
	start.Shell = f.Shell("bash")
	p := w.process(start)
	p.name, p.args = as, nil
	p.options(f.Shebang)
	p.errexit = p.errexit || f.Shebang == nil // whoever reads it in decides
	w.Enter(file.Path, func() { p.run(f.Script, flow{}) })
	for i := 0; i < len(p.declared); i++ {
		if fn := p.declared[i]; fn.calls == 0 && fn.script.Span(0, 0).File == file {
			p.exited, p.errexit, p.now = false, true, ends{}
			p.call(fn, nil, flow{conditional: true, valuesUnknown: true})
		}
	}
}

// spend charges steps to the job, and reports whether it may go on.
func (w *Walker) spend(steps int, at func() engine.Span) bool {
	if w.spent += steps; w.spent > baseBudget+w.earned && !w.stopped {
		w.stop(at(), engine.Doubtful, "following this script takes more than the limit of %d steps, so the rest of its job is not checked", baseBudget)
	}
	if len(w.Job.Commands) > maxCommands && !w.stopped {
		w.stop(at(), engine.Doubtful, "the job runs more than the limit of %d commands, so the rest of it is not checked", maxCommands)
	}
	return !w.stopped
}

func (w *Walker) stop(at engine.Span, kind engine.ProblemKind, format string, args ...any) {
	if !w.stopped {
		w.stopped = true
		w.Reject(&engine.Problem{
			Span: at.Or(w.Job.Name.Span), Kind: kind, Message: fmt.Sprintf(format, args...),
			Help: "look for a variable or function that is defined in terms of itself, or exclude the path",
		})
	}
}

// earn raises the budget for a text that the job has not read before.
func (w *Walker) earn(at engine.Span) {
	if !w.read[at] {
		w.read[at] = true
		w.earned += (at.End - at.Start) * stepsPerByte
	}
}

// Enter calls follow, unless what key names is already under way.
func (w *Walker) Enter(key string, follow func()) {
	if !w.active[key] {
		w.active[key] = true
		follow()
		delete(w.active, key)
	}
}

// Open returns the file of the repository that lies at a path, or nil. A script that a tool
// generates is not the repository's to change, and is passed over.
func (w *Walker) Open(dir, name string) *engine.File {
	if strings.Contains(name, "$") {
		return nil
	}
	if found, presence := w.Mounts.Locate(w.Snapshot, model.Join(dir, name)); presence == model.Present && !w.Generated(found) {
		return w.File(found)
	}
	return nil
}
