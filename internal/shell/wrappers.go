package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A wrapper is a program that only runs another.
type wrapper struct {
	valued argv.Set
	// skip is the number of operands before the other program.
	skip int
}

func wrapperNamed(name string) (wrapper, bool) {
	switch name {
	case "sudo", "doas":
		return wrapper{valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir"}, true
	case "env":
		return wrapper{valued: "-u -C --unset --chdir"}, true
	case "exec", "command", "builtin", "nohup", "time", "eatmydata", "setsid", "retry", "travis_retry", "chronic":
		return wrapper{}, true
	case "nice", "ionice", "stdbuf":
		return wrapper{valued: "-n -c -i -o -e"}, true
	case "xargs":
		return wrapper{valued: "-a -d -E -I -L -n -P -s"}, true
	case "xvfb-run":
		return wrapper{valued: "-s -n -e -f"}, true
	case "timeout":
		return wrapper{valued: "-s -k --signal --kill-after", skip: 1}, true
	case "gosu", "su-exec":
		return wrapper{skip: 1}, true
	}
	// $SUDO holds sudo or nothing.
	return wrapper{}, strings.HasPrefix(name, "${") && strings.Contains(strings.ToLower(name), "sudo")
}

// unwrap takes off the wrappers in front of a program, and adds the variables that they set.
func (p *process) unwrap(words []model.Word, env map[string]model.Word) ([]model.Word, map[string]model.Word) {
	for range maxItems {
		if len(words) == 0 {
			break
		}
		name := path.Base(words[0].Value)
		w, ok := wrapperNamed(name)
		if !ok {
			break
		}
		line := argv.Syntax{Valued: w.valued, Ordered: true}.Parse(words[1:])
		if name == "command" && line.Has("-v -V") {
			break
		}
		words = line.Operands[min(w.skip, len(line.Operands)):]
		for copied := false; len(words) > 0; words = words[1:] {
			variable, _, assigns := strings.Cut(words[0].Value, "=")
			if !assigns || !syntax.ValidName(variable) {
				break
			}
			if !copied {
				env, copied = p.copyOf(env), true
			}
			env[variable] = argv.From(words[0], len(variable)+1)
		}
		if name == "xargs" && len(words) > 0 {
			words = withInput(words, line.Value("-I").Value)
		}
	}
	return words, env
}

// withInput marks where xargs puts what it reads.
func withInput(words []model.Word, mark string) []model.Word {
	const input = "${input}"
	words = slices.Clone(words)
	if mark == "" {
		return append(words, model.Word{Text: model.Text{Value: input, Span: words[0].Span}})
	}
	for i := range words {
		words[i].Value = strings.Replace(words[i].Value, mark, input, maxItems)
	}
	return words
}

// name returns the name under which tables know a program, and its arguments.
func name(words []model.Word) (string, []model.Word) {
	base, args := strings.TrimSuffix(path.Base(words[0].Value), ".exe"), words[1:]
	if family := strings.TrimRight(base, "0123456789."); family == "python" || family == "pip" || family == "pypy" {
		base = family
	} else if i := strings.IndexByte(base, '$'); i > 0 && (strings.HasPrefix(base, "python") || base[:i] == "pip") {
		base = strings.TrimRight(base[:i], "0123456789.")
	}
	if base != "python" && base != "pypy" && base != "py" && !strings.HasPrefix(base, "${") {
		return base, args
	}
	for i := 0; i < len(args) && strings.HasPrefix(args[i].Value, "-") && args[i].Value != "-c"; i++ {
		switch option := args[i].Value; {
		case option == "-W" || option == "-X":
			i++
		case strings.HasSuffix(option, "m") && option[1] != '-' && i+1 < len(args):
			return args[i+1].Value, args[i+2:]
		case strings.HasPrefix(option, "-m") && len(option) > 2:
			return option[2:], args[i+1:]
		}
	}
	return base, args
}

// runs returns the command that a tool runs in its project's environment, as `uv run` does.
func runs(c *model.Command) []model.Word {
	var options argv.Syntax
	verbs := argv.Set("run")
	switch c.Name {
	case "uv":
		options.Valued = argv.UVValued
	case "poetry", "pdm", "pipenv", "hatch", "pixi":
		options.Valued = "-C --directory -P --project -p -e --environment --manifest-path"
	case "conda", "mamba", "micromamba":
		options.Valued = "-n --name -p --prefix"
	case "corepack":
		if len(c.Args) > 0 && argv.Set("npm npx pnpm pnpx yarn").Has(c.Args[0].Value) {
			return c.Args
		}
		return nil
	case "go":
		verbs = "run tool"
	default:
		return nil
	}
	options.Ordered = true
	verb, line := options.Parse(c.Args).Then(options)
	if !verbs.Has(verb) || len(line.Operands) == 0 {
		return nil
	}
	if c.Name == "go" { // only lockcheck's own commands mean something to a rule
		if module, _, _ := strings.Cut(line.First(), "@"); path.Base(module) != "lockcheck" {
			return nil
		}
		line.Operands[0].Value = "lockcheck"
	}
	return line.Operands
}
