package shell

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/makefile"
)

func (w *Walker) make(start Start, args []model.Word) {
	line := argv.Syntax{Valued: "-C --directory -f --file --makefile -I -o -W"}.Parse(args)
	if line.Has("-n --dry-run --just-print -q -v --version -h --help") {
		return
	}
	for _, dir := range line.Values("-C --directory") {
		start.Dir = model.Join(start.Dir, dir.Value)
	}
	names := argv.Strings(line.Values("-f --file --makefile"))
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if len(names) == 0 && w.open(start.Dir, name) != nil {
			names = []string{name}
		}
	}
	var call makefile.Call
	if line.Has("-i --ignore-errors") {
		call.IgnoresErrors = start.Caller.Span
	}
	goals := slices.DeleteFunc(line.Operands, func(operand model.Word) bool {
		if strings.Contains(operand.Value, "=") {
			call.Overrides = append(call.Overrides, operand)
			return true
		}
		return strings.Trim(operand.Value, "0123456789") == "" || operand.Value == "${nproc}" // the value of -j
	})
	if len(names) > 0 {
		w.makeGoals(start, call, names, goals)
	}
}

func (w *Walker) makeGoals(start Start, call makefile.Call, names []string, goals []model.Word) {
	w.enter(strings.Join(slices.Concat([]string{"make", start.Dir}, names, argv.Strings(goals)), " "), func() {
		w.runMake(start, call, names, func(run *makefile.Run) []string {
			if len(goals) == 0 {
				return []string{run.DefaultGoal()}
			}
			return argv.Strings(goals)
		})
	})
}

// Makefile follows every target of a Makefile that lies in the start's directory.
func (w *Walker) Makefile(start Start, name string) {
	w.runMake(start, makefile.Call{}, []string{name}, (*makefile.Run).Targets)
}

func (w *Walker) runMake(start Start, call makefile.Call, names []string, goals func(*makefile.Run) []string) {
	call.Dir, call.Env = start.Dir, start.Env
	call.Open = func(name string) *engine.File {
		file := w.open(start.Dir, name)
		if file != nil {
			w.earn(file.Span(0, len(file.Text())))
		}
		return file
	}
	if w.stopped {
		return
	}
	run := makefile.Start(w.View, call, names...)
	var failures ends
	for _, goal := range goals(run) {
		run.Make(goal, func(recipe makefile.Recipe) { failures = failures.or(w.recipe(start, recipe)) })
	}
	w.now = w.now.or(failures)
	if run.Problem != nil {
		w.stop(run.Problem.Span, run.Problem.Kind, "%s", run.Problem.Message)
	}
	w.spend(run.Spent/bytesPerStep, func() engine.Span { return w.Job.Name.Span })
}

// recipe follows the shells of a recipe, and returns the failures at which make stops.
func (w *Walker) recipe(start Start, recipe makefile.Recipe) (failures ends) {
	start.Env, start.Shell, start.Flags = recipe.Env, recipe.Shell, recipe.Flags
	for _, shell := range recipe.Shells {
		at := shell.Source.Span(0, len(shell.Source.Text()))
		if base := strings.ToLower(recipe.Shell); strings.HasPrefix(base, "powershell") || strings.HasPrefix(base, "pwsh") ||
			strings.HasPrefix(base, "cmd") {
			w.Job.Unread = append(w.Job.Unread, model.Text{Value: shell.Source.Text(), Span: at})
			continue
		}
		f := flow{conditional: shell.Conditional, mask: recipe.Ignored}
		if shell.Ignored {
			f.mask = &engine.Note{Span: at, Message: "the - in front tells make to ignore its failure"}
		}
		f.unheeded = f.mask != nil
		p := w.process(start)
		p.source(shell.Source, f)
		if p.finish(); f.mask != nil {
			w.now = w.now.as(succeeds)
		}
		failures.failed, w.now.failed = meet(failures.failed, w.now.failed), nil
	}
	return failures
}
