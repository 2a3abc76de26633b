package shell

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// Syntax is how a shell reads its own arguments.
var Syntax = argv.Syntax{Valued: "-o -O --rcfile --init-file", Ordered: true}

// follow goes on into the script, or the tasks, that a command starts. Of `sh -c`, it returns the commands that write its output.
func (p *process) follow(c *model.Command) []*model.Command {
	start := startedBy(c)
	switch runner := p.runners.Started(c.Name); {
	case runner != nil && !p.isOwnScript(c):
		runner.Call(p.Walker, start, c)
	case script.IsShell(c.Name):
		return p.shell(start, c)
	case strings.Contains(c.Program.Value, "/"):
		p.executable(start, c.Program.Value, c.Args)
	case p.Job.Kind == model.ImageStage: // an image keeps its own scripts on the path
		p.executable(start, "/usr/local/bin/"+c.Program.Value, c.Args)
	}
	return nil
}

// isOwnScript reports whether a program is a shell script of the repository, as ./task may be.
func (p *process) isOwnScript(c *model.Command) bool {
	if !strings.Contains(c.Program.Value, "/") {
		return false
	}
	file := p.Open(c.Dir, c.Program.Value)
	return file != nil && script.IsShell(Interpreter(file))
}

func startedBy(c *model.Command) Start {
	return Start{Dir: c.Dir, Env: c.Env, Step: c.Step, Caller: c, Conditional: c.Conditional, Mask: c.Mask}
}

func (p *process) shell(start Start, c *model.Command) []*model.Command {
	line := Syntax.Parse(c.Args)
	start.Shell = c.Name
	start.Flags = argv.Strings(c.Args[:len(c.Args)-len(line.Operands)])
	switch {
	case line.Has("-n"):
	case line.Has("-c") && len(line.Operands) > 0:
		f := flow{pipe: c.Pipe}
		if c.Input.Value != "" { // as in `su -c sh <<END`
			f.input = &c.Input
		}
		return p.inline(start, line.Operands[0], line.Operands[min(2, len(line.Operands)):], f)
	case len(line.Operands) > 0 && !line.Has("-s"):
		p.scriptFile(start, line.First(), line.Operands[1:], false)
	case c.Input.Value != "":
		return p.inline(start, c.Input, line.Operands, flow{})
	case c.InputFile.Value != "":
		p.scriptFile(start, c.InputFile.Value, line.Operands, false)
	}
	return nil
}

func (p *process) inline(start Start, text model.Word, args []model.Word, f flow) (commands []*model.Command) {
	if !text.Opaque() && text.Span.File != nil {
		child := p.process(start)
		child.args = append(child.args, args...)
		p.Enter("inline "+text.Value, func() { commands = child.source(script.Of(text.Text).In(script.Argument), f) })
		child.finish()
	}
	return commands
}

func (p *process) executable(start Start, name string, args []model.Word) {
	file := p.Open(start.Dir, name)
	if file == nil {
		return
	}
	if script.IsShell(Interpreter(file)) {
		p.scriptFile(start, name, args, true)
	} else if runner := p.runners.Interpreting(file); runner != nil {
		runner.Execute(p.Walker, start, name, args)
	}
}

// scriptFile follows a script of the repository in a new shell.
func (p *process) scriptFile(start Start, name string, args []model.Word, executed bool) {
	file := p.Open(start.Dir, name)
	f, ok := script.Parser.Get(p.Snapshot, file)
	if !ok {
		return
	}
	if executed {
		start.Shell, start.Flags = f.Shell(p.start.Shell), f.Shebang
	}
	child := p.process(start)
	child.name, child.args = model.Join(start.Dir, name), append(child.args, args...)
	p.Enter(file.Path, func() { child.run(f.Script, flow{}) })
	child.finish()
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
	file := p.Open(p.dir, c.Args[0].Value)
	if included, ok := script.Parser.Get(p.Snapshot, file); ok {
		outer, caller := p.state, p.start.Caller
		p.file, p.start.Caller, f.mayReturn = name, c, false
		if len(c.Args) > 1 {
			p.args = c.Args[1:]
		}
		shared, _ := libraries.Peek(file) // it has been read, and without them it is only slower
		f.exempt = f.exempt && p.start.Shell == "bash"
		p.returning(func() { p.Enter(file.Path, func() { commands = p.run(included.Script, f, shared...) }) })
		p.file, p.args, p.start.Caller, p.returned = outer.file, outer.args, caller, false
	}
	return commands
}

// Interpreter returns the program that runs a file: the one in its first line, or sh for NAME.sh.
// It reads only the start, since a file with no extension may as well be data.
func Interpreter(file *engine.File) string {
	name := interpreterOf(file.Head())
	if ext := path.Ext(file.Path); ext == ".sh" || ext == ".bash" || ext == ".ksh" {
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
