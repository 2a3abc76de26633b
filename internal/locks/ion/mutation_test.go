package ion_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func generate(r *rand.Rand) locktest.Repository {
	digest := func() string {
		sum, _ := ion.Sum("sha256", strings.NewReader(locktest.Hex(r, 8)))
		return sum
	}
	graph, anchor := locktest.NewGraph(r), digest()
	lock := fmt.Sprintf("schema = 2\n\n[sets.wood]\nanchor = %q\ncharter_head = %[1]q\nmirrors = [\"::\"]\nsnapshot = \"sha1:%s\"\n",
		anchor, locktest.Hex(r, 20))
	blocks, sums := map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		var edges []string
		for _, need := range pkg.Needs {
			edges = append(edges, `"wood.`+need.Name+`"`)
		}
		sums[pkg.Name] = digest()
		blocks[pkg.Name] = fmt.Sprintf("\n[deps.wood.%s]\npublish = %q\nrequires = [%s]\nversion = %q\n",
			pkg.Name, sums[pkg.Name], strings.Join(edges, ", "), pkg.Version)
		lock += blocks[pkg.Name]
	}
	manifest := "[deps.from.wood]\n"
	for _, pkg := range graph.Direct {
		manifest += fmt.Sprintf("%s = \"^%s\"\n", pkg.Name, pkg.Version)
	}
	const file = "atom.lock"
	victim, direct := locktest.Pick(r, graph.Indirect).Name, locktest.Pick(r, graph.Direct).Name
	return locktest.Repository{
		Files:              ruletest.Files{file: lock + "\n[fetch]\n", "atom.toml": manifest},
		DroppedHash:        locktest.Mutation{Path: file, Old: fmt.Sprintf("publish = %q\n", sums[victim])},
		CorruptedHash:      locktest.Mutation{Path: file, Old: sums[victim], New: sums[victim] + "A"},
		RemovedEntry:       locktest.Mutation{Path: file, Old: blocks[victim]},
		ChangedRequirement: locktest.Mutation{Path: "atom.toml", Old: direct + " = ", New: "pine = \"1\"\n" + direct + " = "},
		More: map[string]locktest.Mutation{
			"corrupted anchor":    {Path: file, Old: anchor, New: anchor[1:], Rule: "hash-format"},
			"range":               {Path: file, Old: `version = "`, New: `version = ">=`, Rule: "exact-pin"},
			"removed requirement": {Path: "atom.toml", Old: direct + " = ", New: "# ", Rule: "stray-entry"},
		},
	}
}
