package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

func pipxCommand(c *call) {
	syntax := argv.Syntax{Valued: "--spec --python --pip-args --index-url -i --suffix --preinstall", Ordered: true}
	line := syntax.Parse(c.Args)
	syntax.Ordered = line.First() == "run"
	switch verb, line := line.Then(syntax); {
	case verb == "run" && line.Has("--spec"):
		c.isolated("pipx run", line.Values("--spec"))
	case verb == "run":
		c.isolated("pipx run", line.Operands[:min(1, len(line.Operands))])
	case verb == "install":
		c.isolated("pipx install", line.Operands)
	case verb == "inject":
		line.Shift()
		c.isolated("pipx inject", line.Operands)
	}
}

var poetryProject = manager{model.PyPI, "pyproject.toml", []string{"poetry.lock"}, "poetry lock", "poetry install"}

func poetryCommand(c *call) {
	line := argv.Syntax{Valued: "-C --directory -P --project --with --without --only -E --extras"}.Parse(c.Args)
	switch verb := line.Shift(); {
	case (verb == "install" || verb == "sync") && !line.Has("--dry-run --only-root"):
		c.installProject(poetryProject, c.find(poetryProject, line.Value("-C --directory -P --project").Value), obeys, "poetry "+verb)
	case verb == "self" && line.Shift() == "add":
		c.isolated("poetry self add", line.Operands)
	}
}

var pdmProject = manager{model.PyPI, "pyproject.toml", []string{"pdm.lock"}, "pdm lock", "pdm sync"}

func pdmCommand(c *call) {
	line := argv.Syntax{Valued: "-p --project -G --group --with --without -L --lockfile --venv -k --skip"}.Parse(c.Args)
	verb, how := line.Shift(), consults
	switch {
	case verb != "sync" && verb != "install", line.Has("--dry-run"):
		return
	case line.Has("-L --lockfile"), line.Open():
		how = unclear
	case verb == "sync":
		how = requires
	case line.Has("--check --frozen-lockfile --no-lock"):
		how = obeys
	}
	c.installProject(pdmProject, c.find(pdmProject, line.Value("-p --project").Value), how, "pdm "+verb)
}

var pipenvProject = manager{model.PyPI, "Pipfile", []string{"Pipfile.lock"}, "pipenv lock", "pipenv sync"}

func pipenvCommand(c *call) {
	line := argv.Syntax{Valued: "--python --categories --pypi-mirror --extra-pip-args -r --requirements -i --index -e --editable"}.Parse(c.Args)
	verb, how := line.Shift(), consults
	switch {
	case verb != "sync" && verb != "install":
		return
	case verb == "sync", line.Has("--deploy --ignore-pipfile"):
		how = requires
	case len(line.Operands) > 0:
		c.loose(model.PyPI, "pipenv install", line.Operands, pythonName, func([]string) string {
			return "add it to the Pipfile, run `pipenv lock`, and use `pipenv sync`"
		})
		return
	}
	c.installProject(pipenvProject, c.find(pipenvProject, ""), how, "pipenv "+verb)
}

func lockcheckCommand(c *call) {
	line := argv.Syntax{Valued: "--python --root --config --color --format --uv"}.Parse(c.Args)
	if line.Shift() != "lock" || line.Shift() != "install" || line.Has("--dry-run") || len(line.Operands) == 0 {
		return
	}
	c.report(model.Install{Ecosystem: model.PyPI, Family: line.Operands[0], Python: c.environment(line.Value("--python").Value)})
	for _, lock := range c.locks {
		if lock.Mandate != nil {
			c.hashed[lock.File.Path] = true
		}
	}
}
