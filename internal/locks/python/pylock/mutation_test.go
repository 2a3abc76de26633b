package pylock_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzLoad(f *testing.F) { locktest.Fuzz(f, generate) }

func generate(r *rand.Rand) locktest.Repository {
	graph, commit := locktest.NewGraph(r), locktest.Hex(r, 20)
	lock := "lock-version = \"1.0\"\ncreated-by = \"test\"\n\n[[packages]]\nname = \"app\"\ndirectory = { path = \".\" }\n\n" +
		"[[packages]]\nname = \"pine\"\nvcs = { type = \"git\", url = \"https://git.example.org/pine\", commit-id = \"" + commit + "\" }\n"
	blocks, wheels, sums := map[string]string{}, map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		sums[pkg.Name] = locktest.Hex(r, 32)
		wheels[pkg.Name] = fmt.Sprintf("[[packages.wheels]]\nurl = \"https://files.example.org/%s-%s-py3-none-any.whl\"\nhashes = { sha256 = %q }\n",
			pkg.Name, pkg.Version, sums[pkg.Name])
		block := fmt.Sprintf("\n[[packages]]\nname = %q\nversion = %q\ndependencies = [", pkg.Name, pkg.Version)
		for _, need := range pkg.Needs {
			block += fmt.Sprintf("{ name = %q },", need.Name)
		}
		blocks[pkg.Name] = block + "]\n" + wheels[pkg.Name]
		lock += blocks[pkg.Name]
	}
	file, victim := []string{"pylock.toml", "pylock.dev.toml"}[r.IntN(2)], locktest.Pick(r, graph.All).Name
	sum, wheel := sums[victim], wheels[victim]
	rehashed := wheel[:len(wheel)-len(sum+"\" }\n")] + locktest.Hex(r, 32) + "\" }\n"
	return locktest.Repository{
		Files:         ruletest.Files{file: lock},
		DroppedHash:   locktest.Mutation{Path: file, Old: `sha256 = "` + sum + `"`},
		CorruptedHash: locktest.Mutation{Path: file, Old: sum, New: sum[1:]},
		RemovedEntry:  locktest.Mutation{Path: file, Old: blocks[locktest.Pick(r, graph.Indirect).Name]},
		More: map[string]locktest.Mutation{
			"repeated entry":       {Path: file, Old: blocks[victim], New: blocks[victim] + blocks[victim], Rule: "duplicate-pin"},
			"one file, two hashes": {Path: file, Old: wheel, New: wheel + rehashed, Rule: "hash-agreement"},
			"other package":        {Path: file, Old: ".org/" + victim + "-", New: ".org/willow-", Rule: "source-matches-name"},
			"branch":               {Path: file, Old: commit, New: "main", Rule: "immutable-source"},
		},
	}
}
