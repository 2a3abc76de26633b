package makefile

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// Runner follows make into the recipes of its goals.
var Runner = &shell.Runner{
	Programs: "make gmake",
	Defaults: defaults,
	Named:    named,
	Call:     command,
	Whole: func(w *shell.Walker, start shell.Start, name string) {
		runMake(w, start, Call{}, []string{name}, (*Run).Targets)
	},
	Interpreter: "make",
	Execute: func(w *shell.Walker, start shell.Start, name string, args []model.Word) {
		makeGoals(w, start, Call{}, []string{name}, args)
	},
}

func command(w *shell.Walker, start shell.Start, c *model.Command) {
	line := argv.Syntax{Valued: "-C --directory -f --file --makefile -I -o -W"}.Parse(c.Args)
	if line.Has("-n --dry-run --just-print -q -v --version -h --help") {
		return
	}
	for _, dir := range line.Values("-C --directory") {
		start.Dir = model.Join(start.Dir, dir.Value)
	}
	names := argv.Strings(line.Values("-f --file --makefile"))
	for name := range strings.FieldsSeq(string(defaults)) {
		if len(names) == 0 && w.Open(start.Dir, name) != nil {
			names = []string{name}
		}
	}
	var call Call
	if line.Has("-i --ignore-errors") {
		call.IgnoresErrors = c.Span
	}
	goals := slices.DeleteFunc(line.Operands, func(operand model.Word) bool {
		if strings.Contains(operand.Value, "=") {
			call.Overrides = append(call.Overrides, operand)
			return true
		}
		return strings.Trim(operand.Value, "0123456789") == "" || operand.Value == "${nproc}" // the value of -j
	})
	if len(names) > 0 {
		makeGoals(w, start, call, names, goals)
	}
}

func makeGoals(w *shell.Walker, start shell.Start, call Call, names []string, goals []model.Word) {
	w.Enter(strings.Join(slices.Concat([]string{"make", start.Dir}, names, argv.Strings(goals)), " "), func() {
		runMake(w, start, call, names, func(run *Run) []string {
			if len(goals) == 0 {
				return []string{run.DefaultGoal()}
			}
			return argv.Strings(goals)
		})
	})
}

func runMake(w *shell.Walker, start shell.Start, call Call, names []string, goals func(*Run) []string) {
	call.Dir, call.Env = start.Dir, start.Env
	call.Open = func(name string) *engine.File { return w.OpenTasks(start.Dir, name) }
	call.Glob = func(pattern string) []string { return w.Matching(start.Dir, pattern) }
	w.Tasks(func(tasks *shell.Tasks) {
		run := restart(w.View, call, names)
		for _, goal := range goals(run) {
			run.Make(goal, func(recipe Recipe) {
				run.followCaptured(tasks, start)
				recipe.follow(tasks, start)
			})
		}
		run.followCaptured(tasks, start)
		tasks.Charge(run.Spent, run.Problem)
	})
}

func (r Recipe) follow(tasks *shell.Tasks, start shell.Start) {
	start.Env, start.Shell, start.Flags = r.Env, r.Shell, r.Flags
	for _, sh := range r.Shells {
		line := shell.Line{Source: sh.Source, Conditional: sh.Conditional, Mask: r.Ignored}
		if sh.Ignored {
			line.Mask = &engine.Note{Span: sh.Source.Span(0, len(sh.Source.Text())), Message: "the - in front tells make to ignore its failure"}
		}
		tasks.Run(start, line)
	}
}
