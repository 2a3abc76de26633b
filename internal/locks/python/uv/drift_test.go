package uv_test

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

const (
	commit   = "0123456789abcdef0123456789abcdef01234567"
	manifest = `[project]
name = "App"
version = "1.0"
dependencies = ["Alder_Tools[fast] >=1.0,<2", "birch", "cedar>=2; sys_platform == 'win32'"]

[dependency-groups]
lint = ["elm==3"]
dev = [{ include-group = "lint" }]

[tool.uv]
override-dependencies = ["elm==4"]

[tool.uv.sources]
birch = { git = "https://git.example.org/birch", tag = "v1" }
`
	lock = `version = 1

[manifest]
overrides = [{ name = "elm", specifier = "==4" }]

[[package]]
name = "app"
version = "1.0.0"
source = { virtual = "." }
dependencies = [{ name = "alder-tools" }, { name = "birch" }, { name = "cedar", marker = "sys_platform == 'win32'" }]
dev-dependencies = { dev = [{ name = "elm" }], lint = [{ name = "elm" }] }
` + metadata + `
[[package]]
name = "alder-tools"
version = "1.5+cpu"
source = { registry = "https://index.example.org/simple" }
wheels = [{ url = "https://files.example.org/Alder.Tools-1.5%2Bcpu-py3-none-any.whl", hash = "sha256:` + commit + `0123456789abcdef01234567" }]

[[package]]
name = "birch"
version = "1.0"
source = { git = "https://git.example.org/birch.git?tag=v1#` + commit + `" }

[[package]]
name = "cedar"
version = "2.0"
source = { registry = "https://index.example.org/simple" }

[[package]]
name = "elm"
version = "4"
source = { registry = "wheels" }
wheels = [{ path = "elm-4-py3-none-any.whl" }]
`
	metadata = `
[package.metadata]
requires-dist = [
    { name = "alder-tools", extras = ["fast"], specifier = "<2.0,>=1" },
    { name = "birch", git = "https://git.example.org/birch.git?tag=v1" },
    { name = "cedar", marker = "sys_platform == 'win32'", specifier = ">=2" },
]
requires-dev = { dev = [{ name = "elm", specifier = "==3" }], lint = [{ name = "elm", specifier = "==3" }] }
`
)

func TestEdits(t *testing.T) {
	const stale, restated = "pyproject.toml manifest-in-sync error", "pyproject.toml manifest-in-sync warning"
	for name, c := range map[string]struct{ old, new, want string }{
		"nothing":                  {},
		"no recorded requirements": {old: metadata},
		"dynamic dependencies": {
			`dependencies = ["Alder_Tools[fast] >=1.0,<2", `, "dynamic = [\"optional-dependencies\"]\ndependencies = [",
			"pyproject.toml manifest-in-sync unknown",
		},
		"group that includes itself": {old: `{ include-group = "lint" }`, new: `{ include-group = "lint" }, { include-group = "dev" }`},
		"loosened range":             {">=1.0,<2", ">=1.0", restated},
		"marker removed":             {"cedar>=2; sys_platform == 'win32'", "cedar>=2", stale},
		"other extra":                {"[fast]", "[slow]", stale},
		"raised under a marker":      {"cedar>=2", "cedar>=3", stale},
		"other tag":                  {`tag = "v1"`, `tag = "v2"`, stale},
		"other repository":           {`/birch", tag`, `/fork", tag`, stale},
		"source removed":             {"birch = { git", "unused = { git", stale},
		"added to an included group": {`["elm==3"]`, `["elm==3", "fir"]`, stale},
		"group no longer included":   {`{ include-group = "lint" }`, "", "uv.lock manifest-in-sync warning"},
		"changed override":           {"elm==4", "elm==5", stale},
		"violated constraint":        {"[tool.uv]\n", "[tool.uv]\nconstraint-dependencies = [\"alder-tools<1.2\"]\n", stale},
		"new constraint":             {"[tool.uv]\n", "[tool.uv]\nconstraint-dependencies = [\"alder-tools<9\"]\n", restated},
		"new member":                 {"[tool.uv]\n", "[tool.uv]\nworkspace.members = [\"lib\"]\n", "lib/pyproject.toml manifest-in-sync error"},
		"excluded member":            {old: "[tool.uv]\n", new: "[tool.uv]\nworkspace = { members = [\"*\"], exclude = [\"l*\"] }\n"},
		"unchecked certificate":      {"[tool.uv]\n", "[tool.uv]\nallow-insecure-host = [\"index.example.org\"]\n", "pyproject.toml trusted-source error"},
		"tag without a commit":       {"#" + commit, "", "uv.lock immutable-source error"},
		"needed, and no files":       {`"cedar", marker = "sys_platform == 'win32'" }`, `"cedar" }`, "uv.lock hash-present error"},
		"edge dropped":               {`, { name = "cedar", marker = "sys_platform == 'win32'" }`, "", "uv.lock stray-entry warning"},
		"edge to another version":    {`{ name = "birch" }`, `{ name = "birch", version = "2.0" }`, "uv.lock closure-complete error"},
		"marker respelled":           {old: "cedar>=2; sys_platform == 'win32'", new: "cedar>=2; platform_system=='Windows'"},
		"marker narrowed":            {"cedar>=2; sys_platform == 'win32'", "cedar>=2; sys_platform == 'win32' and python_version < '3.12'", restated},
		"marker changed":             {"cedar>=2; sys_platform == 'win32'", "cedar>=2; sys_platform == 'linux'", stale},
		"tag to branch":              {`tag = "v1"`, `branch = "v1"`, stale},
		"source under a marker":      {`tag = "v1"`, `tag = "v1", marker = "os_name == 'nt'"`, restated},
		"sources off":                {"[tool.uv]\n", "[tool.uv]\nno-sources = true\n", stale},
		"group for some Pythons":     {"[tool.uv]\n", "[tool.uv]\ndependency-groups.lint.requires-python = '>=3.12'\n", restated},
		"idle constraint":            {old: "[tool.uv]\n", new: "[tool.uv]\nconstraint-dependencies = ['pine<2']\n"},
		"build constraint":           {"[tool.uv]\n", "[tool.uv]\nbuild-constraint-dependencies = ['pine<2']\n", restated},
		"became a package":           {"[tool.uv]\n", "[tool.uv]\npackage = true\n", restated},
		"newer format":               {"version = 1\n", "version = 2\n", "uv.lock well-formed warning"},
	} {
		t.Run(name, func(t *testing.T) {
			files := ruletest.Files{
				"pyproject.toml": strings.Replace(manifest, c.old, c.new, 1), "uv.lock": strings.Replace(lock, c.old, c.new, 1),
			}
			if strings.Contains(name, "member") {
				files["lib/pyproject.toml"] = "[project]\nname = \"lib\"\n"
			}
			if c.old != "" && files["pyproject.toml"] == manifest && files["uv.lock"] == lock {
				t.Fatal("the edit changes nothing")
			}
			locktest.Expect(t, files, strings.FieldsFunc(c.want, func(r rune) bool { return r == ',' })...)
		})
	}
}
