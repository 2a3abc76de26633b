package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// builtin carries out a command that changes the shell, or whose output is known.
func (p *process) builtin(c *model.Command, f flow) (inner []*model.Command, ok bool) {
	switch c.Name {
	case "cd", "pushd", "popd":
		p.changeDir(c)
	case "set":
		p.setBuiltin(c)
	case "shopt":
		if line := (argv.Syntax{}).Parse(c.Args); line.Has("-s") {
			p.options(argv.Strings(line.Operands))
		}
	case "shift":
		p.shift(c, f)
	case "unset", "read", "mapfile", "readarray", "getopts":
		for _, operand := range (argv.Syntax{}).Parse(c.Args).Operands {
			if syntax.ValidName(operand.Value) {
				p.forget(operand.Value, []*model.Command{c})
				if _, exported := p.env[operand.Value]; exported && c.Name == "unset" {
					delete(p.env, operand.Value)
				}
			}
		}
	case "exit":
		p.exited = !f.mayExit
	case "return":
		p.returned = !f.mayReturn
	case "eval":
		if len(c.Args) > 0 && !c.Args[0].Opaque() && !clearsArray(c.Args) {
			at := c.Args[0].Span
			at.End = max(at.End, c.Span.End)
			p.Enter("eval "+at.Text(), func() {
				inner = p.source(script.Of(model.Text{Value: strings.Join(argv.Strings(c.Args), " "), Span: at}), f)
			})
		}
	case "trap":
		p.trap(c, f)
	case "source", ".":
		inner = p.include(c, f)
	case "cp", "ln":
		p.copy(c)
	default:
		if text, known := p.output(c); known {
			p.printed[c] = text
		}
		return nil, false
	}
	return inner, true
}

// clearsArray recognises `eval "$name=()"`, which does not parse without the name, and runs nothing.
func clearsArray(args []model.Word) bool {
	return len(args) == 1 && strings.HasSuffix(args[0].Value, "}=()") && !strings.ContainsAny(args[0].Value, " ;\n")
}

// trap follows a handler where it is set. When it runs is not known, so it changes neither the shell nor the way through the job.
func (p *process) trap(c *model.Command, f flow) {
	if len(c.Args) < 2 {
		return
	}
	handler, now := c.Args[0], p.now
	if !handler.Opaque() && !strings.HasPrefix(handler.Value, "-") && handler.Span.File != nil {
		p.now = ends{}
		p.subshell(func() []*model.Command {
			p.Enter("trap "+handler.Value, func() {
				p.source(script.Of(handler.Text), flow{valuesUnknown: true, mask: f.mask}.branch())
			})
			return nil
		})
		p.now = now
	}
	if c.Args[len(c.Args)-1].Value == "ERR" && soundsFatal(handler.Value) {
		p.errexit = true // it comes to the same
	}
}

func (p *process) changeDir(c *model.Command) {
	p.printed[c] = ""
	if c.Name == "pushd" {
		p.pushed = append(slices.Clip(p.pushed[max(len(p.pushed)-maxItems, 0):]), p.dir)
	}
	from := p.dir
	switch target := (argv.Syntax{}).Parse(c.Args).First(); {
	case c.Name == "popd" && len(p.pushed) > 0:
		p.dir, p.pushed = p.pushed[len(p.pushed)-1], p.pushed[:len(p.pushed)-1]
	case target == "-" && p.variables["OLDPWD"] != nil && len(p.variables["OLDPWD"].words) == 1:
		p.dir = p.variables["OLDPWD"].words[0].Value
	case target == "-", target == "":
		p.dir = "${HOME}"
	default:
		p.dir = model.Join(p.dir, target)
	}
	// A path that climbs out of a variable has lost it, and one that grows without end means nothing.
	if !strings.HasPrefix(p.dir, "/") && !strings.HasPrefix(p.dir, "$") || len(p.dir) > 4096 {
		p.dir = "${PWD}"
	}
	p.bind("OLDPWD", &variable{words: []model.Word{{Text: model.Text{Value: from}}}})
}

func (p *process) setBuiltin(c *model.Command) {
	options := c.Args
	if i := slices.IndexFunc(options, func(w model.Word) bool { return w.Value == "--" }); i >= 0 {
		if options, p.args = c.Args[:i], c.Args[i+1:]; c.Conditional {
			more := p.unknown("args") // once, however often a loop adds to them
			p.args = append(slices.DeleteFunc(slices.Clone(p.args), func(w model.Word) bool { return w.Value == more.Value }), more)
		}
	}
	p.options(argv.Strings(options))
}

func (p *process) shift(c *model.Command, f flow) {
	n := 1
	if len(c.Args) > 0 {
		n, _ = strconv.Atoi(c.Args[0].Value)
	}
	if f.mayReturn || n < 1 || n > len(p.args) {
		p.args = nil
	} else {
		p.args = p.args[n:]
	}
}

// copy notes that a file of the repository now lies at another path too.
func (p *process) copy(c *model.Command) {
	operands := argv.Syntax{Valued: "-t"}.Parse(c.Args).Operands
	if len(operands) < 2 {
		return
	}
	to := c.Abs(operands[len(operands)-1].Value)
	for _, operand := range operands[:len(operands)-1] {
		if from, presence := c.Locate(p.Snapshot, operand.Value); presence == model.Present {
			// Whether the target is a directory is not known, so it is noted as both.
			p.Mounts = &model.Mount{At: path.Join(to, path.Base(operand.Value)), Source: from, Earlier: p.Mounts}
			if _, presence := p.Mounts.Locate(p.Snapshot, to); presence != model.Present {
				p.Mounts = &model.Mount{At: to, Source: from, Earlier: p.Mounts}
			}
		}
	}
}

// output returns what a command prints, if that depends on nothing but its arguments.
func (p *process) output(c *model.Command) (string, bool) {
	switch c.Name {
	case "pwd":
		return c.Dir, true
	case "git":
		if c.Is("git rev-parse --show-toplevel") && p.Job.Kind != model.ImageStage {
			_, inCheckout := model.Within(c.Dir, model.Checkout)
			return model.Checkout, inCheckout || p.Job.Kind == model.Standalone
		}
	case "echo":
		if len(c.Args) == 1 {
			return c.Args[0].Value, true
		}
	case "dirname", "basename", "realpath", "readlink":
		operands := argv.Syntax{}.Parse(c.Args).Operands
		switch {
		case len(operands) != 1 || operands[0].Opaque():
		case c.Name == "dirname":
			return path.Dir(operands[0].Value), true
		case c.Name == "basename":
			return path.Base(operands[0].Value), true
		default:
			return c.Abs(operands[0].Value), true
		}
	}
	return "", false
}
