package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A launcher runs another program on the same files. Unlike a wrapper, it is a command of the job too, since it may fetch something itself.
type launcher struct {
	// verbs are its subcommands that do so. With none, it always does.
	verbs, valued argv.Set
	// skip is the number of operands before the other program.
	skip int
	// after has the arguments that the other program follows, and text the options that take it as a text for a shell.
	after, text argv.Set
}

func launcherNamed(name string) (launcher, bool) {
	switch name {
	case "uv":
		return launcher{verbs: "run", valued: argv.UVValued}, true
	case "poetry", "pdm", "pipenv", "hatch", "pixi", "rye":
		return launcher{verbs: "run", valued: "-C --directory -P --project -p -e --environment --manifest-path"}, true
	case "conda", "mamba", "micromamba":
		return launcher{verbs: "run", valued: "-n --name -p --prefix"}, true
	case "go":
		return launcher{verbs: "run tool"}, true
	case "mise", "rtx":
		return launcher{verbs: "exec x", valued: "-C --cd -E --env", after: "--", text: "-c --command"}, true
	case "asdf", "rbenv", "pyenv", "nodenv", "goenv", "fnm", "bundle", "opam", "aqua":
		return launcher{verbs: "exec", valued: "--using --switch --gemfile"}, true
	case "volta", "devbox":
		return launcher{verbs: "run", valued: "--node --npm --yarn --pnpm --env -c --config"}, true
	case "direnv", "rustup", "nvm":
		return launcher{verbs: "exec run", skip: 1}, true
	case "op", "doppler", "infisical", "dotenvx", "aws-vault", "chamber", "flox", "devenv", "scl":
		return launcher{verbs: "run exec activate shell enable", after: "--"}, true
	case "nix":
		return launcher{verbs: "develop shell", valued: "--extra-experimental-features --experimental-features", after: "-c --command"}, true
	case "nix-shell":
		return launcher{text: "--run --command"}, true
	case "su", "runuser", "script", "sg":
		return launcher{after: "--", text: "-c --command"}, true
	case "flock":
		return launcher{valued: "-w --timeout -E", skip: 1, text: "-c --command"}, true
	case "find":
		return launcher{after: "-exec -execdir"}, true
	}
	return launcher{}, false
}

// runs returns the command that a launcher runs, as `uv run` does.
func runs(c *model.Command) []model.Word {
	if c.Name == "corepack" && len(c.Args) > 0 && argv.Set("npm npx pnpm pnpx yarn").Has(c.Args[0].Value) {
		return c.Args
	}
	l, ok := launcherNamed(c.Name)
	if !ok {
		return nil
	}
	words := l.command(c)
	switch {
	case len(words) == 0 && c.Name == "su":
		return []model.Word{at("sh", c.Program)}
	case len(words) == 0:
	case c.Name == "go": // only lockcheck's own commands mean something to a rule
		if module, _, _ := strings.Cut(words[0].Value, "@"); path.Base(module) != "lockcheck" {
			return nil
		}
		words[0].Value = "lockcheck"
	case c.Name == "find":
		if end := slices.IndexFunc(words, func(w model.Word) bool { return w.Value == ";" || w.Value == "+" }); end >= 0 {
			return withInput(words[:end], "{}")
		}
	}
	return words
}

func (l launcher) command(c *model.Command) []model.Word {
	if l.verbs != "" && !slices.ContainsFunc(c.Args, func(w model.Word) bool { return l.verbs.Has(w.Value) }) {
		return nil // quickly, since most runs of go or uv launch nothing
	}
	options := argv.Syntax{Valued: l.valued, Ordered: true}
	line := options.Parse(c.Args)
	if l.verbs != "" {
		var verb string
		if verb, line = line.Then(options); !l.verbs.Has(verb) {
			return nil
		}
	}
	own := c.Args
	if l.after == "" && l.text != "" && len(line.Operands) > l.skip && l.skip > 0 { // a later -c is the other program's
		own = own[:len(own)-len(line.Operands)+l.skip+1]
	}
	end := slices.IndexFunc(own, func(w model.Word) bool { return l.after.Has(w.Value) })
	if end >= 0 {
		return c.Args[end+1:]
	}
	if asked := (argv.Syntax{Valued: l.text}); l.text != "" && asked.Parse(own).Has(l.text) {
		return inShell(c, asked.Parse(c.Args).Value(l.text))
	}
	if l.after != "" || l.text != "" && l.skip == 0 {
		return nil
	}
	return line.Operands[min(l.skip, len(line.Operands)):]
}

// inShell returns the command with which a program has a shell run a text.
func inShell(c *model.Command, text model.Word) []model.Word {
	return []model.Word{at("sh", c.Program), at("-c", c.Program), text}
}
