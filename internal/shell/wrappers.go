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
		return wrapper{valued: "-u -C -S --unset --chdir --split-string"}, true
	case "exec", "command", "builtin", "nohup", "time", "eatmydata", "setsid", "retry", "travis_retry", "chronic", "busybox", "fakeroot",
		"dumb-init", "tini", "caffeinate", "unbuffer", "linux32", "linux64", "proxychains", "proxychains4", "dbus-run-session", "cross-env":
		return wrapper{}, true
	case "nice", "ionice", "stdbuf":
		return wrapper{valued: "-n -c -i -o -e"}, true
	case "xargs":
		return wrapper{valued: "-a -d -E -I -L -n -P -s"}, true
	case "xvfb-run":
		return wrapper{valued: "-s -n -e -f"}, true
	case "timeout":
		return wrapper{valued: "-s -k --signal --kill-after", skip: 1}, true
	case "gosu", "su-exec", "setuidgid", "taskset", "chrt":
		return wrapper{skip: 1}, true
	case "setpriv", "unshare":
		return wrapper{valued: "--reuid --regid --groups --inh-caps --map-user --map-group"}, true
	}
	// $SUDO holds sudo or nothing.
	return wrapper{}, strings.HasPrefix(name, "${") && strings.Contains(strings.ToLower(name), "sudo")
}

// neverVerbs are programs whose names no other program has as a subcommand, so a variable in front of one holds a wrapper.
const neverVerbs argv.Set = "curl wget git sh bash tar unzip dpkg apt apk dnf yum apt-get apt-key gpg npm npx yarn pnpm pip3"

// unwrap takes off the wrappers in front of a program, and adds the variables that they set.
func (p *process) unwrap(words []model.Word, env map[string]model.Word) ([]model.Word, map[string]model.Word) {
	for range maxItems {
		if len(words) == 0 {
			break
		}
		program := words[0]
		name := path.Base(program.Value)
		w, ok := wrapperNamed(name)
		if !ok && (len(words) < 3 || !words[0].Opaque() || !neverVerbs.Has(words[1].Value)) {
			break
		}
		line := argv.Syntax{Valued: w.valued, Ordered: true}.Parse(words[1:])
		if name == "command" && line.Has("-v -V") {
			break
		}
		words = line.Operands[min(w.skip, len(line.Operands)):]
		if name == "env" && line.Has("-S --split-string") {
			words = append(splitAtSpaces(line.Value("-S --split-string")), words...)
		} else if name == "sudo" && len(words) == 0 && line.Has("-i -s --login --shell") {
			return []model.Word{at("sh", program)}, env
		}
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

func splitAtSpaces(word model.Word) []model.Word {
	var words []model.Word
	for field := range strings.FieldsSeq(word.Value) {
		words = append(words, at(strings.Trim(field, `"'`), word))
	}
	return words
}

// at returns a word that is not written, in the place of one that is.
func at(value string, place model.Word) model.Word {
	return model.Word{Text: model.Text{Value: value, Span: place.Span}}
}

// withInput marks where xargs puts what it reads.
func withInput(words []model.Word, mark string) []model.Word {
	const input = "${input}"
	words = slices.Clone(words)
	if mark == "" {
		return append(words, at(input, words[0]))
	}
	for i := range words {
		words[i].Value = strings.Replace(words[i].Value, mark, input, maxItems)
	}
	return words
}

// versioned are the programs that are also installed under a name that ends in their version.
const versioned argv.Set = "python pip pypy php ruby perl lua node bash gpg"

// name returns the name under which tables know a program, and its arguments.
func name(words []model.Word) (string, []model.Word) {
	base, args := strings.TrimSuffix(path.Base(words[0].Value), ".exe"), words[1:]
	if family := strings.TrimRight(base, "0123456789."); family != base && versioned.Has(family) {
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
