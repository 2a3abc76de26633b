//go:build integration

package integration_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
)

const (
	dartRelease = "dart-3.12.1"
	denoRelease = "deno-2.8.0"
	miseRelease = "mise-2026.4.3"
)

func TestVerdictsOnPub(t *testing.T) {
	t.Parallel()
	registry := serveFiles(t, func(url string) map[string][]byte {
		files := map[string][]byte{}
		var releases []string
		for _, version := range []string{"1.0.0", "2.0.0"} {
			pubspec := fmt.Sprintf(`{"name": "alder", "version": %q, "environment": {"sdk": "^3.0.0"}}`, version)
			archive := tarGz(map[string]string{"pubspec.yaml": pubspec})
			files["/"+version] = archive
			releases = append(releases, fmt.Sprintf(`{"version": %q, "pubspec": %s, "archive_url": "%s/%[1]s", "archive_sha256": "%[4]x"}`,
				version, pubspec, url, sha256.Sum256(archive)))
		}
		files["/api/packages/alder"] = []byte(`{"name": "alder", "versions": [` + strings.Join(releases, ",") + `]}`)
		return files
	})
	manifest := func(alder string) map[string]string {
		return file("pubspec.yaml", "name: app\nenvironment: {sdk: ^3.0.0}\ndependencies: {alder: "+alder+"}")
	}
	m := packageManager{
		program: "dart", release: dartRelease, locked: world{manifest("1.0.0"), []string{"PUB_HOSTED_URL=" + registry}}, moved: world{files: manifest("2.0.0")},
		relock: "dart pub get", lockFile: "pubspec.lock", show: "grep alder- .dart_tool/package_config.json",
	}
	m.repair(t, "dart pub get")
	m.try(t, []trial{
		{script: "dart pub get"},
		{script: "dart pub get", onCI: true},
		{script: "dart pub get --enforce-lockfile"},
		{script: "dart pub get --enforce-lockfile", lockless: true, refusal: "without an existing"},
		{script: "dart pub get --enforce-lockfile && dart pub get"},
		{script: "dart pub upgrade"},
	})
}

func TestVerdictsOnDeno(t *testing.T) {
	t.Parallel()
	m := nodeManager(t, denoRelease, "deno.lock")
	m.declared, m.locked.env = nil, append(m.locked.env, "NPM_CONFIG_REGISTRY="+strings.TrimPrefix(m.locked.env[0], "npm_config_registry="), "DENO_NO_UPDATE_CHECK=1")
	m.repair(t, "deno install")
	frozen := file("deno.json", `{"lock": {"frozen": true}}`)
	m.try(t, []trial{
		{script: "deno install"},
		{script: "deno install", onCI: true},
		{script: "deno install", files: frozen},
		{script: "deno install --frozen"},
		{script: "deno install --frozen", lockless: true, refusal: "lockfile is out of date"},
		{script: "deno install --frozen=false", files: frozen},
		{script: "deno install --no-lock", files: frozen},
		{script: "deno ci"},
	})
}

func TestVerdictsOnMise(t *testing.T) {
	t.Parallel()
	server := serveFiles(t, func(string) map[string][]byte {
		return map[string][]byte{"/1.0.0.tar.gz": tarGz(file("bin/alder", "one")), "/2.0.0.tar.gz": tarGz(file("bin/alder", "two"))}
	})
	config := func(alder string) map[string]string {
		return file("mise.toml", fmt.Sprintf("[tools]\n'http:alder' = {version = %q, url = '%s/{{version}}.tar.gz'}", alder, server))
	}
	env := []string{"MISE_YES=1", "MISE_EXPERIMENTAL=1", "MISE_TRUSTED_CONFIG_PATHS=/", "MISE_USE_VERSIONS_HOST=0"}
	packageManager{
		program: "mise", release: miseRelease, locked: world{config("1.0.0"), env}, moved: world{files: config("2.0.0")},
		relock: "mise lock && mise install", lockFile: "mise.lock", show: "ls ~/.local/share/mise/installs/*",
	}.try(t, []trial{
		{script: "mise install"},
		{script: "mise install", onCI: true},
		{script: "mise install --locked"},
		{script: "mise install --locked", lockless: true, refusal: "not in the lockfile"},
		{script: "MISE_LOCKED=1 mise install"},
		{script: "mise exec -- true"},
		{script: "mise exec --locked -- true"},
		{script: "mise exec --locked -- true; mise install"},
	})
}
