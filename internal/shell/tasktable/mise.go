package tasktable

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

var mise = tool{"mise.toml .mise.toml", &engine.Parser[*table]{Parse: parseMise}}

// Mise follows `mise run`.
var Mise = mise.runner("mise", callMise)

func parseMise(r *engine.Reading) (*table, error) {
	if !strings.Contains(r.Text, "tasks") {
		return nil, engine.ErrOtherFormat
	}
	root, err := tree.TOML(r)
	if err != nil {
		return nil, engine.ErrOtherFormat
	}
	listed := &table{}
	for _, member := range root.Get("tasks").Members() {
		one := &task{name: member.Key().Value, needs: values(member.Get("depends")), flags: []string{"-e"}}
		one.shell, _, _ = strings.Cut(cmp.Or(member.Get("shell").Value(), "sh"), " ")
		if dir := member.Get("dir"); dir.Kind() == tree.String {
			one.dir = render(dir.Text(), root.Get("vars")).Text()
		}
		for _, step := range cmp.Or(member.Get("run"), member).OneOrMany() {
			if step.Kind() == tree.String && isShell(step.Value(), one.shell) {
				one.scripts = append(one.scripts, render(step.Text(), root.Get("vars")))
			}
		}
		listed.add(one, values(member.Get("alias"))...)
	}
	return listed, nil
}

func values(n *tree.Node) (all []string) {
	for _, item := range n.OneOrMany() {
		all = append(all, item.Value())
	}
	return all
}

// isShell reports whether a script is for a shell, by its first line or else by the task's program.
func isShell(text, program string) bool {
	if shebang := script.Shebang(strings.TrimSpace(text)); shebang != nil {
		program = shebang[0]
	}
	return script.IsShell(path.Base(program))
}

// maxVariable bounds what one use of a variable may add to a script.
const maxVariable = 1024

// render fills in a template. Literal variables are put in, other expressions stay unknown, and every branch is kept.
func render(text model.Text, vars *tree.Node) *script.Source {
	from, to := script.Of(text), &script.Source{}
	raw, done := from.Text(), 0
	for i := 0; i+1 < len(raw); i++ {
		closer := "}}"
		if raw[i:i+2] == "{%" {
			closer = "%}"
		} else if raw[i:i+2] != "{{" {
			continue
		}
		inside, _, closed := strings.Cut(raw[i+2:], closer)
		if !closed {
			break
		}
		to.Append(from, done, i)
		done = i + len(inside) + 2*len(closer)
		if closer == "}}" {
			to.Insert(evaluate(strings.Trim(inside, "- "), vars), from.Span(i, done))
		}
		i = done - 1
	}
	to.Append(from, done, len(raw))
	return to
}

func evaluate(expression string, vars *tree.Node) string {
	if name, ok := strings.CutPrefix(expression, "vars."); ok {
		if value := vars.Get(name).Value(); value != "" && len(value) <= maxVariable && !strings.Contains(value, "{{") {
			return value
		}
	}
	if expression == "config_root" {
		return "."
	}
	return script.Placeholder(expression)
}

func callMise(w *shell.Walker, start shell.Start, c *model.Command) {
	syntax := argv.Syntax{Valued: "-C --cd -E --env -j --jobs -o --output -s --shell -t --tool", Ordered: true}
	line := syntax.Parse(c.Args)
	dir := model.Join(start.Dir, line.Value("-C --cd").Value)
	if verb := line.First(); verb != "run" && verb != "r" {
		return
	}
	line = syntax.Parse(line.Operands[1:])
	file, at := w.Nearest(model.Join(dir, line.Value("-C --cd").Value), mise.files)
	mise.call(w, start, file, at, cmp.Or(line.First(), "default"))
	for i, word := range line.Operands {
		if word.Value == ":::" && i+1 < len(line.Operands) {
			mise.call(w, start, file, at, line.Operands[i+1].Value)
		}
	}
}
