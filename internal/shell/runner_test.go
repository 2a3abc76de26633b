package shell_test

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// lister is a runner whose file has a program on each line, and no shell.
var lister = &shell.Runner{
	Programs: "list",
	Call: func(w *shell.Walker, start shell.Start, c *model.Command) {
		file := w.OpenTasks(start.Dir, c.Args[0].Value)
		w.Enter("list "+file.Path, func() {
			w.Tasks(func(tasks *shell.Tasks) {
				for text := range strings.Lines(file.Text()) {
					var line shell.Line
					for word := range strings.FieldsSeq(text) {
						line.Words = append(line.Words, model.Word{Text: model.Text{Value: word, Span: file.Whole()}})
					}
					tasks.Run(start, line)
				}
			})
		})
	},
}

func TestTheShellFollowsOnlyTheRunnersThatItIsGiven(t *testing.T) {
	s := ruletest.Files{"ci.sh": "make\nlist tasks\n", "tasks": "first | x\nlist tasks\nlast\n", "Makefile": "all:\n\tmade\n"}.Snapshot()
	job := &model.Job{}
	view := script.NewView(s, func(*engine.Snapshot, string) bool { return false })
	w := shell.NewWalker(view, shell.Runners{lister}, job, &model.Mount{At: model.Checkout, Source: "."})
	w.Standalone(shell.Start{Dir: model.Checkout}, s.File("ci.sh"), "ci.sh")
	var names []string
	for _, c := range job.Commands {
		names = append(names, c.Name)
	}
	if got, want := strings.Join(names, " "), "make list first list last"; got != want {
		t.Errorf("the commands are %q, want %q", got, want)
	}
}
