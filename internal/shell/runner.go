package shell

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A Runner is a program that runs the tasks of a file, as make does.
type Runner struct {
	// Programs are the commands that start it, and Call follows one run of them.
	Programs argv.Set
	Call     func(w *Walker, start Start, c *model.Command)

	// Named reports whether a path is that of one of its files. It is asked of every path, so it must be quick.
	Named func(path string) bool
	// Defaults are the names that it looks for by itself. The tasks of such a file start in its directory.
	Defaults argv.Set
	// Whole follows every task of the file that has a name as seen from the start's directory.
	Whole func(w *Walker, start Start, name string)

	// Interpreter is the program in the first line of a file of tasks that can be executed, and
	// Execute follows one run of such a file. Both may be left out.
	Interpreter string
	Execute     func(w *Walker, start Start, name string, args []model.Word)
}

// Runners are the task runners that are followed.
type Runners []*Runner

// Started returns the runner that a program starts, or nil.
func (rs Runners) Started(program string) *Runner {
	return rs.find(func(r *Runner) bool { return r.Programs.Has(program) })
}

// Naming returns the runner to which a path belongs by its name, or nil.
func (rs Runners) Naming(path string) *Runner {
	return rs.find(func(r *Runner) bool { return r.Named(path) })
}

// Interpreting returns the runner that the first line of a file asks for, or nil.
func (rs Runners) Interpreting(file *engine.File) *Runner {
	program := Interpreter(file)
	return rs.find(func(r *Runner) bool { return program != "" && r.Interpreter == program })
}

func (rs Runners) find(wanted func(*Runner) bool) *Runner {
	for _, r := range rs {
		if wanted(r) {
			return r
		}
	}
	return nil
}

// OpenTasks is [Walker.Open] for a file that a runner reads. The job may take more steps for its size.
func (w *Walker) OpenTasks(dir, name string) *engine.File {
	file := w.Open(dir, name)
	if file != nil {
		w.earn(file.Span(0, len(file.Text())))
	}
	return file
}

// Tasks is one run of a runner, which ends at the first line that fails.
type Tasks struct {
	walker   *Walker
	failures ends
}

// A Line is what a runner starts one process for: a text for a shell, or else a program and its arguments.
type Line struct {
	Source *script.Source
	Words  []model.Word
	// Conditional says that it may be skipped.
	Conditional bool
	// Mask is what tells the runner to go on if it fails, or nil.
	Mask *engine.Note
}

// Tasks calls follow for one run of a runner, unless the job has reached a limit.
func (w *Walker) Tasks(follow func(*Tasks)) {
	if !w.stopped {
		t := &Tasks{walker: w}
		follow(t)
		w.now = w.now.or(t.failures)
	}
}

// Run follows the next line.
func (t *Tasks) Run(start Start, line Line) {
	w := t.walker
	if line.Source != nil && isWindowsShell(start.Shell) {
		text := line.Source.Text()
		w.Job.Unread = append(w.Job.Unread, model.Text{Value: text, Span: line.Source.Span(0, len(text))})
		return
	}
	p, f := w.process(start), flow{conditional: line.Conditional, mask: line.Mask, unheeded: line.Mask != nil}
	if line.Source != nil {
		p.source(line.Source, f)
	} else {
		p.dispatch(line.Words, p.env, f)
	}
	if p.finish(); line.Mask != nil {
		w.now = w.now.as(succeeds)
	}
	t.failures.failed, w.now.failed = meet(t.failures.failed, w.now.failed), nil
}

// Charge counts the bytes that the runner has expanded against the job's limit. A problem, if there is one, ends the job.
func (t *Tasks) Charge(bytes int, problem *engine.Problem) {
	w := t.walker
	if problem != nil {
		w.stop(problem.Span, problem.Kind, "%s", problem.Message)
	}
	w.spend(bytes/bytesPerStep, func() engine.Span { return w.Job.Name.Span })
}

func isWindowsShell(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "powershell") || strings.HasPrefix(name, "pwsh") || strings.HasPrefix(name, "cmd")
}
