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
		"no commit": {
			tables: "[dependencies]\nelm.git = \"https://git.example/elm\"", lock: entry("elm", `source = "git+https://git.example/elm"`),
			want: []string{"Cargo.lock immutable-source error"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := ruletest.Files{"Cargo.toml": manifest("app", c.tables), "Cargo.lock": "version = 4\n" + app + c.lock}
			if c.elm != "" {
				files["elm/Cargo.toml"] = c.elm
			}
			locktest.Expect(t, files, c.want...)
		})
	}
}
