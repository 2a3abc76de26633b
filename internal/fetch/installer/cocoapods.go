package installer

import (
	"github.com/lockcheck/lockcheck/internal/locks/apple/cocoapods"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

const podDirectory argv.Set = "--project-directory"

var podVerbs = vocabulary{tool: &cocoapods.Tool, valued: podDirectory, dir: podDirectory, updates: "update", delegates: true, unjudged: "try"}

func podCommand(c *call) {
	line := argv.Syntax{Valued: podDirectory}.Parse(c.Args)
	if line.Shift() != "install" {
		return
	}
	how := consults
	if line.Has("--deployment") {
		how = requires
	} else if line.Open() {
		how = unknownStance
	}
	c.installProject(cocoapods.Tool, c.find(cocoapods.Tool, line.Value(podDirectory).Value), how, "pod install")
}
