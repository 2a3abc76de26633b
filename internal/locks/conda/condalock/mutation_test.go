package condalock_test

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
	lock := "metadata:\n  content_hash:\n    linux-64: none\n  platforms:\n  - linux-64\n  sources:\n  - environment.yml\npackage:\n" +
		"- name: pine\n  version: '1.0'\n  manager: pip\n  platform: linux-64\n  dependencies:\n    absent: '*'\n" +
		"  url: git+https://git.example.org/pine@" + commit + "\n  hash:\n    sha256: " + commit + "\n"
	blocks, hashes := map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		hashes[pkg.Name] = "    sha256: " + locktest.Hex(r, 32) + "\n    md5: " + locktest.Hex(r, 16) + "\n"
		block := fmt.Sprintf("- name: %[1]s\n  version: %[2]s\n  manager: conda\n  platform: linux-64\n"+
			"  url: https://conda.example.org/main/noarch/%[1]s-%[2]s-0.tar.bz2\n  hash:\n%[3]s  dependencies:\n    __unix: ''\n",
			pkg.Name, pkg.Version, hashes[pkg.Name])
		for _, need := range pkg.Needs {
			block += "    " + need.Name + ": '>=1'\n"
		}
		blocks[pkg.Name], lock = block, lock+block
	}
	environment := "channels:\n  - main\ndependencies:\n  - absent  # [win]\n  - pip:\n      - Pine\n"
	for _, pkg := range graph.Direct {
		environment += fmt.Sprintf("  - main::%s=%s\n", pkg.Name, pkg.Version[:1])
	}
	const source = "environment.yml"
	file := []string{"conda-lock.yml", "dev.conda-lock.yml", "conda-lock-py3.yaml"}[r.IntN(3)]
	victim, direct := locktest.Pick(r, graph.All).Name, locktest.Pick(r, graph.Direct).Name
	sha256 := hashes[victim][:len("    sha256: \n")+64]
	return locktest.Repository{
		Files: ruletest.Files{
			file: lock + "version: 1\n", source: environment,
			".github/workflows/conda-lock.yml": "on: push\njobs: {}\n",
		},
		DroppedHash:        locktest.Mutation{Path: file, Old: hashes[victim]},
		CorruptedHash:      locktest.Mutation{Path: file, Old: sha256, New: sha256[:40] + "\n"},
		RemovedEntry:       locktest.Mutation{Path: file, Old: blocks[locktest.Pick(r, graph.Indirect).Name]},
		ChangedRequirement: locktest.Mutation{Path: source, Old: direct + "=", New: direct + "=1"},
		More: map[string]locktest.Mutation{
			"only md5":         {Path: file, Old: sha256, Rule: "hash-strength"},
			"repeated entry":   {Path: file, Old: blocks[victim], New: blocks[victim] + blocks[victim], Rule: "duplicate-pin"},
			"other package":    {Path: file, Old: "noarch/" + victim, New: "noarch/willow", Rule: "source-matches-name"},
			"branch":           {Path: file, Old: "@" + commit, New: "@main", Rule: "immutable-source"},
			"selector removed": {Path: source, Old: "  # [win]", Rule: "manifest-in-sync"},
		},
	}
}
