package pixi_test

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
	graph, version := locktest.NewGraph(r), 5+r.IntN(3)
	lock, platform := fmt.Sprintf("version: %d\n", version), "linux-64"
	if version == 7 {
		lock, platform = lock+"platforms:\n- name: p1\n  subdir: linux-64\n", "p1"
	}
	const wheel, git = "https://files.example.org/pine-1.0-py3-none-any.whl", "git+https://git.example.org/willow?tag=v1#"
	commit, helper := locktest.Hex(r, 20), locktest.Pick(r, graph.Indirect).Name
	lock += "environments:\n  default:\n    channels:\n    - url: https://conda.example.org/main/\n    packages:\n      " + platform + ":\n" +
		"      - pypi: " + wheel + "\n      - pypi: " + git + commit + "\n"
	entries := "packages:\n- pypi: " + wheel + "\n  name: pine\n  version: '1.0'\n  sha256: " + locktest.Hex(r, 32) +
		"\n  requires_dist:\n  - py-" + helper + "\n  - absent ; extra == 'all'\n- pypi: " + git + commit + "\n  name: willow\n  version: '1.0'\n"
	blocks, hashes := map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		address := fmt.Sprintf("https://conda.example.org/main/linux-64/%s-%s-h1_0.conda", pkg.Name, pkg.Version)
		lock += "      - conda: " + address + "\n"
		block := "- conda: " + address + "\n"
		if version == 5 {
			block = fmt.Sprintf("- kind: conda\n  name: %s\n  version: %s\n  url: %s\n", pkg.Name, pkg.Version, address)
		}
		hashes[pkg.Name] = "  sha256: " + locktest.Hex(r, 32) + "\n  md5: " + locktest.Hex(r, 16) + "\n"
		block += hashes[pkg.Name] + "  purls:\n  - pkg:pypi/py-" + pkg.Name + "?source=mapping\n  depends:\n  - __glibc >=2.17\n"
		for _, need := range pkg.Needs {
			block += "  - " + need.Name + " >=1\n"
		}
		blocks[pkg.Name], entries = block, entries+block
	}
	manifest := "[workspace]\nchannels = [\"main\"]\nplatforms = [\"linux-64\"]\n\n[target.win.dependencies]\nabsent = \"*\"\n\n" +
		"[feature.unused.dependencies]\nabsent = \"*\"\n\n" +
		"[pypi-dependencies]\npine = \"<2\"\nwillow = { git = \"https://git.example.org/willow\", tag = \"v1\" }\n\n[dependencies]\n"
	for _, pkg := range graph.Direct {
		manifest += fmt.Sprintf("%s = \"%s.*\"\n", pkg.Name, pkg.Version[:1])
	}
	const file, project, drift = "pixi.lock", "pixi.toml", "manifest-in-sync"
	victim, direct, indirect := locktest.Pick(r, graph.All).Name, locktest.Pick(r, graph.Direct).Name, locktest.Pick(r, graph.Indirect)
	sha256 := hashes[victim][:len("  sha256: \n")+64]
	listed := fmt.Sprintf("      - conda: https://conda.example.org/main/linux-64/%s-%s-h1_0.conda\n", indirect.Name, indirect.Version)
	return locktest.Repository{
		Files:              ruletest.Files{file: lock + entries, project: manifest},
		DroppedHash:        locktest.Mutation{Path: file, Old: hashes[victim]},
		CorruptedHash:      locktest.Mutation{Path: file, Old: sha256, New: sha256[:40] + "\n"},
		RemovedEntry:       locktest.Mutation{Path: file, Old: blocks[victim]},
		ChangedRequirement: locktest.Mutation{Path: project, Old: direct + ` = "`, New: direct + ` = "1`},
		More: map[string]locktest.Mutation{
			"only md5":        {Path: file, Old: sha256, Rule: "hash-strength"},
			"repeated entry":  {Path: file, Old: blocks[victim], New: blocks[victim] + blocks[victim], Rule: "duplicate-pin"},
			"unlisted entry":  {Path: file, Old: listed, Rule: "closure-complete"},
			"other release":   {Path: file, Old: "pine\n  version: '1.0'", New: "pine\n  version: '1.1'", Rule: "source-matches-name"},
			"new platform":    {Path: project, Old: `"linux-64"`, New: `"linux-64", "osx-64"`, Rule: drift},
			"new channel":     {Path: project, Old: `"main"`, New: `"main", "more"`, Rule: drift},
			"new environment": {Path: project, Old: "[dependencies]", New: "[environments]\nextra = [\"unused\"]\n[dependencies]", Rule: drift},
			"target applies":  {Path: project, Old: "target.win", New: "target.unix", Rule: drift},
			"PyPI range":      {Path: project, Old: `"<2"`, New: `">2"`, Rule: drift},
			"other tag":       {Path: project, Old: `"v1"`, New: `"v2"`, Rule: drift},
		},
	}
}
