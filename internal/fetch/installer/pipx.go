package installer

import (
	"slices"

	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

func pipxCommand(c *call) {
	syntax := argv.Syntax{Valued: "--spec --python --pip-args --index-url -i --suffix --preinstall --with", Ordered: true}
	line := syntax.Parse(c.Args)
	syntax.Ordered = line.First() == "run"
	verb, line := line.Then(syntax)
	c.lookIn(pipSources, line)
	switch {
	case verb == "run" && line.Has("--spec"):
		c.isolated("pipx run", line.Values("--spec --with"))
	case verb == "run":
		c.isolated("pipx run", slices.Concat(line.Operands[:min(1, len(line.Operands))], line.Values("--with")))
	case verb == "install", verb == "upgrade", verb == "reinstall":
		c.isolated("pipx "+verb, line.Operands)
	case verb == "inject":
		line.Shift()
		c.isolated("pipx inject", line.Operands)
	}
}
