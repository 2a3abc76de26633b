package installer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/infra/mise"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var miseVerbs = vocabulary{
	tool: &mise.Tool, valued: "-C --cd -E --env -j --jobs --before --shared -p --path -c --command", dir: "-C --cd",
	updates: "upgrade up", relocks: "lock:--bump", delegates: true, unjudged: "plugins:install plugins:add plugin:install plugin:add self-update",
}

var miseConfigs = []string{".mise.toml", ".config/mise.toml", ".config/mise/config.toml", ".mise/config.toml", "mise/config.toml"}

func miseCommand(c *call) {
	line := argv.Syntax{Valued: miseVerbs.valued}.Parse(ownArgs(c.Command))
	verb := line.Shift()
	runs, installs := argv.Set("run r exec x").Has(verb), argv.Set("install i").Has(verb)
	if !runs && !installs && verb != "use" && verb != "u" || line.Has("-n --dry-run --dry-run-code") {
		return
	}
	m, p := c.findAny(mise.Tool, line.Value(miseVerbs.dir).Value, miseConfigs)
	typed, how := "mise "+verb, miseStance(c, line, p)
	named := slices.DeleteFunc(line.Operands, func(w model.Word) bool {
		return verb == "run" || verb == "r" || how == requires || c.provides(c.lockAt(p.lock))[w.Value] || (runs || installs && p.dir != "") && !strings.Contains(w.Value, "@")
	})
	switch {
	case len(named) > 0:
		c.loose(model.Mise, typed, named, miseName, advice("add it to mise.toml, run `mise lock`, and use `mise install --locked`")).Isolated = true
	case runs:
		if m.Enforce = typed + " --locked"; how == requires {
			how = trusts // it passes over a tool that the lock lacks, and goes on
		}
		c.installOnce(m, p, how, typed)
	default:
		c.synced[m.Name+" "+cmp.Or(p.lock, p.dir)] = c.Command
		c.installProject(m, p, how, typed)
	}
}

func miseStance(c *call, line argv.Line, p project) stance {
	locked, lockless := mise.Locking(c.snapshot, c.snapshot.File(p.manifest))
	enforced := cmp.Or(flag(line, "--locked"), c.variable("MISE_LOCKED"))
	// The action installs with --locked if there is a lock, which settles that for the job.
	byAction := p.lock != "" && slices.ContainsFunc(c.Job.Actions, func(action model.Text) bool {
		name, _, _ := strings.Cut(action.Value, "@")
		return path.Base(name) == "mise-action"
	})
	if lockless || c.variable("MISE_LOCKFILE") == off {
		return departs
	}
	if enforced == unset && (locked || byAction) {
		enforced = on
	}
	return enforced.stance(requires)
}

// miseName returns the tool of TOOL@VERSION. That of npm:@scope/name has an @ of its own.
func miseName(spec string) string {
	if at := strings.LastIndexByte(spec, '@'); at > 0 && spec[at-1] != ':' {
		return spec[:at]
	}
	return spec
}
