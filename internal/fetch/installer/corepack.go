package installer

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// corepackCommand judges the releases that Corepack is asked for. With none, it takes the one in package.json.
func corepackCommand(c *call) {
	line := argv.Syntax{Valued: "--install-directory"}.Parse(c.Args)
	switch verb := line.Shift(); {
	case verb == "prepare", verb == "install", verb == "pack", verb == "use" && !c.purpose().maintains:
		for _, spec := range line.Operands {
			c.managerRelease("corepack "+verb, spec.Value)
		}
	case verb == "up" && !c.purpose().maintains:
		c.managerRelease("corepack up", "the package manager")
	case strings.Contains(verb, "@"):
		c.managerRelease("corepack", verb)
	}
}

// managerRelease judges the fetch of a package manager, such as pnpm@10. A release has no
// dependencies to resolve, so a full version fixes it.
func (c *call) managerRelease(typed, spec string) {
	name, version, _ := strings.Cut(spec, "@")
	version, hash, _ := strings.Cut(version, "+")
	switch {
	case nodeName(spec) == "", strings.HasPrefix(version, "."): // a file
	case strings.Contains(spec, "$"):
		if !readsManifest(c.Args) {
			c.unknown(model.NPM, name, "the repository does not say which release "+spec+" is").Isolated = true
		}
	case js.IsExact(version), hash != "", strings.Contains(version, "#sha"):
		c.report(model.Install{Ecosystem: model.NPM, Subject: name, Isolated: true})
	default:
		c.report(model.Install{
			Ecosystem: model.NPM, Verdict: model.Floating, Subject: name, Isolated: true,
			Message: "`" + typed + "` fetches " + spec + ", which can be another version on every run",
			Help:    "run `corepack use` by hand, which pins a release by hash in package.json, and keep only `corepack enable`",
		})
	}
}

// readsManifest reports whether an argument is taken from the packageManager field.
func readsManifest(args []model.Word) bool {
	for _, arg := range args {
		for _, from := range arg.From {
			if strings.Contains(from.Span.Text(), "packageManager") {
				return true
			}
		}
	}
	return false
}
