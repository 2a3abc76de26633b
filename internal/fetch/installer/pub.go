package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/pub"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var pubVerbs = vocabulary{
	tool: &pub.Tool, valued: "-C --directory", dir: "-C --directory", delegates: true,
	updates: "pub:upgrade pub:update pub:downgrade pub:add packages:upgrade packages:add",
}

var pubSources = []source{{model.MainRegistry, "", "PUB_HOSTED_URL", ""}}

// runsPub reports whether a command of dart or flutter is one for packages.
func runsPub(c *model.Command) bool {
	return c.Name == "pub" || argv.Set("pub packages install").Has(pubVerbs.parse(c).First())
}

func pubCommand(c *call) {
	line, m := pubVerbs.parse(c.Command), pub.Tool
	if c.Name != "pub" && !argv.Set("pub packages").Has(line.Shift()) || line.Shift() != "get" || line.Has("-n --dry-run") {
		return
	}
	if c.Name == "flutter" {
		m.Create, m.Enforce = "flutter pub get", "flutter pub get --enforce-lockfile"
	}
	dir := line.Value(pubVerbs.dir).Value
	if dir == "" && !line.Open() {
		dir = line.First() // Flutter takes it as an operand too
	}
	c.lookIn(pubSources, line)
	c.installProject(m, c.find(m, dir), stanceOf(flag(line, "--enforce-lockfile"), line), m.Create)
}

// stanceOf is that of a tool which, when told to keep to its lock, fails without one.
func stanceOf(enforced toggle, line argv.Line) stance {
	if enforced == unset && line.Open() {
		return unknownStance
	}
	return enforced.stance(requires)
}
