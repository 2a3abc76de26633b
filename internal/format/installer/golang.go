package installer

import (
	"strings"

	"golang.org/x/mod/semver"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

var goSyntax = argv.Syntax{Words: true, Ordered: true, Valued: "-C -o -p -tags -ldflags -gcflags -asmflags -mod -modfile -buildmode -exec -overlay"}

// goCommand judges modules that are named with a version. All others are held to go.sum.
func goCommand(c *call) {
	verb, line := goSyntax.Parse(c.Args).Then(goSyntax)
	if verb == "run" {
		line.Operands = line.Operands[:min(1, len(line.Operands))]
	} else if verb != "install" {
		return
	}
	c.lookIn(goSources, line)
	for _, operand := range line.Operands {
		module, version, versioned := strings.Cut(operand.Value, "@")
		install := model.Install{Ecosystem: model.Go, Verdict: model.Floating, Subject: module, Isolated: true}
		// The checksum database vouches for a release, and for a commit, however it is abbreviated.
		exact := isFullVersion(version) || len(version) >= 12 && model.IsHex(version)
		switch {
		case !versioned:
			continue
		case strings.Contains(version, "$"):
			c.unknowable(model.Go, module, "the repository does not give the version of "+module).Isolated = true
			continue
		case !exact:
			install.Message = "`go " + verb + "` fetches whatever " + module + "@" + version + " is that day"
			install.Help = "name a full version, such as @v1.2.3, or a commit"
		case c.Env["GOSUMDB"].Value == "off" && !model.IsCommit(version):
			install.Message = "nothing verifies " + operand.Value + ", as GOSUMDB is off"
			install.Help = "leave GOSUMDB on, or add the module with `go get -tool` and run it with `go tool`"
		default:
			install.Verdict = model.Fixed
		}
		c.report(install)
	}
}

// isFullVersion accepts v1.2.3, but not v1.2, which stands for the latest of its kind.
func isFullVersion(version string) bool {
	return semver.IsValid(version) && strings.Count(version, ".") >= 2
}
