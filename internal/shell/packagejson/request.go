package packagejson

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A request is what a command line asks of the scripts.
type request struct {
	// dir is where the search for the package.json starts.
	dir string
	// script is run with args, between the scripts preSCRIPT and postSCRIPT if hooks says so.
	script string
	args   []model.Word
	hooks  bool
	// events are the scripts that a command such as an install runs in the course of its own work.
	events argv.Set

	// everywhere asks for all members of the workspace and filters for some, in place of the nearest project.
	// root asks for the workspace's root.
	everywhere, root bool
	filters          []string
}

const (
	managers argv.Set = "npm pnpm yarn bun"

	building   argv.Set = "preinstall install postinstall"
	installing          = building + " prepublish preprepare prepare postprepare"
	packing    argv.Set = "prepack prepare postpack"
	publishing          = "prepublishOnly " + packing + " publish postpublish"

	// valued has the options of all four managers that may stand before a script's name with a value.
	valued argv.Set = "--prefix -C --dir --cwd --workspace -F --filter --filter-prod --registry --loglevel --reporter --cache --omit --include " +
		"--only --tag --access --userconfig --script-shell --workspace-concurrency --network-timeout --network-concurrency --mutex --mode " +
		"--cache-folder --modules-folder --store-dir --exclude --from -j --jobs --env-file --linker --os --cpu --libc --install-strategy"

	npmInstalls argv.Set = "install i in add ci ic clean-install install-clean it cit install-test install-ci-test"
	// ownVerbs are commands of pnpm, Yarn and Bun alike, which a script of the same name does not replace.
	ownVerbs argv.Set = "add remove link unlink exec dlx create init config info why outdated audit update upgrade patch"
)

// optionsOf returns the options that take a value: to pnpm, -w is the root of the workspace.
func optionsOf(manager string) argv.Syntax {
	if manager == "npm" {
		return argv.Syntax{Valued: valued + " -w", Booleans: true}
	}
	return argv.Syntax{Valued: valued, Ordered: true, Booleans: true}
}

// requestOf reads the arguments of a package manager. Berry is Yarn 2 or later.
func requestOf(manager string, args []model.Word, berry bool) (request, argv.Line) {
	syntax := optionsOf(manager)
	line, r := syntax.Parse(args), request{hooks: !berry}
	shift := func() (verb string) {
		if !syntax.Ordered {
			return line.Shift()
		}
		verb, line = line.Then(syntax)
		return verb
	}
	switch first := line.First(); {
	case manager == "yarn" && first == "workspace":
		shift()
		r.filters = []string{shift()}
	case manager == "yarn" && first == "workspaces", manager == "pnpm" && first == "recursive":
		if shift(); line.First() == "foreach" {
			shift()
		}
		r.everywhere, r.filters = true, argv.Strings(line.Values("--include --from"))
	}
	switch verb := line.First(); {
	case argv.Set("run run-script rum urn").Has(verb):
		shift()
		r.script = line.Shift()
	case verb == "" && manager == "yarn", verb == "install", verb == "ci" && manager != "yarn", verb == "i", manager == "npm" && npmInstalls.Has(verb):
		if shift(); len(line.Operands) == 0 {
			r.events, r.root = installEvents(manager, berry), true
		}
	case verb == "pack", verb == "publish":
		if r.events = packing; shift() == "publish" {
			r.events = publishing
		}
	case manager == "bun" && argv.Set("test build x").Has(verb), ownVerbs.Has(verb):
	case verb == "t" || verb == "tst":
		r.script, line.Operands = "test", line.Operands[1:]
	case manager != "npm", argv.Set("test start stop restart").Has(verb):
		r.script = line.Shift()
	}
	r.args = slices.DeleteFunc(slices.Clone(line.Operands), func(arg model.Word) bool { return arg.Value == "--" })
	r.dir = line.Value("--prefix -C --dir --cwd").Value
	r.place(manager, line)
	return r, line
}

func installEvents(manager string, berry bool) argv.Set {
	switch {
	case berry:
		return building
	case manager == "pnpm":
		return "pnpm:devPreinstall " + building + " preprepare prepare postprepare"
	}
	return installing
}

// place reads the options that choose among the projects of a workspace.
func (r *request) place(manager string, line argv.Line) {
	r.everywhere = r.everywhere || r.root || line.Has("--workspaces") || manager == "pnpm" && line.Has("-r --recursive")
	r.root = r.root || line.Has("--include-workspace-root --workspace-root") || manager == "pnpm" && line.Has("-w") || manager == "yarn" && line.Has("-T --top-level")
	r.filters = append(r.filters, argv.Strings(line.Values("--workspace -F --filter --filter-prod"))...)
	if manager == "npm" {
		r.filters = append(r.filters, argv.Strings(line.Values("-w"))...)
	}
}

// respelled returns arguments with npm's -ws, which is no row of letters, written out.
func respelled(args []model.Word) []model.Word {
	if i := slices.IndexFunc(args, func(arg model.Word) bool { return arg.Value == "-ws" }); i >= 0 {
		args = slices.Clone(args)
		args[i].Value = "--workspaces"
	}
	return args
}

// matches reports whether a script is one that npm-run-all takes a pattern for. There, colons part a name as slashes do a path.
func matches(pattern, name string) bool {
	return glob(strings.ReplaceAll(pattern, ":", "/"), strings.ReplaceAll(name, ":", "/"))
}
