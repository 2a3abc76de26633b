package deno_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzFiles(f *testing.F) { locktest.Fuzz(f, generate) }

const lockName, configName = "deno.lock", "deno.json"

func generate(r *rand.Rand) locktest.Repository {
	graph, sum := locktest.NewGraph(r), locktest.Hex(r, 32)
	var entries, imports, specifiers, recorded []string
	for _, pkg := range graph.All {
		var needs []string
		for _, needed := range pkg.Needs {
			needs = append(needs, `"`+needed.Name+`"`)
		}
		entries = append(entries, fmt.Sprintf(`"%s@%s": {"integrity": "sha512-%s", "dependencies": [%s]}`, pkg.Name, pkg.Version, locktest.Base64(r, 64), strings.Join(needs, ",")))
	}
	for _, pkg := range graph.Direct {
		respelled := fmt.Sprintf(`"npm:%s@%s"`, pkg.Name, pkg.Version[:1])
		imports = append(imports, fmt.Sprintf(`%q: "npm:%[1]s@^%s.0.0"`, pkg.Name, pkg.Version[:1]))
		specifiers, recorded = append(specifiers, respelled+`: "`+pkg.Version+`"`), append(recorded, respelled)
	}
	lock := fmt.Sprintf(`{"version": "5",
"specifiers": {"jsr:@grove/vine@~0.3.1": "0.3.4", %s},
"jsr": {"@grove/vine@0.3.4": {"integrity": %q}},
"npm": {%s},
"remote": {"https://modules.example/moss.ts": %q},
"workspace": {"dependencies": ["jsr:@grove/vine@~0.3.1", %s]}}
`, strings.Join(specifiers, ","), sum, strings.Join(entries, ","), locktest.Hex(r, 32), strings.Join(recorded, ","))
	const vine = `"vine/": "jsr:/@grove/vine@^0.3.1/",`
	return locktest.Repository{
		Files:              ruletest.Files{lockName: lock, configName: `{"imports": {` + vine + "\n" + strings.Join(imports, ",") + "}}\n"},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: sum},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: sum, New: sum[1:]},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: "," + entries[len(entries)-1]},
		ChangedRequirement: locktest.Mutation{Path: configName, Old: "^0.3.1", New: "^0.4.0"},
		More: map[string]locktest.Mutation{
			"restated":       {Path: configName, Old: "^0.3.1", New: "^0.3.2", Rule: "manifest-in-sync"},
			"withdrawn":      {Path: configName, Old: vine, Rule: "manifest-in-sync"},
			"added":          {Path: configName, Old: vine, New: vine + `"pine": "npm:pine",`, Rule: "manifest-in-sync"},
			"other release":  {Path: lockName, Old: "vine@0.3.4", New: "vine@0.3.5", Rule: "closure-complete"},
			"plain HTTP":     {Path: lockName, Old: "https:", New: "http:", Rule: "trusted-source"},
			"no real format": {Path: lockName, Old: `"5"`, New: `"five"`, Rule: "well-formed"},
		},
	}
}

func TestForms(t *testing.T) {
	hash := `"integrity": "sha512-` + strings.Repeat("A", 86) + `=="`
	oldPackages := `{"elm@1.2.0": {` + hash + `, "dependencies": {"fir": "fir@1.0.0"}}, "fir@1.0.0": {` + hash + `}}`
	current := func(workspace string) string {
		return `{"version": "4", "specifiers": {"npm:elm@1": "1.2.0_a_b@1.0.0"}, "workspace": ` + workspace + `,
"npm": {"elm@1.2.0_a_b@1.0.0": {` + hash + `, "dependencies": ["other@npm:a_b@1.0.0"]}, "a_b@1.0.0": {` + hash + `}}}`
	}
	const elm, recorded = `{"imports": {"elm": "npm:elm@1/sub.js"}}`, `{"dependencies": ["npm:elm@1"]}`
	for name, c := range map[string]struct {
		files ruletest.Files
		want  []string
	}{
		"version 1":  {ruletest.Files{lockName: `{"https://modules.example/a.ts": "abc"}`}, []string{lockName + " hash-format error"}},
		"version 2":  {ruletest.Files{configName: elm, lockName: `{"version": "2", "npm": {"specifiers": {"elm@1": "elm@1.2.0"}, "packages": ` + oldPackages + `}}`}, nil},
		"version 3":  {ruletest.Files{configName: elm, lockName: `{"version": "3", "packages": {"specifiers": {"npm:elm@1": "npm:elm@1.2.0"}, "npm": ` + oldPackages + `}}`}, nil},
		"import map": {ruletest.Files{configName: `{"importMap": "map.json"}`, "map.json": elm, lockName: current(recorded)}, nil},
		"no map":     {ruletest.Files{configName: `{"importMap": "map.json"}`, lockName: current(recorded)}, []string{configName + " manifest-in-sync unknown"}},
		"bounds":     {ruletest.Files{configName: `{"imports": {"elm": "npm:elm@>=1 <2"}}`, lockName: current(recorded)}, nil},
		"never imported": {
			ruletest.Files{configName: elm, lockName: `{"version": "5", "workspace": ` + recorded + `}`}, []string{configName + " manifest-in-sync warning"},
		},
		"member": {ruletest.Files{
			configName: `{"workspace": ["parts/*"]}`, "parts/a/package.json": `{"dependencies": {"tree": "npm:elm@^1.0.0", "oak": "1"}}`,
			lockName: current(`{"members": {"parts/a": {"packageJson": ` + recorded + `}}}`),
		}, []string{"parts/a/package.json manifest-in-sync error"}},
		"beside another lock": {ruletest.Files{
			"package.json": `{}`, "package-lock.json": `{"lockfileVersion": 3, "packages": {"": {}}}`, lockName: current(`{"packageJson": ` + recorded + `}`),
		}, nil},
	} {
		t.Run(name, func(t *testing.T) { locktest.Expect(t, c.files, c.want...) })
	}
}
