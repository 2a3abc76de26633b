package installer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/deno"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

const denoValued argv.Set = "-c --config --import-map --cert -n --name --root --arch --os --conditions --location --minimum-dependency-age " +
	"--preload --require --seed -L --log-level --ext -o --output --target --include --filter --port --host"

// DenoSyntax reads the options in front of a module, so that its download is found wherever its install is left out.
var DenoSyntax = argv.Syntax{Valued: denoValued, Ordered: true}

var denoVerbs = vocabulary{tool: &deno.Tool, valued: denoValued, updates: "update outdated:--update outdated:-u", delegates: true}

var denoSources = []source{{model.MainRegistry, "", "JSR_URL", ""}}

const (
	denoInstalls argv.Set = "install i ci cache"
	// denoRuns fetch what the program imports, and add it to the lock.
	denoRuns argv.Set = "run x serve test bench check compile bundle"
)

func installsWithDeno(c *model.Command) bool {
	return (denoInstalls + " add").Has(denoVerbs.parse(c).First())
}

func denoCommand(c *call) {
	syntax := DenoSyntax
	line := syntax.Parse(c.Args)
	syntax.Ordered = argv.Set("run x serve").Has(line.First())
	verb, line := line.Then(syntax)
	runs := denoRuns.Has(verb)
	byName := verb != "cache" && !runs && !line.Has("-e --entrypoint") && len(line.Operands) > 0 && !line.Open() && !line.Has("--lock")
	if !runs && !denoInstalls.Has(verb) || byName || line.Has("-g --global --lockfile-only --cached-only --no-remote") {
		return
	}
	c.lookIn(denoSources, line)
	m, p := denoFind(c, line.Value("-c --config").Value)
	typed, how := "deno "+verb, denoStance(c, verb, line, m, p)
	if verb != "ci" {
		m.Enforce = typed + " --frozen"
	}
	switch first := line.First(); {
	case namesOtherLock(line):
		c.unknown(model.Deno, typed, "`"+typed+"` names a lock other than deno.lock")
	case runs && how != requires && (verb == "x" || strings.Contains(first, ":")) && !c.provides(c.lockAt(p.lock))[denoName(first)]:
		if isDenoDownload(verb, first) {
			return
		}
		c.loose(model.Deno, typed, line.Operands[:min(1, len(line.Operands))], withoutVersion, advice("add it to deno.json, commit deno.lock, and use `"+m.Enforce+"`")).Isolated = true
	case runs:
		c.installOnce(m, p, how, typed)
	default:
		c.synced[m.Name+" "+cmp.Or(p.lock, p.dir)] = c.Command
		c.installProject(m, p, how, typed)
	}
}

// denoFind returns the project of a command. A configuration may have any name, and its lock lies beside it.
func denoFind(c *call, config string) (locks.Tool, project) {
	dir, name := path.Split(config)
	manifests := slices.Concat(deno.Tool.Manifests, []string{js.ManifestName})
	if name == "" || slices.Contains(manifests, name) {
		return c.findAny(deno.Tool, dir, manifests)
	}
	m := deno.Tool.For(name, deno.Tool.Locks...)
	m.Create += " --config " + locks.Quote(name)
	return m, c.find(m, dir)
}

// isDenoDownload reports whether verified-download judges the module that a command is given.
func isDenoDownload(verb, module string) bool {
	scheme, _, _ := strings.Cut(module, ":")
	runs := argv.Set("run x serve").Has(verb)
	return runs && (scheme == "npm" || scheme == "jsr") || (runs || verb == "compile") && (scheme == "http" || scheme == "https")
}

func denoStance(c *call, verb string, line argv.Line, m locks.Tool, p project) stance {
	root, enforced := c.workspaceRoot(p), flag(line, "--frozen --frozen-lockfile")
	frozen, lockless := deno.Locking(c.snapshot, cmp.Or(c.fileAt(root, "deno.json"), c.fileAt(root, "deno.jsonc")))
	switch {
	case lockless, line.Has("--no-lock"):
		return departs
	case verb == "ci":
		return requires
	case enforced == unset && frozen:
		enforced = on
	}
	if enforced == on && p.lock == "" && (p.manifest == "" && denoRuns.Has(verb) || !c.hasDependencies(m, p)) {
		return obeys
	}
	return stanceOf(enforced, line)
}

// denoName returns the name under which a lock has a specifier.
func denoName(specifier string) string {
	if scheme, rest, _ := strings.Cut(specifier, ":"); scheme == "npm" || scheme == "jsr" {
		specifier, _ = js.SplitDescriptor(rest)
	}
	return specifier
}

// namesOtherLock reports whether --lock has a value other than deno.lock. The value is optional, so it may seem an operand.
func namesOtherLock(line argv.Line) bool {
	name := path.Base(cmp.Or(line.Value("--lock").Value, line.First()))
	return line.Has("--lock") && name != "deno.lock" && (strings.Contains(name, "lock") || path.Ext(name) == ".json")
}
