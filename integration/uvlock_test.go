//go:build integration

package integration_test

import (
	"strings"
	"testing"
)

// TestUVAgreesOnDrift edits a workspace that uv has locked. Each edit must be found by both
// `uv lock --check` and lockcheck, or by neither.
func TestUVAgreesOnDrift(t *testing.T) {
	const root = `[project]
name = "app"
version = "1.0"
requires-python = ">=3.9"
dependencies = ["Alder >=1.0, <2", "lib", "birch; sys_platform == 'win32'"]
optional-dependencies = { Fast_Path = ["cedar"], all = ["app[fast-path]"] }

[dependency-groups]
lint = ["elm"]
dev = [{ include-group = "lint" }]

[tool.uv]
no-index = true
find-links = ["wheels"]
dev-dependencies = ["cedar==1.5"]
constraint-dependencies = ["elm<9"]
workspace.members = ["libs/*"]
sources.lib.workspace = true
`
	s := newSandbox(t)
	s.env = append(s.env, "UV_OFFLINE=1", "UV_CACHE_DIR="+t.TempDir())
	for _, name := range []string{"alder", "birch", "cedar", "elm"} {
		wheel := pyRelease{name: name, version: "1.5"}.wheel()
		s.write("wheels/"+wheel.name, string(wheel.data))
	}
	s.write("libs/lib/pyproject.toml", "[project]\nname = \"lib\"\nversion = \"2.0\"\ndependencies = [\"elm\"]\n")
	s.write("pyproject.toml", root)
	s.run(0, "uv", "lock")
	for _, edit := range []struct {
		old, new string
		code     int
	}{
		{"", "", 0},
		{"Alder >=1.0, <2", "alder<2.0,>=1", 0},
		{"Fast_Path", "fast-path", 0},
		{"Alder >=1.0, <2", "alder>=1", 1},
		{`"Alder >=1.0, <2", `, "", 1},
		{`"lib", `, `"lib", "elm", `, 1},
		{"birch; sys_platform == 'win32'", "birch", 1},
		{"Fast_Path", "quick", 1},
		{`lint = ["elm"]`, `lint = ["elm", "birch"]`, 1},
		{"cedar==1.5", "cedar", 1},
		{"elm<9", "elm<8", 1},
		{`version = "1.0"`, `version = "1.1"`, 1},
		{">=3.9", ">=3.10", 1},
	} {
		t.Logf("%q becomes %q", edit.old, edit.new)
		s.write("pyproject.toml", strings.Replace(root, edit.old, edit.new, 1))
		s.run(edit.code, "uv", "lock", "--check")
		s.run(edit.code, lockcheck, "--only", "lock", "--fail-on", "unknown")
	}
}
