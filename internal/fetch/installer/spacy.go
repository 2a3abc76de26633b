package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// spacyCommand reads `spacy download`, which has pip install a model's package with no hash.
func spacyCommand(c *call) {
	line := argv.Syntax{Valued: "--url -U"}.Parse(c.Args)
	if line.Shift() != "download" || len(line.Operands) == 0 {
		return
	}
	const help = "lock the model's wheel as `NAME @ URL#sha256=HEX`, and install it with the other packages"
	c.loose(model.PyPI, "spacy download", line.Operands[:1], pythonName, advice(help)).Python = c.environment("")
}
