package installer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/cargo"
	"github.com/lockcheck/lockcheck/internal/locks/composer"
	"github.com/lockcheck/lockcheck/internal/locks/conda/condalock"
	"github.com/lockcheck/lockcheck/internal/locks/conda/pixi"
	"github.com/lockcheck/lockcheck/internal/locks/js/bun"
	"github.com/lockcheck/lockcheck/internal/locks/js/npm"
	"github.com/lockcheck/lockcheck/internal/locks/js/pnpm"
	"github.com/lockcheck/lockcheck/internal/locks/js/yarn"
	"github.com/lockcheck/lockcheck/internal/locks/python/pdm"
	"github.com/lockcheck/lockcheck/internal/locks/python/pipenv"
	"github.com/lockcheck/lockcheck/internal/locks/python/poetry"
	"github.com/lockcheck/lockcheck/internal/locks/python/uv"
	"github.com/lockcheck/lockcheck/internal/locks/ruby/bundler"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A vocabulary accounts for the verbs of a package manager. One that it lacks is unknown.
// An entry VERB:WORD holds only with that operand after the verb, or with that option.
type vocabulary struct {
	// tool is the one whose lock it writes, if any, and dir has the options that name the project's directory.
	tool        *locks.Tool
	valued, dir argv.Set
	// judged are left to the tool's reader, and harmless fetch no package that a lock does not fix.
	judged, harmless argv.Set
	// updates choose new versions for the project. relocks only write the lock, for a later install.
	updates, relocks argv.Set
	// delegates says that a verb which is not its own runs a script of the project or an installed
	// program. Then only unjudged are unknown: its own verbs that fetch something.
	delegates bool
	unjudged  argv.Set
}

// everyday verbs are harmless in each package manager that has them.
const everyday argv.Set = "help version config cache clean list ls show info search tree why outdated audit check doctor completion " +
	"init build test run exec publish pack login logout remove rm uninstall"

var (
	pipVerbs = vocabulary{valued: pipSyntax.Valued, judged: "install download wheel", harmless: "freeze debug hash index inspect lock"}
	uvVerbs  = vocabulary{
		tool: &uv.Tool, valued: argv.UVValued, dir: "--directory --project", judged: "pip tool sync", updates: "add", relocks: "lock",
		harmless: "venv virtualenv python export self auth format workspace generate-shell-completion",
	}
	pipxVerbs   = vocabulary{valued: "--python", judged: "install inject upgrade reinstall", harmless: "ensurepath environment completions uninject uninstall-all"}
	poetryVerbs = vocabulary{
		tool: &poetry.Tool, valued: poetrySyntax.Valued, dir: "-C --directory -P --project", updates: "add update", relocks: "lock",
		delegates: true, unjudged: "self:update self:install plugin:add",
	}
	pdmVerbs = vocabulary{
		tool: &pdm.Tool, valued: pdmSyntax.Valued, dir: "-p --project", updates: "add update", relocks: "lock",
		delegates: true, unjudged: "self:add self:update plugin:add",
	}
	pipenvVerbs = vocabulary{
		tool: &pipenv.Tool, valued: pipenvSyntax.Valued, judged: "install sync", updates: "update", relocks: "lock upgrade",
		harmless: "requirements verify graph shell scripts scan",
	}
	condaVerbs = vocabulary{
		valued: condaSyntax.Valued, judged: "install create update upgrade env",
		harmless: "activate deactivate shell shell.bash shell.posix shell.zsh export index compare convert render inspect repoquery tos lock",
	}
	condaLockVerbs = vocabulary{tool: &condalock.Tool, valued: condaLockSyntax.Valued, relocks: "lock", delegates: true}
	pixiVerbs      = vocabulary{
		tool: &pixi.Tool, valued: pixiValued, judged: "install i reinstall r shell s shell-hook x global g", updates: "add a update upgrade",
		relocks: "lock", harmless: "auth import task t upload workspace project",
	}
	npmVerbs = vocabulary{
		tool: &npm.Tool, valued: npmValued, dir: "--prefix -C", judged: npmInstalls + " " + npmCleanInstalls + " x create innit",
		updates: "update up u upgrade udpate audit:fix", relocks: "install:--package-lock-only i:--package-lock-only",
		harmless: "run-script rum urn t tst start stop restart c get set pkg view v ll la query explain root prefix bin whoami ping token adduser " +
			"access owner dist-tag dist-tags deprecate unpublish stage link ln unlink un r prune dedupe ddp rebuild rb shrinkwrap sbom fund diff " +
			"approve-scripts deny-scripts",
	}
	pnpmVerbs = vocabulary{
		tool: &pnpm.Tool, valued: pnpmValued, dir: "-C --dir", updates: "update up upgrade",
		relocks:   "install:--lockfile-only i:--lockfile-only import",
		delegates: true, unjudged: "with recursive:install multi:install",
	}
	yarnVerbs = vocabulary{
		tool: &yarn.Tool, valued: yarnValued, dir: "--cwd", updates: "up upgrade", relocks: "import install:--mode",
		delegates: true, unjudged: "plugin:import global:upgrade",
	}
	bunVerbs = vocabulary{
		tool: &bun.Tool, valued: bunValued, dir: "--cwd", updates: "update", relocks: "install:--lockfile-only", delegates: true,
	}
	goVerbs = vocabulary{
		valued: goSyntax.Valued, judged: "install get", harmless: "mod work vet fmt fix generate tool env doc bug telemetry",
	}
	cargoVerbs = vocabulary{
		tool: &cargo.Tool, valued: cargoSyntax.Valued, dir: "-C", updates: "add update upgrade generate-lockfile",
		delegates: true, unjudged: "quickinstall install-update",
	}
	bundlerVerbs = vocabulary{
		tool: &bundler.Tool, valued: bundlerSyntax.Valued, judged: "install i", updates: "add update", relocks: "lock:--update",
		harmless: "e ex exe lock binstubs package platform env pristine console licenses viz graph",
	}
	gemVerbs = vocabulary{
		valued: gemSyntax.Valued, judged: gemInstalls + " update up",
		harmless: "push yank signin signout owner sources source env environment which contents specification query cleanup pristine cert unpack",
	}
	composerVerbs = vocabulary{
		tool: &composer.Tool, valued: composerSyntax.Valued, dir: "-d --working-dir", updates: "update u upgrade",
		delegates: true, unjudged: "global:update global:install",
	}
)

// parse returns a command's arguments with the verb first.
func (v *vocabulary) parse(c *model.Command) argv.Line {
	line := argv.Syntax{Valued: v.valued, Words: c.Name == "go", Booleans: true}.Parse(c.Args)
	if c.Name == "cargo" && (strings.HasPrefix(line.First(), "+") || len(line.Operands) > 1 && line.Operands[0].Opaque()) {
		line.Shift() // a toolchain
	}
	return pastRelease(line)
}

// said returns the words of a line that an entry of a set stands for, or "".
func said(line argv.Line, set argv.Set) string {
	verb := line.Shift()
	if set.Has(verb) {
		return verb
	}
	if !strings.Contains(string(set), verb+":") {
		return ""
	}
	if set.Has(verb + ":" + line.First()) {
		return verb + " " + line.First()
	}
	if i := slices.IndexFunc(line.Options, func(o argv.Option) bool { return set.Has(verb + ":" + o.Name) }); i >= 0 {
		return verb + " " + line.Options[i].Name
	}
	return ""
}

// account judges what the tool's reader has left: a verb that changes the lock, or one that is not known.
func (v *vocabulary) account(c *call, ecosystem model.Ecosystem) {
	line := v.parse(c.Command)
	verb := line.First()
	switch update, relock, unjudged := said(line, v.updates), said(line, v.relocks), said(line, v.unjudged); {
	case verb == "", line.Has("--dry-run"):
	case update != "":
		c.update(*v.tool, line, line.Value(v.dir).Value, c.Name+" "+update)
	case relock != "":
		c.relock(*v.tool, line, line.Value(v.dir).Value, c.Name+" "+relock)
	case strings.HasPrefix(verb, "$"):
		if c.Job.Kind != model.Standalone { // there it is the caller's to give
			c.unknown(ecosystem, c.Name+" "+verb, "the repository does not say which command `"+c.Name+" "+verb+"` is").Isolated = true
		}
	case unjudged != "", !v.delegates && !everyday.Has(verb) && !v.harmless.Has(verb) && !v.judged.Has(verb):
		typed := c.Name + " " + cmp.Or(unjudged, verb)
		c.unknown(ecosystem, typed, "lockcheck does not know what `"+typed+"` fetches").Isolated = true
	}
}
