package cargo_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func FuzzFiles(f *testing.F) {
	locktest.Fuzz(f, func(r *rand.Rand) locktest.Repository { return generate(r, 4) })
}

func TestForms(t *testing.T) {
	manifest := func(name, rest string) string {
		return fmt.Sprintf("[package]\nname = %q\nversion = \"1.0.0\"\n%s\n", name, rest)
	}
	entry := func(name, rest string) string { return "[" + strings.Replace(manifest(name, rest), "]", "]]", 1) }
	app, local := entry("app", `dependencies = ["elm"]`), entry("elm", "")
	published := entry("elm", fmt.Sprintf("source = %q\nchecksum = \"%064d\"", registry, 0))
	git := entry("elm", fmt.Sprintf(`source = "git+https://git.example/elm?branch=a%%2Fb#%040d"`, 0))
	optional := manifest("elm", "[features]\nall = [\"tall\"]\ntall = [\"dep:oak\"]\n[dependencies]\noak = { version = \"1\", optional = true }")
	const patch = "[patch.crates-io]\nfir.git = \"https://git.example/fir\""
	unused := fmt.Sprintf("[[patch.unused]]\nname = \"fir\"\nversion = \"1.0.0\"\nsource = \"git+https://git.example/fir#%040d\"\n", 0)
	stale := []string{"Cargo.toml manifest-in-sync error"}
	for name, c := range map[string]struct {
		tables, lock, elm string
		want              []string
	}{
		"renamed for one target": {tables: "[target.'cfg(unix)'.dependencies]\ntree = { package = \"elm\", version = \"1\" }", lock: published},
		"encoded branch":         {tables: "[dependencies]\nelm = { git = \"https://git.example/elm.git\", branch = \"a/b\" }", lock: git},
		"other branch": {
			tables: "[dependencies]\nelm = { git = \"https://git.example/elm\", branch = \"c\" }", lock: git,
			want: []string{"Cargo.toml manifest-in-sync error"},
		},
		"patched": {tables: "[dependencies]\nelm = \"1\"\n[patch.crates-io]\nelm.path = \"elm\"", lock: local, elm: manifest("elm", "")},
		"outside the workspace": {
			tables: "[dependencies]\nelm.path = \"elm\"", lock: local,
			elm: manifest("elm", "[dev-dependencies]\nfir = \"1\"\n[dependencies]\noak = { version = \"1\", optional = true }"),
		},
		"implicit member": {
			tables: "[workspace]\n[dependencies]\nelm.path = \"elm\"", lock: local, elm: manifest("elm", "[dev-dependencies]\nfir = \"1\""),
			want: []string{"elm/Cargo.toml manifest-in-sync error"},
		},
		"released path dependency": {
			tables: "[dependencies]\nelm = { path = \"elm\", version = \"2\" }", lock: local,
			elm: strings.Replace(manifest("elm", ""), "1.0.0", "2.0.0", 1), want: []string{"elm/Cargo.toml manifest-in-sync error"},
		},
		"local version out of range": {
			tables: "[dependencies]\nelm = { path = \"elm\", version = \"2\" }", lock: local, elm: manifest("elm", ""), want: stale,
		},
		"feature turned on": {
			tables: "[dependencies]\nelm = { path = \"elm\", features = [\"all\"] }", lock: local, elm: optional,
			want: []string{"elm/Cargo.toml manifest-in-sync error"},
		},
		"feature passed on": {
			tables: "[features]\nx = [\"elm?/tall\"]\n[dependencies]\nelm = { path = \"elm\", optional = true }", lock: local, elm: optional,
			want: []string{"elm/Cargo.toml manifest-in-sync error"},
		},
		"directory missing": {tables: "[dependencies]\nelm.path = \"elm\"", lock: local, want: []string{"Cargo.toml manifest-in-sync warning"}},
		"member missing": {
			tables: "[workspace]\nmembers = [\"elm\"]\n[dependencies]\nelm.path = \"elm\"", lock: local, want: []string{"Cargo.toml manifest-in-sync warning"},
		},
		"feature off": {tables: "[dependencies]\nelm.path = \"elm\"", lock: local, elm: optional},
		"feature turned off": {
			tables: "[dependencies]\nelm.path = \"elm\"", elm: optional, want: []string{"Cargo.lock manifest-in-sync warning"},
			lock: entry("elm", `dependencies = ["oak"]`) + strings.Replace(published, "elm", "oak", 1),
		},
		"new patch":     {tables: "[dependencies]\nelm = \"1\"\n" + patch, lock: published, want: stale},
		"unused patch":  {tables: "[dependencies]\nelm = \"1\"\n" + patch, lock: published + unused},
		"patch removed": {tables: "[dependencies]\nelm = \"1\"", lock: published + unused, want: []string{"Cargo.lock manifest-in-sync warning"}},
		"patch of other source": {
			tables: "[dependencies]\nelm.git = \"https://git.example/fork\"\n[patch.crates-io]\nelm = { git = \"https://git.example/elm\", branch = \"a/b\" }",
			lock:   git, want: stale,
		},
		"other registry": {tables: "[dependencies]\nelm = { version = \"1\", registry = \"own\" }", lock: published, want: stale},
		"no commit": {
			tables: "[dependencies]\nelm.git = \"https://git.example/elm\"", lock: entry("elm", `source = "git+https://git.example/elm"`),
			want: []string{"Cargo.lock immutable-source error"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := ruletest.Files{"Cargo.toml": manifest("app", c.tables), "Cargo.lock": "version = 4\n" + app + c.lock}
			files[".cargo/config.toml"] = "registries.own.index = 'sparse+https://own.example/'\n"
			if c.elm != "" {
				files["elm/Cargo.toml"] = c.elm
			}
			locktest.Expect(t, files, c.want...)
		})
	}
}
