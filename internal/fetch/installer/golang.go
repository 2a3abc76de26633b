package installer

import (
	"cmp"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var goSources = []source{{model.MainRegistry, "", "GOPROXY", "GOPROXY"}}

var goSyntax = argv.Syntax{Words: true, Ordered: true, Valued: "-C -o -p -tags -ldflags -gcflags -asmflags -mod -modfile -buildmode -exec -overlay " +
	"-compiler -covermode -coverpkg -gccgoflags -installsuffix -pgo -pkgdir -toolexec"}

// goCommand judges modules that are named with a version. All others are held to go.sum.
func goCommand(c *call) {
	verb, line := goSyntax.Parse(c.Args).Then(goSyntax)
	c.lookIn(goSources, line)
	switch verb {
	case "install":
	case "run":
		line.Operands = line.Operands[:min(1, len(line.Operands))]
	case "env":
		goConfigure(c, line)
		return
	default:
		if len(c.registries) > 0 && (argv.Set("build test get").Has(verb) || verb == "mod" && line.First() == "download") {
			c.report(model.Install{Ecosystem: model.Go, Isolated: true}) // so that the proxy is judged
		}
		return
	}
	for _, operand := range line.Operands {
		pkg, version, versioned := strings.Cut(operand.Value, "@")
		install := model.Install{Ecosystem: model.Go, Verdict: model.Floating, Subject: pkg, Isolated: true}
		// The checksum database vouches for a release, and for a commit, however it is abbreviated.
		exact := isFullVersion(version) || len(version) >= 12 && model.IsHex(version)
		skipped, cause := sumsSkipped(c, pkg)
		switch {
		case !versioned:
			continue
		case strings.Contains(version, "$"):
			c.unknown(model.Go, pkg, "the repository does not give the version of "+pkg).Isolated = true
			continue
		case !exact:
			install.Message = "`go " + verb + "` fetches whatever " + pkg + "@" + version + " is that day"
			install.Help = "name a full version, such as @v1.2.3, or a commit"
		case skipped == unknownValue && !model.IsCommit(version):
			c.unknown(model.Go, pkg, "the repository does not give "+cause+", which may keep "+pkg+" from the checksum database").Isolated = true
			continue
		case skipped == on && cause == "GOSUMDB" && !model.IsCommit(version):
			install.Message = "nothing verifies " + operand.Value + ", as GOSUMDB is off"
			install.Help = "leave GOSUMDB on, or add the module with `go get -tool` and run it with `go tool`"
		case skipped == on && !model.IsCommit(version):
			install.Message = "nothing verifies " + operand.Value + ", as " + cause + " keeps it from the checksum database"
			install.Help = "add the module with `go get -tool` and run it with `go tool`, which holds it to go.sum"
		default:
			install.Verdict = model.Fixed
		}
		c.report(install)
	}
}

// goConfigure follows `go env -w` and `go env -u`.
func goConfigure(c *call, line argv.Line) {
	for _, operand := range line.Operands {
		name, _, _ := strings.Cut(operand.Value, "=")
		if line.Has("-w -u") {
			c.config[configKey{tool: "go", name: name}] = argv.From(operand, len(name)+1)
		}
	}
}

// sumsSkipped says whether the checksum database is not asked about a package, and which variable decides that.
func sumsSkipped(c *call, pkg string) (toggle, string) {
	get := func(name string) string {
		return cmp.Or(c.Env[name].Value, c.config[configKey{tool: "go", name: name}].Value)
	}
	list := "GONOSUMDB"
	if get(list) == "" {
		list = "GOPRIVATE"
	}
	switch {
	case get("GOSUMDB") == "off":
		return on, "GOSUMDB"
	case module.MatchPrefixPatterns(get(list), pkg):
		return on, list
	case strings.HasPrefix(get("GOSUMDB"), "$"):
		return unknownValue, "GOSUMDB"
	}
	for pattern := range strings.SplitSeq(get(list), ",") {
		if known, _, open := strings.Cut(pattern, "$"); open && strings.HasPrefix(pkg, known) {
			return unknownValue, list
		}
	}
	return off, ""
}

// isFullVersion accepts v1.2.3, but not v1.2, which stands for the latest of its kind.
func isFullVersion(version string) bool {
	return semver.IsValid(version) && strings.Count(version, ".") >= 2
}
