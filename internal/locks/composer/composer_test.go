package composer_test

import (
	"crypto/md5"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzFiles(f *testing.F) { locktest.Fuzz(f, generate) }

const lockName = "composer.lock"

func links(packages []*locktest.Package) string {
	var all []string
	for _, pkg := range packages {
		all = append(all, fmt.Sprintf(`"acme/%s":"^%s.0"`, pkg.Name, pkg.Version[:1]))
	}
	return `{` + strings.Join(append(all, `"php":">=8"`), ",") + `}`
}

func generate(r *rand.Rand) locktest.Repository {
	graph := locktest.NewGraph(r)
	entries, commits, shasum := map[string]string{}, map[string]string{}, locktest.Hex(r, 20)
	packages := ""
	for _, pkg := range graph.All {
		commits[pkg.Name] = locktest.Hex(r, 20)
		entries[pkg.Name] = fmt.Sprintf(`{"name": "acme/%s", "version": "v%s", "require": %s,
"dist": {"type": "zip", "url": "https://forge.example/repos/acme/%[1]s/zipball/%[4]s", "reference": %[4]q, "shasum": ""}},
`, pkg.Name, pkg.Version, links(pkg.Needs), commits[pkg.Name])
		packages += entries[pkg.Name]
	}
	packages += `{"name": "acme/zip", "version": "1.0", "dist": {"type": "zip", "url": "https://php.example/z.zip", "shasum": "` + shasum + `"}}`
	manifest := `{"name":"acme/app","require":` + links(graph.Direct) + `,"require-dev":{"acme/zip":"*"}}`
	lock := fmt.Sprintf(`{"content-hash": "%x", "packages": [%s], "plugin-api-version": "2.6.0"}`,
		md5.Sum([]byte(strings.ReplaceAll(manifest, "/", `\/`))), packages)
	victim := locktest.Pick(r, graph.Indirect).Name
	entry, commit := entries[victim], commits[victim]
	return locktest.Repository{
		Files:              ruletest.Files{lockName: lock + "\n", "composer.json": manifest + "\n"},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: shasum},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: shasum, New: shasum[1:]},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: entry},
		ChangedRequirement: locktest.Mutation{Path: "composer.json", Old: `"^`, New: `"^1`},
		More: map[string]locktest.Mutation{
			"loosened":       {Path: "composer.json", Old: `"^`, New: `">=`, Rule: "manifest-in-sync"},
			"repeated entry": {Path: lockName, Old: entry, New: entry + entry, Rule: "duplicate-pin"},
			"branch":         {Path: lockName, Old: entry, New: strings.ReplaceAll(entry, commit, "main"), Rule: "immutable-source"},
			"other commit":   {Path: lockName, Old: commit, New: locktest.Hex(r, 20), Rule: "source-matches-name"},
			"plain HTTP":     {Path: lockName, Old: "https:", New: "http:", Rule: "trusted-source"},
			"password":       {Path: lockName, Old: "https://", New: "https://me:s3cret@", Rule: "url-credentials"},
			"stray entry":    {Path: lockName, Old: entry, New: entry + strings.ReplaceAll(entry, victim, "pine"), Rule: "stray-entry"},
		},
	}
}

func TestForms(t *testing.T) {
	const elm = `{"name": "acme/elm", "version": "1.0.0", "type": "metapackage"`
	for name, c := range map[string]struct {
		manifest, lock string
		want           []string
	}{
		"provided":             {`{"require": {"Acme/Log": "^9"}}`, `"packages": [` + elm + `, "provide": {"acme/log": "*"}}]`, nil},
		"replaced by the root": {`{"replace": {"acme/fir": "*"}}`, `"packages": [` + elm + `, "require": {"acme/fir": "^1"}}]`, nil},
		"others' require-dev":  {`{"require": []}`, `"packages": [` + elm + `, "require-dev": {"acme/fir": "^1"}}]`, nil},
		"aliased":              {`{"require": {"acme/elm": "^2"}}`, `"packages": [` + elm + `}], "aliases": [{"package": "acme/elm"}]`, nil},
		"path":                 {`{}`, `"packages": [{"name": "a/b", "version": "dev-main", "dist": {"type": "path", "url": "../b"}}]`, nil},
		"only for development": {
			`{"require": {"acme/elm": "^1"}}`, `"packages": [], "packages-dev": [` + elm + `}]`, []string{"composer.json manifest-in-sync error"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			locktest.Expect(t, ruletest.Files{"composer.json": c.manifest, lockName: "{" + c.lock + "}"}, c.want...)
		})
	}
}
