package pub_test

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

const lockName, manifestName = "pubspec.lock", "pubspec.yaml"

func hosted(name, version, sum string) string {
	return fmt.Sprintf("  %s:\n    source: hosted\n    version: %q\n    description:\n      name: %[1]s\n      url: https://pub.example\n      sha256: %[3]q\n", name, version, sum)
}

func generate(r *rand.Rand) locktest.Repository {
	graph, commit := locktest.NewGraph(r), locktest.Hex(r, 20)
	lock, manifest, sum := "packages:\n", "name: grove\ndependencies:\n", ""
	for _, pkg := range graph.All {
		sum = locktest.Hex(r, 32)
		lock += hosted(pkg.Name, pkg.Version, sum)
	}
	for _, pkg := range graph.Direct {
		manifest += fmt.Sprintf("  %s: ^%s\n", pkg.Name, pkg.Version)
	}
	lock += "  vine:\n    source: git\n    version: 1.0.0\n    description: {url: 'https://git.example/vine', ref: trunk, path: ., resolved-ref: '" + commit + "'}\n"
	manifest += "  vine:\n    git: {url: 'https://git.example/vine', ref: trunk}\n"
	return locktest.Repository{
		Files:              ruletest.Files{lockName: lock, manifestName: manifest},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: sum},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: sum, New: sum[1:]},
		ChangedRequirement: locktest.Mutation{Path: manifestName, Old: "^", New: "^1"},
		More: map[string]locktest.Mutation{
			"branch":           {Path: lockName, Old: commit, New: "trunk", Rule: "immutable-source"},
			"other ref":        {Path: manifestName, Old: "trunk", New: "next", Rule: "manifest-in-sync"},
			"other repository": {Path: manifestName, Old: "/vine", New: "/ivy", Rule: "manifest-in-sync"},
			"other package":    {Path: lockName, Old: " name: ", New: " name: x", Rule: "source-matches-name"},
			"plain HTTP":       {Path: lockName, Old: "https:", New: "http:", Rule: "trusted-source"},
			"no source":        {Path: lockName, Old: "    source: git\n", Rule: "well-formed"},
		},
	}
}

const drift = manifestName + " manifest-in-sync error"

func TestConstraints(t *testing.T) {
	for locked, constraints := range map[string]map[string]bool{
		"0.0.4":     {"^0.0.3": true, "^0.0.5": false, "any": true, "": true},
		"0.5.0":     {"^0.4.1": false, ">=0.4.1 <0.6.0": true, ">=0.4.1<0.5.0": false, ">= 0.5.0": true},
		"1.0.0+10":  {"1.0.0": false, "^1.0.0+9": true, "^1.0.0+11": false, "1.0.0+10": true},
		"2.0.0-dev": {"^1.0.0": false, "^2.0.0-beta": true, "^2.0.0": false},
	} {
		for constraint, allowed := range constraints {
			t.Run(locked+" in "+constraint, func(t *testing.T) {
				files := ruletest.Files{manifestName: "dependencies: {elm: '" + constraint + "'}", lockName: "packages:\n" + hosted("elm", locked, strings.Repeat("a", 64))}
				if allowed {
					locktest.Expect(t, files)
				} else {
					locktest.Expect(t, files, drift)
				}
			})
		}
	}
}

func TestForms(t *testing.T) {
	elm := "packages:\n" + hosted("elm", "1.0.0", strings.Repeat("a", 64))
	for name, c := range map[string]struct {
		files ruletest.Files
		want  []string
	}{
		"overridden": {ruletest.Files{manifestName: "dependencies: {elm: ^2.0.0}\ndependency_overrides: {elm: 1.0.0}", lockName: elm}, nil},
		"overrides replaced": {ruletest.Files{
			manifestName: "dependencies: {elm: ^2.0.0}\ndependency_overrides: {elm: 1.0.0}", "pubspec_overrides.yaml": "dependency_overrides:", lockName: elm,
		}, []string{drift}},
		"other server": {ruletest.Files{manifestName: "dependencies: {elm: {hosted: 'https://other.example'}}", lockName: elm}, []string{drift}},
		"workspace": {ruletest.Files{
			manifestName: "workspace: [parts/*]\ndependencies: {leaf: any}", lockName: elm,
			"parts/leaf/" + manifestName: "name: leaf\nresolution: workspace\ndependencies: {elm: ^2.0.0}",
		}, []string{"parts/leaf/" + drift}},
		"through a folder": {ruletest.Files{
			manifestName: "dependencies: {leaf: {path: ./leaf/}}", lockName: elm + "  leaf: {source: path, description: {path: leaf}}",
			"leaf/" + manifestName: "dependencies: {fir: any}\ndev_dependencies: {oak: any}",
		}, []string{"leaf/" + drift, "leaf/pubspec.yaml lock-present warning"}},
		"empty":         {ruletest.Files{manifestName: "", lockName: elm}, []string{manifestName + " well-formed error"}},
		"before hashes": {ruletest.Files{lockName: "packages:\n" + hosted("elm", "1.0.0", "") + hosted("fir", "1.0.0", "")}, []string{lockName + " hash-present warning"}},
	} {
		t.Run(name, func(t *testing.T) { locktest.Expect(t, c.files, c.want...) })
	}
}
