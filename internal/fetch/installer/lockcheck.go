package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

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
