package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
	"github.com/lockcheck/lockcheck/internal/format/makefile"
	"github.com/lockcheck/lockcheck/internal/format/script"
)

// Syntax is how a shell reads its own arguments.
var Syntax = argv.Syntax{Valued: "-o -O --rcfile --init-file", Ordered: true}

// follow goes on into the script, or the make targets, that a command starts.
func (p *process) follow(c *model.Command) {
	start := Start{Dir: c.Dir, Env: c.Env, Step: c.Step, Caller: c, Conditional: c.Conditional, Mask: c.Mask}
	switch {
	case c.Name == "make" || c.Name == "gmake":
		p.make(start, c.Args)
	case script.IsShell(c.Name):
		p.shell(start, c)
	case c.Name == "su" || c.Name == "runuser":
		if text := (argv.Syntax{Valued: "-c --command -s -u -g"}).Parse(c.Args).Value("-c --command"); text.Value != "" {
			p.inline(start, text, nil)
		}
	case strings.Contains(c.Program.Value, "/"):
		p.executable(start, c.Program.Value, c.Args)
	case p.Job.Kind == model.ImageStage: // an image keeps its own scripts on the path
		p.executable(start, "/usr/local/bin/"+c.Program.Value, c.Args)
	}
}

func (p *process) shell(start Start, c *model.Command) {
	line := Syntax.Parse(c.Args)
	start.Flags = argv.Strings(c.Args[:len(c.Args)-len(line.Operands)])
	switch {
	case line.Has("-n"):
	case line.Has("-c") && len(line.Operands) > 0:
		p.inline(start, line.Operands[0], line.Operands[min(2, len(line.Operands)):])
	case len(line.Operands) > 0 && !line.Has("-s"):
		p.scriptFile(start, line.First(), line.Operands[1:], false)
	case c.Input.Value != "":
		p.inline(start, c.Input, line.Operands)
	}
}

func (p *process) inline(start Start, text model.Word, args []model.Word) {
	if !text.Opaque() && text.Span.File != nil {
		child := p.process(start)
		child.args = append(child.args, args...)
		p.enter("inline "+text.Value, func() { child.source(script.Of(text.Text), flow{}) })
	}
}

func (p *process) executable(start Start, name string, args []model.Word) {
	switch file := p.open(start.Dir, name); {
	case file == nil:
	case Interpreter(file) == "make":
		p.makeGoals(start, makefile.Call{}, []string{name}, args)
	case script.IsShell(Interpreter(file)):
		p.scriptFile(start, name, args, true)
	}
}

// scriptFile follows a script of the repository in a new shell.
func (p *process) scriptFile(start Start, name string, args []model.Word, executed bool) {
	file := p.open(start.Dir, name)
	f, ok := script.Get(p.View, script.Parser, file)
	if !ok {
		return
	}
	child := p.process(start)
	child.name, child.args = model.Join(start.Dir, name), append(child.args, args...)
	if executed {
		child.options(f.Shebang)
	}
	p.enter(file.Path, func() { child.run(f.Script, flow{}) })
}

// include follows `source FILE`.
func (p *process) include(c *model.Command, f flow) (commands []*model.Command) {
	if len(c.Args) == 0 {
		return nil
	}
	name := c.Abs(c.Args[0].Value)
	if path.Base(name) == "activate" {
		p.export("VIRTUAL_ENV", model.Word{Text: model.Text{Value: path.Dir(path.Dir(name)), Span: c.Span}})
	}
	file := p.open(p.dir, c.Args[0].Value)
	if included, ok := script.Get(p.View, script.Parser, file); ok {
		outer, caller := p.state, p.start.Caller
		p.file, p.start.Caller, f.mayReturn = name, c, false
		if len(c.Args) > 1 {
			p.args = c.Args[1:]
		}
		p.enter(file.Path, func() { commands = p.run(included.Script, f) })
		p.file, p.args, p.start.Caller, p.returned = outer.file, outer.args, caller, false
	}
	return commands
}

func (w *Walker) make(start Start, args []model.Word) {
	line := argv.Syntax{Valued: "-C --directory -f --file --makefile -I -o -W"}.Parse(args)
	if line.Has("-n --dry-run --just-print -q -v --version -h --help") {
		return
	}
	for _, dir := range line.Values("-C --directory") {
		start.Dir = model.Join(start.Dir, dir.Value)
	}
	if line.Has("-i --ignore-errors") {
		start.Mask = &engine.Note{Span: start.Caller.Span, Message: "make is told to ignore errors"}
	}
	names := argv.Strings(line.Values("-f --file --makefile"))
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if len(names) == 0 && w.open(start.Dir, name) != nil {
			names = []string{name}
		}
	}
	var call makefile.Call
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
	for _, goal := range goals(run) {
		run.Make(goal, func(recipe makefile.Recipe) { w.recipe(start, recipe) })
	}
	if run.Problem != nil {
		w.stop(run.Problem.Span, run.Problem.Kind, "%s", run.Problem.Message)
	}
	w.spend(run.Spent/bytesPerStep, func() engine.Span { return w.Job.Name.Span })
}

func (w *Walker) recipe(start Start, recipe makefile.Recipe) {
	start.Env, start.Flags = recipe.Env, recipe.Flags
	for _, shell := range recipe.Shells {
		at := shell.Source.Span(0, len(shell.Source.Text()))
		if base := strings.ToLower(recipe.Shell); strings.HasPrefix(base, "powershell") || strings.HasPrefix(base, "pwsh") ||
			strings.HasPrefix(base, "cmd") {
			w.Job.Unread = append(w.Job.Unread, model.Text{Value: shell.Source.Text(), Span: at})
			continue
		}
		f := flow{conditional: shell.Conditional, unheeded: shell.Ignored}
		if shell.Ignored {
			f.mask = &engine.Note{Span: at, Message: "the - in front tells make to ignore its failure"}
		}
		w.process(start).source(shell.Source, f)
	}
}

// Interpreter returns the program that runs a file: the one in its first line, or sh for NAME.sh.
// It reads only the start, since a file with no extension may as well be data.
func Interpreter(file *engine.File) string {
	name := interpreterOf(file.Head())
	if ext := path.Ext(file.Path); ext == ".sh" || ext == ".bash" {
		return cmp.Or(name, "sh")
	}
	return name
}

func interpreterOf(text string) string {
	if shebang := script.Shebang(text); shebang != nil {
		return shebang[0]
	}
	return ""
}
