//go:build integration

package integration_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// goVersions stand in for driftVersions, since a second major version would be another module.
var goVersions = []string{"v1.0.0", "v1.1.0", "v1.2.0"}

func goDrift(t *testing.T, release string) driftTool {
	var releases []goRelease
	for _, name := range driftNames {
		for _, version := range goVersions {
			releases = append(releases, goRelease{goPath(name), version, goModule("", name, version, driftNeeds[name])})
		}
	}
	return driftTool{
		packageManager: packageManager{
			program: "go", release: release, relock: "go mod tidy", lockFile: "go.sum",
			locked: world{env: []string{"GOPROXY=" + newGoProxy(t, releases...), "GOSUMDB=off", "GOTOOLCHAIN=local", "GOFLAGS=-modcacherw"}},
		},
		frozen: "go list -mod=readonly -deps ./... >/dev/null; go list -mod=readonly -m all", entry: regexp.MustCompile(`(?m)^(\S+ \S+) h1:.*\n`),
		invent: func(d dice) driftProject { return newGoProject(d) },
	}
}

func goPath(name string) string { return "example.org/" + name }

// goModule returns the files, below dir, of a module that imports others at one version.
func goModule(dir, name, version string, needs []string) tree {
	mod := "module " + goPath(name) + "\n\ngo 1.21\n"
	for _, need := range needs {
		mod += fmt.Sprintf("\nrequire %s %s\n", goPath(need), version)
	}
	return tree{dir + "go.mod": mod, dir + "code.go": goSource(name, needs)}
}

func goSource(name string, imports []string) string {
	text := "package " + name + "\n"
	for _, imported := range imports {
		text += fmt.Sprintf("\nimport _ %q\n", goPath(imported))
	}
	return text
}

// A goProject is edited as text, since `go mod tidy` writes go.mod too.
type goProject struct {
	dice
	text    tree
	imports []string
}

func newGoProject(d dice) *goProject {
	p := &goProject{dice: d, text: tree{"go.mod": "module example.org/app\n\ngo " + pick(d, "1.16", "1.21", "1.24.0") + "\n"}}
	for _, i := range d.Perm(len(driftNames))[:2+d.IntN(3)] {
		p.require(p.text, driftNames[i])
	}
	for _, feature := range []func(tree){p.addFolder, p.addReplace, p.addExclude} {
		if d.oneIn(3) {
			feature(p.text)
		}
	}
	return p
}

func (p *goProject) anyRelease() string {
	return goPath(pick(p.dice, driftNames...)) + " " + pick(p.dice, goVersions...)
}

// require imports a module, and requires it.
func (p *goProject) require(files tree, name string) {
	p.imports = append(p.imports, name)
	files["code.go"] = goSource("app", p.imports)
	files["go.mod"] += fmt.Sprintf("\nrequire %s %s\n", goPath(name), pick(p.dice, goVersions...))
}

func (p *goProject) addFolder(files tree) {
	if !slices.Contains(p.imports, "kit") {
		maps.Copy(files, goModule("kit/", "kit", "v1.0.0", []string{pick(p.dice, driftNames...)}))
		p.require(files, "kit")
		files["go.mod"] += "\nreplace example.org/kit => ./kit\n"
	}
}

func (p *goProject) addReplace(files tree) {
	if name := goPath(pick(p.dice, driftNames...)); !strings.Contains(files["go.mod"], "=> "+name) {
		files["go.mod"] += fmt.Sprintf("\nreplace %s%s => %[1]s %[3]s\n", name, pick(p.dice, "", " v1.1.0"), pick(p.dice, goVersions...))
	}
}

func (p *goProject) addExclude(files tree) {
	files["go.mod"] += "\nexclude " + goPath(pick(p.dice, driftNames...)) + " " + pick(p.dice, goVersions[:2]...) + "\n"
}

func (p *goProject) files() tree { return maps.Clone(p.text) }

func (p *goProject) edits(files tree) map[string]func() {
	// rewrite changes one of the places in a file that match a pattern.
	rewrite := func(name, pattern, with string) func() {
		return func() {
			text, re := files[name], regexp.MustCompile("(?m)"+pattern)
			if at := pick(p.dice, re.FindAllStringIndex(text, -1)...); at != nil {
				files[name] = text[:at[0]] + re.ReplaceAllString(text[at[0]:at[1]], with) + text[at[1]:]
			}
		}
	}
	const required = `^((?:require |\t)\S+) (v\S+)`
	unused := slices.DeleteFunc(slices.Clone(driftNames), func(name string) bool { return strings.Contains(files["go.mod"], name) })
	return map[string]func(){
		"add": func() {
			if len(unused) > 0 {
				p.require(files, pick(p.dice, unused...))
			}
		},
		"add-unused":       func() { files["go.mod"] += "\nrequire " + p.anyRelease() + "\n" },
		"add-folder":       func() { p.addFolder(files) },
		"add-replace":      func() { p.addReplace(files) },
		"add-exclude":      func() { p.addExclude(files) },
		"remove":           rewrite("go.mod", required+".*\n", ""),
		"remove-replace":   rewrite("go.mod", `^replace .* v\S+\n`, ""),
		"change-version":   rewrite("go.mod", required, "$1 "+pick(p.dice, goVersions...)),
		"mark-indirect":    rewrite("go.mod", required+"$", "$1 $2 // indirect"),
		"raise-go":         rewrite("go.mod", `^go .*`, "go 1.25.0"),
		"drop-import":      rewrite("code.go", `^import .*\n`, ""),
		"folder-upgrades":  rewrite("kit/go.mod", required, "$1 v1.2.0"),
		"move-folder":      func() { rekey(files, "kit/go.mod", "box/go.mod"); rekey(files, "kit/code.go", "box/code.go") },
		"lock-repeats-sum": rewrite("go.sum", `^.+\n`, "$0$0"),
	}
}
