package installer

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// submodules judges the git commands that leave the commits which the repository records for its submodules.
func (c *call) submodules() {
	line := argv.Syntax{Valued: "-C -c --depth -j --jobs --reference --filter"}.Parse(c.Args)
	typed, paths := "git submodule update --remote", ""
	switch verb, action := line.Shift(), line.Shift(); {
	case verb == "submodule" && action == "update" && line.Has("--remote"):
		paths = strings.Join(argv.Strings(line.Operands), " ")
	case verb == "clone" && line.Has("--remote-submodules"):
		typed = "git clone --remote-submodules"
	case verb == "submodule" && action == "foreach" && movesToBranch(strings.Join(argv.Strings(line.Operands), " ")):
		typed = "git submodule foreach"
	default:
		return
	}
	if c.purpose().maintains { // it is there to move them
		return
	}
	c.report(model.Install{
		Ecosystem: "git", Verdict: model.Floating, Subject: strings.TrimSpace("submodule " + paths),
		Message: "`" + typed + "` takes the tip of a branch, and not the commit that the repository records",
		Help:    "use `git submodule update --init`, and move a submodule by committing it",
	})
}

func movesToBranch(command string) bool {
	return strings.Contains(command, "git pull") || strings.Contains(command, "origin/")
}
