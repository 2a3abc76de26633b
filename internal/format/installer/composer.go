package installer

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

var composerProject = manager{model.Composer, "composer.json", []string{"composer.lock"}, "composer update", "composer install"}

func composerCommand(c *call) {
	line := argv.Syntax{Valued: "-d --working-dir"}.Parse(c.Args)
	switch verb := line.Shift(); {
	case (verb == "install" || verb == "i") && !line.Has("--dry-run"):
		c.installProject(composerProject, c.find(composerProject, line.Value("-d --working-dir").Value), obeys, "composer install")
	case verb == "global" && line.Shift() == "require":
		name := func(spec string) string { return spec[:strings.IndexAny(spec+":", ":=")] }
		c.loose(model.Composer, "composer global require", line.Operands, name, func([]string) string {
			return "add it with `composer require --dev`, and use `composer install`"
		}).Isolated = true
	}
}
