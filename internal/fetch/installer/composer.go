package installer

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/composer"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var composerSyntax = argv.Syntax{Valued: "-d --working-dir"}

func composerCommand(c *call) {
	line := composerSyntax.Parse(c.Args)
	switch verb := line.Shift(); {
	case (verb == "install" || verb == "i") && !line.Has("--dry-run"):
		c.installProject(composer.Tool, c.find(composer.Tool, line.Value("-d --working-dir").Value), obeys, "composer install")
	case verb == "global" && line.Shift() == "require":
		composerPackages(c, "composer global require", line).Isolated = true
	case verb == "create-project" && len(line.Operands) > 0:
		line.Operands = line.Operands[:1]
		composerPackages(c, "composer create-project", line).Isolated = true
	case argv.Set("require req r").Has(verb) && !line.Has("--dry-run --no-update --no-install"):
		composerPackages(c, "composer require", line)
	}
}

func composerPackages(c *call, typed string, line argv.Line) *model.Install {
	// A constraint may follow its package as a word of its own.
	specs := slices.DeleteFunc(line.Operands, func(w model.Word) bool { return w.Known() && !strings.Contains(w.Value, "/") })
	name := func(spec string) string { return spec[:strings.IndexAny(spec+":", ":= ")] }
	return c.loose(model.Composer, typed, specs, name, advice("commit it to composer.json and composer.lock, and use `composer install`"))
}
