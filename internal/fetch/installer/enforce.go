package installer

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file has the edits that make an install enforce its lock. obstacle.go says when there is to be none.

// contrary has the options that only undo the one which enforces a lock.
const contrary argv.Set = "--no-frozen-lockfile --frozen-lockfile=false --no-immutable --frozen=false"

// enforcing returns the edit that makes a command, written as typed, enforce its lock, or nil.
func (c *call) enforcing(m locks.Tool, how stance, typed string) *engine.Fix {
	option, verb := lastField(m.Enforce), lastField(typed)
	switch tool, _, _ := strings.Cut(typed, " "); {
	case typed == "cargo install --path":
		if CargoBuilds.Get(c.snapshot).Bool { // it then takes a second command
			return nil
		}
		return c.withOption("install", "--locked")
	case how == departs:
		// With no program before it that could have changed the manifest, the option serves nothing.
		i := slices.IndexFunc(c.Args, func(w model.Word) bool { return contrary.Has(w.Value) })
		if i < 0 || c.unknownWriter || tool == "npm" || tool == "bun" {
			return nil
		}
		return c.withWord(c.Args[i], option)
	case tool == "npm":
		return c.cleanInstall(verb)
	case tool == "bundle":
		return c.withVariable("BUNDLE_FROZEN=true")
	case tool == "mix":
		return c.checkedByMix(option)
	case typed == "yarn" && len(c.Args) == 0:
		return c.after(c.Program, "install", option)
	case typed == "yarn", typed == "xcodebuild":
		return c.after(c.lastWord(), option)
	case typed == "cargo nextest":
		return c.withOption("run", option)
	case typed == "dotnet restore":
		return c.after(c.lastWord(), "--locked-mode")
	case typed == "nuget restore":
		return c.after(c.lastWord(), "-LockedMode")
	case tool == "dotnet", tool == "msbuild":
		return c.withOption(verb, "-p:RestoreLockedMode=true")
	case tool == "bun": // `bun ci` is much younger than the option
		return c.withOption(verb, "--frozen-lockfile")
	case tool == "pdm": // `pdm sync` would install a stale lock without a word
		return c.withOption(verb, "--check")
	case tool == "pipenv":
		return c.withOption(verb, "--deploy")
	case argv.Set("add focus exec x use u").Has(verb) && tool != "mise", typed == "pnpm run", typed == "mise use", !strings.HasPrefix(option, "--"):
		return nil
	}
	return c.withOption(verb, option)
}

func lastField(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }

// npmCIOptions are those that mean the same to `npm ci` as to `npm install`.
const npmCIOptions argv.Set = "--production --omit --include --only --also --dev --no-optional --optional --ignore-scripts --foreground-scripts " +
	"--audit --no-audit --fund --no-fund --progress --no-progress --color --no-color --no-update-notifier --loglevel --silent -s --quiet -q --verbose -d --timing " +
	"--prefer-offline --prefer-online --offline --cache --registry --userconfig --maxsockets --fetch-retries --fetch-timeout --fetch-retry-maxtimeout " +
	"--fetch-retry-mintimeout --legacy-peer-deps --strict-peer-deps --force -f --unsafe-perm --no-bin-links --no-save --engine-strict " +
	"--prefix -C -w --workspace --workspaces --include-workspace-root --os --cpu --libc --frozen-lockfile --allow-git --allow-remote --allow-scripts"

func (c *call) cleanInstall(verb string) *engine.Fix {
	line := argv.Syntax{Valued: npmValued, Booleans: true}.Parse(c.Args)
	if len(line.Operands) != 1 || slices.ContainsFunc(line.Options, func(o argv.Option) bool { return !npmCIOptions.Has(o.Name) }) {
		return nil
	}
	if verb == "it" || verb == "install-test" {
		return c.withWord(line.Operands[0], "install-ci-test")
	}
	return c.withWord(line.Operands[0], "ci")
}

// checkedByMix allows for `mix do`, where a comma ends a task's arguments.
func (c *call) checkedByMix(option string) *engine.Fix {
	task, found := c.arg("deps.get,")
	if !found {
		return c.withOption("deps.get", option)
	}
	bare, added := c.withWord(task, "deps.get"), c.after(task, option+",")
	if bare == nil || added == nil {
		return nil
	}
	return &engine.Fix{Title: "Add " + option + " to `mix`", Edits: slices.Concat(bare.Edits, added.Edits)}
}

func (c *call) arg(value string) (model.Word, bool) {
	if i := slices.IndexFunc(c.Args, func(w model.Word) bool { return w.Value == value }); i >= 0 {
		return c.Args[i], true
	}
	return model.Word{}, false
}

// lastWord returns the last word after which an option can be written.
func (c *call) lastWord() model.Word {
	if len(c.Args) == 0 {
		return c.Program
	}
	last := c.Args[len(c.Args)-1]
	if _, ok := c.Insert(last, "-"); ok {
		return last
	}
	if first := c.Args[0]; !strings.HasPrefix(first.Value, "-") { // a verb
		return first
	}
	return c.Program
}

// withOption puts an option right after the verb, where it cannot be taken for one of a program that the command runs.
func (c *call) withOption(verb, option string) *engine.Fix {
	word, _ := c.arg(verb)
	return c.after(word, option)
}

func (c *call) after(word model.Word, values ...string) *engine.Fix {
	edit, ok := c.Insert(word, values...)
	if !ok {
		return nil
	}
	return &engine.Fix{Title: "Add " + strings.Join(values, " ") + " to `" + c.Name + "`", Edits: []engine.Edit{edit}}
}

func (c *call) withWord(word model.Word, value string) *engine.Fix {
	edit, ok := c.Edit(word, value)
	if !ok {
		return nil
	}
	return &engine.Fix{Title: "Change `" + c.Name + " " + word.Value + "` to `" + c.Name + " " + value + "`", Edits: []engine.Edit{edit}}
}

// withVariable sets a variable for this command alone. A wrapper such as sudo would not pass it on.
func (c *call) withVariable(assignment string) *engine.Fix {
	pipeline := c.Pipeline()
	if len(pipeline) != 1 || strings.Contains(" "+pipeline[0], " sudo ") {
		return nil
	}
	edit, ok := c.Replace(assignment + " " + pipeline[0])
	if !ok || edit.NewText != assignment+" "+edit.Span.Text() { // it would lose its layout
		return nil
	}
	return &engine.Fix{Title: "Set " + assignment + " for `" + c.Name + "`", Edits: []engine.Edit{edit}}
}
