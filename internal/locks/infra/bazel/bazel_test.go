package bazel_test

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

const manifestName, lockName = "MODULE.bazel", "MODULE.bazel.lock"

func entry(file, hash string) string {
	return fmt.Sprintf("\"https://bcr.bazel.build/modules/%s\": %q,\n", file, hash)
}

func lockWith(entries string) string {
	return "{\"lockFileVersion\": 24, \"registryFileHashes\": {\n" + entries + "\"https://bcr.bazel.build/bazel_registry.json\": \"not found\"}}\n"
}

func generate(r *rand.Rand) locktest.Repository {
	graph := locktest.NewGraph(r)
	var module, entries string
	hashes := map[string]string{}
	for _, pkg := range graph.All {
		hashes[pkg.Name] = locktest.Hex(r, 32)
		entries += entry(pkg.Name+"/1.0/MODULE.bazel", locktest.Hex(r, 32)) + entry(pkg.Name+"/1.1/source.json", hashes[pkg.Name])
	}
	for _, pkg := range graph.Direct {
		module += fmt.Sprintf("bazel_dep(name = %q, version = \"1.0\")\n", pkg.Name)
	}
	victim := locktest.Pick(r, graph.Direct).Name
	hash := hashes[victim]
	return locktest.Repository{
		Files:              ruletest.Files{manifestName: module, lockName: lockWith(entries)},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: hash},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: hash, New: hash[1:]},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: entry(victim+"/1.1/source.json", hash), Rule: "manifest-in-sync"},
		ChangedRequirement: locktest.Mutation{Path: manifestName, Old: `"1.0"`, New: `"1.2"`},
	}
}

func TestRequirements(t *testing.T) {
	hash := strings.Repeat("a", 64)
	lock := lockWith(entry("elm/2.0/MODULE.bazel", hash) + entry("elm/2.0/source.json", hash))
	const fir = "bazel_dep(name = 'fir', version = '1.0')\n"
	for module, want := range map[string][]string{
		"bazel_dep(name = 'elm', version = '1.0')\nsingle_version_override(module_name = 'elm', version = '2.0')": nil,
		"bazel_dep(name = 'fir', version = '1.0', repo_name = None)":                                              nil,
		fir + "local_path_override(module_name = 'fir', path = 'fir')":                                            nil,
		"V = '3.0'\nbazel_dep(name = 'elm', version = V)":                                                         {manifestName + " manifest-in-sync error"},
		"include('//deps:fir.MODULE.bazel')":                                                                      {"deps/fir.MODULE.bazel manifest-in-sync error"},
	} {
		locktest.Expect(t, ruletest.Files{manifestName: module, lockName: lock, "deps/fir.MODULE.bazel": fir}, want...)
	}
	locktest.Expect(t, ruletest.Files{manifestName: fir, lockName: lock, ".bazelrc": "common --registry=file://%workspace%/own"},
		manifestName+" manifest-in-sync unknown")
}
