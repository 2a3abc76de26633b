package pipenv_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzLoad(f *testing.F) { locktest.Fuzz(f, generate) }

func generate(r *rand.Rand) locktest.Repository {
	const sources = `[{"name":"main","url":"https://index.example.org/simple","verify_ssl":true}]`
	graph, commit := locktest.NewGraph(r), locktest.Hex(r, 20)
	pipfile, hashed := "[docs]\nPine = {git = \"https://git.example.org/pine\", ref = \"main\"}\n\n[packages]\n", []string{}
	for _, pkg := range graph.Direct {
		pipfile += fmt.Sprintf("%s = \">=%s\"\n", pkg.Name, pkg.Version[:1])
		hashed = append(hashed, fmt.Sprintf(`%q:">=%s"`, pkg.Name, pkg.Version[:1]))
	}
	slices.Sort(hashed)
	content := fmt.Sprintf(`{"_meta":{"requires":{},"sources":%s},"default":{%s},"develop":{},`+
		`"docs":{%q:{"git":"https://git.example.org/pine","ref":"main"}}}`,
		sources, strings.Join(hashed, ","), []string{"Pine", "pine"}[r.IntN(2)])
	lock := fmt.Sprintf("{\n\"_meta\": {\"hash\": {\"sha256\": \"%x\"}, \"pipfile-spec\": 6, \"sources\": %s},\n\"default\": {\n",
		sha256.Sum256([]byte(content)), sources)
	lines, sums := map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		sums[pkg.Name] = locktest.Hex(r, 32)
		lines[pkg.Name] = fmt.Sprintf("%q: {\"hashes\": [\"sha256:%s\"], \"version\": \"==%s\"},\n", pkg.Name, sums[pkg.Name], pkg.Version)
		lock += lines[pkg.Name]
	}
	lock += "\"app\": {\"editable\": true, \"path\": \".\"}\n},\n" +
		"\"docs\": {\"pine\": {\"git\": \"https://git.example.org/pine\", \"ref\": \"" + commit + "\"}}\n}\n"
	const file = "Pipfile.lock"
	sum, direct := sums[locktest.Pick(r, graph.All).Name], locktest.Pick(r, graph.Direct).Name
	return locktest.Repository{
		Files:              ruletest.Files{file: lock, "Pipfile": pipfile},
		DroppedHash:        locktest.Mutation{Path: file, Old: `"sha256:` + sum + `"`},
		CorruptedHash:      locktest.Mutation{Path: file, Old: sum, New: sum[1:]},
		RemovedEntry:       locktest.Mutation{Path: file, Old: lines[direct], Rule: "manifest-in-sync"}, // there are no edges
		ChangedRequirement: locktest.Mutation{Path: "Pipfile", Old: direct + ` = ">=`, New: direct + ` = ">=1`},
		More: map[string]locktest.Mutation{
			"range":        {Path: file, Old: `"==`, New: `">=`, Rule: "exact-pin"},
			"branch":       {Path: file, Old: commit, New: "main", Rule: "immutable-source"},
			"other branch": {Path: "Pipfile", Old: `"main"`, New: `"next"`, Rule: "manifest-in-sync"},
		},
	}
}
