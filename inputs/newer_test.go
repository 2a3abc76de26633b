package inputs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

var (
	hex64 = strings.Repeat("5c", 32)
	sri   = "sha512-" + strings.Repeat("B", 85) + "A=="
)

// newerLocks each have one entry, which lacks its hash. Renaming holder hides the entry.
var newerLocks = []struct{ name, holder, text string }{
	{"package-lock.json", "packages", `{"lockfileVersion": 99, "packages": {"node_modules/rowan": {"version": "1.0.0"}}}`},
	{"bun.lock", "packages", `{"lockfileVersion": 99, "packages": {"rowan": ["rowan@1.0.0", "", {}, ""]}}`},
	{"pnpm-lock.yaml", "packages", "lockfileVersion: '99.0'\npackages:\n  rowan@1.0.0: {resolution: {}}\n"},
	{"yarn.lock", "resolution", "__metadata:\n  version: 99\nrowan@npm:1:\n  version: 1.0.0\n  resolution: rowan@npm:1.0.0\n"},
	{"yarn.lock", "rowan@1:", "# yarn lockfile v99\nrowan@1:\n  version \"1.0.0\"\n"},
	{"Cargo.lock", "package", "version = 99\n[[package]]\nname = 'rowan'\nversion = '1.0.0'\nsource = 'sparse+https://crates.example/'\n"},
	{"uv.lock", "package", "version = 99\n[[package]]\nname = 'rowan'\nversion = '1.0'\nsource = {registry = 'https://py.example'}\nsdist = {url = 'https://py.example/rowan-1.0.tar.gz'}\n"},
	{"poetry.lock", "package", "[[package]]\nname = 'rowan'\nversion = '1.0'\n[metadata]\nlock-version = '99.0'\n"},
	{"pdm.lock", "package", "[[package]]\nname = 'rowan'\nversion = '1.0'\n[metadata]\nlock_version = '99.0'\n"},
	{"Pipfile.lock", `{"version": "==1.0"}`, `{"_meta": {"pipfile-spec": 99}, "default": {"rowan": {"version": "==1.0"}}}`},
	{"pylock.toml", "packages", "lock-version = '99.0'\n[[packages]]\nname = 'rowan'\nversion = '1.0'\n"},
	{"pixi.lock", "packages", "version: 99\npackages:\n- conda: https://conda.example/noarch/rowan-1.0-0.conda\n"},
	{"conda-lock.yml", "package", "version: 99\npackage:\n- {name: rowan, version: '1.0', manager: conda, platform: linux-64, url: 'https://conda.example/noarch/rowan-1.0-0.conda'}\n"},
	{"flake.lock", "nodes", `{"version": 99, "root": "root", "nodes": {"root": {}, "rowan": {"locked": {"type": "tarball", "url": "https://nix.example/rowan.tgz"}}}}`},
}

func wantRules(t *testing.T, files ruletest.Files, message string, want ...string) {
	t.Helper()
	findings := locktest.Lint(t, files)
	var got []string
	for _, f := range findings {
		got = append(got, f.Rule.Name+" "+f.Severity.String())
	}
	slices.Sort(got)
	if text := ruletest.Format(findings); !slices.Equal(got, want) || !strings.Contains(text, message) {
		t.Errorf("want %v and %q for %v, got:\n%s", want, message, files, text)
	}
}

func TestANewerLockIsCheckedAsFarAsItIsUnderstood(t *testing.T) {
	for _, lock := range newerLocks {
		wantRules(t, ruletest.Files{lock.name: lock.text}, "familiar parts", "hash-present error", "well-formed warning")
		wantRules(t, ruletest.Files{lock.name: strings.Replace(lock.text, lock.holder, "7", 1)}, "is not checked", "well-formed warning")
	}
}

func TestANewLayoutGivesNoFalseError(t *testing.T) {
	for _, files := range []ruletest.Files{
		{"package-lock.json": `{"lockfileVersion": 99, "entries": []}`, "package.json": `{"dependencies": {"rowan": "1"}}`},
		{"package-lock.json": `{"lockfileVersion": 99, "packages": {"node_modules/rowan": {"version": "1.0.0", "sums": ["` + sri + `"]}}}`},
		{"Cargo.lock": "version = 99\n[[package]]\nname = 'rowan'\nversion = '1.0.0'\nsource = 'sparse+https://crates.example/'\n" +
			"checksum = '" + hex64 + "'\n[[package]]\nname = 'app'\nversion = '1.0.0'\ndependencies = ['rowan@1.0.0']\n"},
	} {
		wantRules(t, files, "is not checked", "well-formed warning")
	}
	wantRules(t, ruletest.Files{
		"pnpm-lock.yaml": "lockfileVersion: '99.0'\nprojects: {}\npackages:\n  rowan@1.0.0: {resolution: {integrity: " + sri + "}}\n",
		"package.json":   `{"dependencies": {"rowan": "1"}}`,
	}, "familiar parts", "manifest-in-sync warning", "well-formed warning")
}

func TestANewerGoModKeepsItsReplacements(t *testing.T) {
	wantRules(t, ruletest.Files{
		"go.mod": "module a.example/app\ngo 1.99\nnovelty x\nnovelties (\n\ty\n)\nrequire a.example/near v1.0.0\nreplace a.example/near => ../near\n" +
			"require a.example/far v1.0.0\n",
		"go.sum": "a.example/far v1.0.0/go.mod h1:" + strings.Repeat("B", 42) + "A=\n",
	}, "a.example/far", "hash-present error", "well-formed warning")
}
