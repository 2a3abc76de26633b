package gomod_test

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

func generate(r *rand.Rand) locktest.Repository {
	graph := locktest.NewGraph(r)
	mod, sum := "module example.org/app\n\ngo 1.24\n\nrequire (\n", ""
	required, contents, definitions := map[string]string{}, map[string]string{}, map[string]string{}
	for i, pkg := range graph.All {
		release := fmt.Sprintf("example.org/%s v0%s", pkg.Name, pkg.Version[1:])
		required[pkg.Name] = release
		mod += "\t" + release
		if i >= len(graph.Direct) {
			mod += " // indirect"
		}
		mod += "\n"
		contents[pkg.Name] = release + " h1:" + locktest.Base64(r, 32) + "\n"
		definitions[pkg.Name] = release + "/go.mod h1:" + locktest.Base64(r, 32) + "\n"
		sum += contents[pkg.Name] + definitions[pkg.Name]
	}
	victim, direct := locktest.Pick(r, graph.All).Name, locktest.Pick(r, graph.Direct).Name
	return locktest.Repository{
		Files:              ruletest.Files{"go.mod": mod + ")\n", "go.sum": sum, "go.work": "go 1.24\n\nuse .\n"},
		DroppedHash:        locktest.Mutation{Path: "go.sum", Old: contents[direct]},
		CorruptedHash:      locktest.Mutation{Path: "go.sum", Old: contents[victim], New: strings.Replace(contents[victim], "=\n", "\n", 1)},
		RemovedEntry:       locktest.Mutation{Path: "go.sum", Old: contents[victim] + definitions[victim], Rule: "manifest-in-sync"},
		ChangedRequirement: locktest.Mutation{Path: "go.mod", Old: direct + " v0", New: direct + " v1"},
		More: map[string]locktest.Mutation{
			"dropped go.mod hash": {Path: "go.sum", Old: definitions[victim], Rule: "hash-present"},
			"branch":              {Path: "go.mod", Old: required[victim], New: "example.org/" + victim + " main", Rule: "exact-pin"},
			"fourth word":         {Path: "go.sum", Old: " h1:", New: " x h1:", Rule: "well-formed"},
			"second hash": {
				Path: "go.sum", Old: contents[victim], Rule: "hash-agreement",
				New: contents[victim] + required[victim] + " h1:" + locktest.Base64(r, 32) + "\n",
			},
		},
	}
}

func TestForms(t *testing.T) {
	const app, needsElm = "module example.org/app\n", "require example.org/elm v1.0.0\n"
	hash := " h1:" + strings.Repeat("A", 43) + "=\n"
	definition := func(release string) string { return "example.org/" + release + "/go.mod" + hash }
	both := func(release string) string { return "example.org/" + release + hash + definition(release) }
	for name, c := range map[string]struct {
		files ruletest.Files
		want  []string
	}{
		"indirect without content": {files: ruletest.Files{"go.mod": app + "require example.org/elm v1.0.0 // indirect\n", "go.sum": definition("elm v1.0.0")}},
		"repeated line":            {files: ruletest.Files{"go.mod": app + needsElm, "go.sum": both("elm v1.0.0") + "\n" + both("elm v1.0.0")}},
		"replaced by a directory":  {files: ruletest.Files{"go.mod": app + needsElm + "replace example.org/elm => ../elm\n"}},
		"quoted":                   {files: ruletest.Files{"go.mod": app + `require "example.org/elm" "v1.0.0"`, "go.sum": both("elm v1.0.0")}},
		"another tool's sums":      {files: ruletest.Files{"atlas.sum": "h1:x\n"}},
		"versioned replacement wins": {files: ruletest.Files{
			"go.mod": app + needsElm + "replace example.org/elm v1.0.0 => example.org/fir v0.2.0\nreplace example.org/elm => example.org/oak v0.1.0\n",
			"go.sum": both("fir v0.2.0"),
		}},
		"replacement without sums": {
			ruletest.Files{"go.mod": app + needsElm + "replace example.org/elm => example.org/fir v0.2.0\n", "go.sum": both("elm v1.0.0")},
			[]string{"go.mod manifest-in-sync error"},
		},
		"two versions": {
			ruletest.Files{"go.mod": app + needsElm + "require example.org/elm v1.1.0\n", "go.sum": definition("elm v1.0.0") + both("elm v1.1.0")},
			[]string{"go.mod duplicate-pin error"},
		},
		"pooled sums": {files: ruletest.Files{
			"go.work": "use ./a\nuse ./b\n", "a/go.mod": app + needsElm + "require example.org/b v0.0.0\n", "a/go.sum": "",
			"b/go.mod": "module example.org/b\n" + needsElm, "go.work.sum": both("elm v1.0.0"),
		}},
		"replaced by go.work": {files: ruletest.Files{"go.work": "use .\nreplace example.org/elm => ./elm\n", "go.mod": app + needsElm, "go.sum": ""}},
		"member without sums": {
			ruletest.Files{"go.work": "use ./a\n", "a/go.mod": app + needsElm, "go.work.sum": both("fir v1.0.0")},
			[]string{"a/go.mod manifest-in-sync error"},
		},
		"not in the workspace": {
			ruletest.Files{"go.work": "go 1.24\n", "a/go.mod": app + needsElm, "a/go.sum": "", "go.work.sum": both("elm v1.0.0")},
			[]string{"a/go.mod manifest-in-sync error"},
		},
		"modfile":           {ruletest.Files{"tools.mod": app + needsElm, "tools.sum": ""}, []string{"tools.mod manifest-in-sync error"}},
		"unknown directive": {ruletest.Files{"go.mod": app + "go 1.24\nwish x\n"}, []string{"go.mod well-formed error"}},
		"newer directive":   {ruletest.Files{"go.mod": app + "go 1.99\nwish x\n"}, []string{"go.mod well-formed warning"}},
	} {
		t.Run(name, func(t *testing.T) { locktest.Expect(t, c.files, c.want...) })
	}
}
