package cargo_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

const registry = "registry+https://crates.example.org/index"

func TestMutations(t *testing.T) {
	for version := 1; version <= 4; version++ {
		t.Run(fmt.Sprint("v", version), func(t *testing.T) {
			locktest.Run(t, func(r *rand.Rand) locktest.Repository { return generate(r, version) })
		})
	}
}

func generate(r *rand.Rand, version int) locktest.Repository {
	graph := locktest.NewGraph(r)
	edges := func(needs []*locktest.Package) string {
		list := "dependencies = [\n"
		for _, pkg := range needs {
			if version == 1 {
				list += fmt.Sprintf(" \"%s %s (%s)\",\n", pkg.Name, pkg.Version, registry)
			} else {
				list += fmt.Sprintf(" %q,\n", pkg.Name)
			}
		}
		return list + "]\n"
	}
	lock, metadata := "", "\n[metadata]\n"
	if version > 2 {
		lock = fmt.Sprintf("version = %d\n", version)
	}
	lock += "\n[[package]]\nname = \"app\"\nversion = \"0.1.0\"\n" + edges(graph.Direct)
	blocks, sums, lines := map[string]string{}, map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		sums[pkg.Name] = locktest.Hex(r, 32)
		block := fmt.Sprintf("\n[[package]]\nname = %q\nversion = %q\nsource = %q\n", pkg.Name, pkg.Version, registry)
		if version == 1 {
			lines[pkg.Name] = fmt.Sprintf("\"checksum %s %s (%s)\" = %q\n", pkg.Name, pkg.Version, registry, sums[pkg.Name])
			metadata += lines[pkg.Name]
		} else {
			lines[pkg.Name] = fmt.Sprintf("checksum = %q\n", sums[pkg.Name])
			block += lines[pkg.Name]
		}
		blocks[pkg.Name] = block + edges(pkg.Needs)
		lock += blocks[pkg.Name]
	}
	if version == 1 {
		lock += metadata
	}
	root := "[workspace]\nmembers = [\"crates/*\"]\n\n[workspace.dependencies]\n"
	member := "[package]\nname = \"app\"\nversion = \"0.1.0\"\n\n[dependencies]\n"
	for _, pkg := range graph.Direct {
		root += fmt.Sprintf("%s = %q\n", pkg.Name, pkg.Version[:1])
		member += pkg.Name + ".workspace = true\n"
	}
	const file, app = "Cargo.lock", "crates/app/Cargo.toml"
	victim, direct := locktest.Pick(r, graph.All).Name, locktest.Pick(r, graph.Direct).Name
	return locktest.Repository{
		Files:              ruletest.Files{file: lock, "Cargo.toml": root, app: member},
		DroppedHash:        locktest.Mutation{Path: file, Old: lines[victim]},
		CorruptedHash:      locktest.Mutation{Path: file, Old: sums[victim], New: sums[victim][1:]},
		RemovedEntry:       locktest.Mutation{Path: file, Old: blocks[victim]},
		ChangedRequirement: locktest.Mutation{Path: "Cargo.toml", Old: direct + ` = "`, New: direct + ` = "1`},
		More: map[string]locktest.Mutation{
			"repeated entry":      {Path: file, Old: blocks[victim], New: blocks[victim] + blocks[victim], Rule: "duplicate-pin"},
			"removed requirement": {Path: app, Old: direct + ".workspace = true\n", Rule: "manifest-in-sync"},
			"added requirement":   {Path: app, Old: "[dependencies]\n", New: "[dependencies]\npine = \"1\"\n", Rule: "manifest-in-sync"},
			"released member":     {Path: app, Old: "0.1.0", New: "0.2.0", Rule: "manifest-in-sync"},
		},
	}
}
