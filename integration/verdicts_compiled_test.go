//go:build integration

package integration_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb"
	"golang.org/x/mod/sumdb/dirhash"
	"golang.org/x/mod/sumdb/note"
)

// The crate app prints the version of alder that it is built with. Any will do for it, and its lock has 1.0.0.
func TestVerdictsOnCargo(t *testing.T) {
	t.Parallel()
	app := func(version, alder string) map[string]string {
		return map[string]string{
			"Cargo.toml":  crateManifest("app", version, fmt.Sprintf("[dependencies]\nalder = %q\n", alder)),
			"src/main.rs": "fn main() { println!(\"{}\", alder::VERSION) }\n",
		}
	}
	locked := app("1.0.0", ">=1")
	alder := func(version string) crate {
		return crate{Name: "alder", Version: version, files: map[string]string{
			"Cargo.toml": crateManifest("alder", version, ""), "src/lib.rs": fmt.Sprintf("pub const VERSION: &str = %q;\n", version),
		}}
	}
	locked["Cargo.lock"] = "version = 4\n\n[[package]]\nname = \"alder\"\nversion = \"1.0.0\"\n" +
		"source = \"registry+https://github.com/rust-lang/crates.io-index\"\nchecksum = \"" + alder("1.0.0").checksum() + "\"\n\n" +
		"[[package]]\nname = \"app\"\nversion = \"1.0.0\"\ndependencies = [\n \"alder\",\n]\n"
	needs := []crateNeed{{Name: "alder", Range: ">=1"}}
	locked[cargoConfig] = newCrateRegistry(t, alder("1.0.0"), alder("2.0.0"),
		crate{Name: "app", Version: "1.0.0", Needs: needs, files: locked}, crate{Name: "app", Version: "2.0.0", Needs: needs, files: app("2.0.0", ">=1")})
	packageManager{
		program: "cargo", release: cargoRelease, lockFile: "Cargo.lock", show: "~/.cargo/bin/app || target/debug/app",
		locked: world{files: locked}, moved: world{files: app("1.0.0", "2")},
	}.try(t, []trial{
		{script: "cargo install --path ."},
		{script: "cargo install --locked --path ."},
		{script: "cargo install --locked --path .", lockless: true},
		{script: "cargo fetch --locked && cargo install --locked --path ."},
		{script: "cargo build"},
		{script: "cargo build --locked"},
		{script: "cargo build --locked || cargo build"},
		{script: "cargo check --locked && cargo build"},
		{script: "cargo install --locked app"},
		{script: "cargo install app@1.0.0"},
		{script: "cargo install --locked app@1.0.0"},
		{script: "cargo install --locked --version '>=1.0.0' app"},
	})
}

// With Go, what moves is the proxy: it gives other bytes for a version than the checksum database knows.
func TestVerdictsOnGo(t *testing.T) {
	t.Parallel()
	const name, goMod = "example.org/trees/alder", "module example.org/trees/alder\n"
	source := func(prints string) goRelease {
		return goRelease{name, "v1.0.0", map[string]string{"go.mod": goMod, "main.go": fmt.Sprintf("package main\nfunc main() { println(%q) }\n", prints)}}
	}
	proxy := func(prints string) string { return "GOPROXY=" + newGoProxy(t, source(prints)) }
	hash := func(files map[string]string) string {
		open := func(file string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(files[file])), nil }
		return orFatal(dirhash.Hash1(slices.Collect(maps.Keys(files)), open))(t)
	}
	sums := fmt.Appendf(nil, "%s v1.0.0 %s\n%[1]s v1.0.0/go.mod %[3]s\n", name, hash(source("1.0.0").zipped()), hash(map[string]string{"go.mod": goMod}))
	signer, verifier, err := note.GenerateKey(rand.Reader, "sums.example.org")
	must(t, err)
	database := httptest.NewServer(sumdb.NewServer(sumdb.NewTestServer(signer, func(string, string) ([]byte, error) { return sums, nil })))
	t.Cleanup(database.Close)

	const install = "go install " + name + "@v1.0.0"
	packageManager{
		program: "go", release: "go", show: "~/go/bin/alder", moved: world{env: []string{proxy("2.0.0")}},
		locked: world{env: []string{
			proxy("1.0.0"), "GOSUMDB=" + verifier + " " + database.URL, "GONOPROXY=none", "GOTOOLCHAIN=local", "GOFLAGS=-modcacherw",
			"GOCACHE=" + newSandbox(t).goEnv("GOCACHE"),
		}},
	}.try(t, []trial{
		{script: install},
		{script: "GOSUMDB=off " + install},
		{script: "GONOSUMDB=example.org/trees " + install},
		{script: "GONOSUMDB=example.org/tree " + install},
		{script: "GOPRIVATE='example.net,*.org' " + install},
		{script: "GOPRIVATE=example.org GONOSUMDB=example.net " + install},
		{script: "go env -w GONOSUMDB=example.org && " + install},
		{script: "go env -w GOPRIVATE=example.org && go env -u GOPRIVATE && " + install},
		{script: "go env -w GONOSUMDB=example.org && GONOSUMDB=example.net " + install},
	})
}
