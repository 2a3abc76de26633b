package tasktable

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

var deno = tool{"deno.json deno.jsonc", &engine.Parser[*table]{Parse: parseDeno}}

// Deno follows `deno task`.
var Deno = deno.runner("deno", callDeno)

func parseDeno(r *engine.Reading) (*table, error) {
	if !strings.Contains(r.Text, `"tasks"`) {
		return nil, engine.ErrOtherFormat
	}
	root, err := tree.JSONC(r)
	if err != nil {
		return nil, engine.ErrOtherFormat
	}
	listed := &table{}
	for _, member := range root.Get("tasks").Members() {
		one := &task{name: member.Key().Value, needs: member.Get("dependencies").Values(), shell: "sh"}
		if command := cmp.Or(member.Get("command"), member); command.Kind() == tree.String {
			one.scripts = []*script.Source{script.Of(command.Text()).In(script.JSON)}
		}
		listed.add(one)
	}
	return listed, nil
}

func callDeno(w *shell.Walker, start shell.Start, c *model.Command) {
	syntax := argv.Syntax{Valued: "-c --config --cwd -f --filter -L --log-level", Ordered: true}
	before := syntax.Parse(c.Args)
	if before.First() != "task" {
		return
	}
	line := syntax.Parse(before.Operands[1:])
	if line.Has("--cwd -f --filter --eval") { // the task is another, or runs elsewhere
		return
	}
	file, at := w.Nearest(start.Dir, deno.files)
	if line.Has("-c --config") {
		file, at = w.Given(start.Dir, line.Value("-c --config").Value, deno.files)
	}
	deno.call(w, start, file, at, line.First())
}
