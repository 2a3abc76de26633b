package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/pipenv"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var pipenvSources = []source{{model.MainRegistry, "--pypi-mirror", "PIPENV_PYPI_MIRROR", ""}, {model.BoundRegistry, "-i --index", "", ""}}

var pipenvSyntax = argv.Syntax{Valued: "--python --categories --pypi-mirror --extra-pip-args -r --requirements -i --index -e --editable"}

func pipenvCommand(c *call) {
	line := pipenvSyntax.Parse(c.Args)
	c.lookIn(pipenvSources, line)
	verb, how := line.Shift(), consults
	switch {
	case verb != "sync" && verb != "install":
		return
	case line.Has("--deploy"):
		how = requires
	case verb == "sync", line.Has("--ignore-pipfile"):
		how = trusts
	case line.Has("--skip-lock") && len(line.Operands) == 0:
		how = departs
	case len(line.Operands) > 0:
		c.loose(model.PyPI, "pipenv install", line.Operands, pythonName, advice("add it to the Pipfile, run `pipenv lock`, and use `pipenv sync`"))
		return
	}
	c.installProject(pipenv.Tool, c.find(pipenv.Tool, ""), how, "pipenv "+verb)
}
