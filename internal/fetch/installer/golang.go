package installer

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/gomod"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var goSources = []source{{model.MainRegistry, "", "GOPROXY", "GOPROXY"}}

var goSyntax = argv.Syntax{Words: true, Ordered: true, Valued: "-C -o -p -tags -ldflags -gcflags -asmflags -mod -modfile -buildmode -exec -overlay " +
	"-compiler -covermode -coverpkg -gccgoflags -installsuffix -pgo -pkgdir -toolexec"}

// goCommand judges modules that are named with a version. All others are held to go.sum.
func goCommand(c *call) {
	verb, line := goSyntax.Parse(c.Args).Then(goSyntax)
	c.lookIn(goSources, line)
	before := len(c.installs)
	goModules(c, verb, line)
	fetches := argv.Set("build test get install run vet generate tool list").Has(verb) || verb == "mod" && argv.Set("download tidy vendor").Has(line.First())
	if fetches && len(c.registries) > 0 && len(c.installs) == before {
		c.report(model.Install{Ecosystem: model.Go, Isolated: true}) // so that the proxy is judged
	}
}

func goModules(c *call, verb string, line argv.Line) {
	switch verb {
	case "install":
	case "get":
		line.Operands = goGet(c, line)
	case "run":
		line.Operands = line.Operands[:min(1, len(line.Operands))]
	case "env":
		goConfigure(c, line)
		return
	default:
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
			install.Message = "`go " + verb + "` fetches " + pkg + "@" + version + ", which can be another version on every run"
			install.Help = "name a full version, such as @v1.2.3, or a commit"
			if skipped == off && verb != "get" {
				install.Lookup = c.goVersionLookup(operand)
			}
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

// goGet returns the modules that `go get` moves, each with the version that it asks for, if the job builds with them.
func goGet(c *call, line argv.Line) (moved []model.Word) {
	if !c.buildsWithIt() {
		return nil
	}
	p := c.find(gomod.Tool, line.Value("-C").Value)
	if line.Has("-u") && !slices.ContainsFunc(line.Operands, func(w model.Word) bool { return isModule(w.Value) && !strings.Contains(w.Value, "@v") }) {
		c.unlocks(gomod.Tool, p, "go get -u")
		return nil
	}
	own := ""
	if file := c.snapshot.File(p.manifest); file != nil {
		own = modfile.ModulePath([]byte(file.Text()))
	}
	for _, operand := range line.Operands {
		pkg, version, _ := strings.Cut(operand.Value, "@")
		if _, within := model.Within(pkg, own); operand.Opaque() {
			c.unknown(model.Go, pkg, "the repository does not say which packages "+pkg+" brings in").Isolated = true
		} else if isModule(pkg) && version != "none" && (own == "" || !within) {
			operand.Value = pkg + "@" + cmp.Or(version, "latest")
			moved = append(moved, operand)
		}
	}
	return moved
}

// isModule reports whether a pattern starts with a host, as ./..., all and toolchain do not.
func isModule(pattern string) bool {
	host := pattern[:strings.IndexAny(pattern+"/", "/@")]
	return strings.Index(host, ".") > 0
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

func (c *call) goSetting(name string) string {
	return cmp.Or(c.Env[name].Value, c.config[configKey{tool: "go", name: name}].Value)
}

// sumsSkipped says whether the checksum database is not asked about a package, and which variable decides that.
func sumsSkipped(c *call, pkg string) (toggle, string) {
	get, list := c.goSetting, "GONOSUMDB"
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
