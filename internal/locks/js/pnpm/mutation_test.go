package pnpm_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/js/jstest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

const file = "pnpm-lock.yaml"

func TestMutations(t *testing.T) {
	t.Run("v6", func(t *testing.T) {
		locktest.Run(t, func(r *rand.Rand) locktest.Repository { return generate(r, "6.0", "/") })
	})
	t.Run("v9", func(t *testing.T) {
		locktest.Run(t, func(r *rand.Rand) locktest.Repository { return generate(r, "9.0", "") })
	})
	t.Run("two documents", func(t *testing.T) {
		locktest.Run(t, func(r *rand.Rand) locktest.Repository {
			repo, hash := generate(r, "9.0", ""), "integrity: sha512-"+locktest.Base64(r, 64)
			repo.Files[file] = "---\nlockfileVersion: '9.0'\nimporters:\n  .:\n    packageManagerDependencies:\n" +
				"      pnpm: {specifier: 11.0.0, version: 11.0.0}\npackages:\n  pnpm@11.0.0: {resolution: {" + hash + "}}\n" +
				"snapshots:\n  pnpm@11.0.0: {}\n---\n" + repo.Files[file]
			repo.More["dropped hash of pnpm itself"] = locktest.Mutation{Path: file, Old: hash, Rule: "hash-present"}
			return repo
		})
	})
}

func generate(r *rand.Rand, version, prefix string) locktest.Repository {
	p := jstest.NewProject(r)
	lock, snapshots := "lockfileVersion: '"+version+"'\nimporters:\n  .:\n    dependencies:\n", ""
	for _, pkg := range p.Direct {
		lock += fmt.Sprintf("      %s:\n        specifier: %s\n        version: %s\n", pkg.Name, jstest.Range(pkg), pkg.Version)
	}
	lock += "packages:\n"
	blocks := map[*locktest.Package]string{}
	for _, pkg := range p.All {
		key, edges := fmt.Sprintf("  %s%s@%s:\n", prefix, pkg.Name, pkg.Version), "    dependencies:\n"
		for _, need := range pkg.Needs {
			edges += fmt.Sprintf("      %s: %s\n", need.Name, need.Version)
		}
		blocks[pkg] = key + "    resolution: {integrity: " + p.Integrity[pkg] + "}\n"
		if prefix == "" {
			snapshots += key + edges
		} else {
			blocks[pkg] += edges
		}
		lock += blocks[pkg]
	}
	victim := locktest.Pick(r, p.All)
	hash := "integrity: " + p.Integrity[victim]
	other := &locktest.Package{Name: "pine", Version: victim.Version}
	return locktest.Repository{
		Files:              ruletest.Files{file: lock + "snapshots:\n" + snapshots, "package.json": p.Manifest(), ".npmrc": "registry=https://npm.example.org/\n"},
		DroppedHash:        locktest.Mutation{Path: file, Old: hash},
		CorruptedHash:      p.CorruptedHash(file, victim),
		RemovedEntry:       locktest.Mutation{Path: file, Old: blocks[victim]},
		ChangedRequirement: p.ChangedRequirement(),
		More: map[string]locktest.Mutation{
			"added requirement": p.AddedRequirement(),
			"added override":    {Path: "package.json", Old: `"app",`, New: `"app", "engines": {"pnpm": "10"}, "pnpm": {"overrides": {"pine": "2"}},`, Rule: "manifest-in-sync"},
			"weakened hash":     {Path: file, Old: p.Integrity[victim], New: "sha1-" + locktest.Base64(r, 20), Rule: "hash-strength"},
			"other package":     {Path: file, Old: hash, New: hash + ", tarball: " + jstest.URL(other), Rule: "source-matches-name"},
			"other host":        {Path: file, Old: hash, New: hash + ", tarball: https://npm.example.net/a.tgz", Rule: "trusted-source"},
			"password":          {Path: ".npmrc", Old: "//npm.", New: "//deploy:hunter2@npm.", Rule: "url-credentials"},
			"branch":            {Path: file, Old: hash, New: "type: git, repo: https://git.example.org/a/b, commit: main", Rule: "immutable-source"},
			"stray entry": {
				Path: file, Old: blocks[victim], Rule: "stray-entry",
				New: blocks[victim] + strings.Replace(blocks[victim], victim.Name, "pine", 1),
			},
		},
	}
}

func FuzzLock(f *testing.F) {
	locktest.Fuzz(f, func(r *rand.Rand) locktest.Repository { return generate(r, "9.0", "") })
}
