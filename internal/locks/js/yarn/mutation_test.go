package yarn_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/js/jstest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

const file = "yarn.lock"

func TestMutations(t *testing.T) {
	t.Run("classic", func(t *testing.T) { locktest.Run(t, classic) })
	t.Run("berry", func(t *testing.T) { locktest.Run(t, berry) })
}

func edges(layout string, needs []*locktest.Package) string {
	text := "  dependencies:\n"
	for _, need := range needs {
		text += fmt.Sprintf(layout, need.Name, jstest.Range(need))
	}
	return text
}

func classic(r *rand.Rand) locktest.Repository {
	p := jstest.NewProject(r)
	lock, blocks := "# yarn lockfile v1\n", map[*locktest.Package]string{}
	for _, pkg := range p.All {
		blocks[pkg] = fmt.Sprintf("\n%[1]s@%[2]s, \"%[1]s@>= 1\":\n  version %[3]q\n  resolved %[4]q\n  integrity %[5]s\n",
			pkg.Name, jstest.Range(pkg), pkg.Version, jstest.URL(pkg), p.Integrity[pkg]) + edges("    %s %q\n", pkg.Needs)
		lock += blocks[pkg]
	}
	victim := locktest.Pick(r, p.All)
	hash, other := "  integrity "+p.Integrity[victim]+"\n", &locktest.Package{Name: "pine", Version: victim.Version}
	return locktest.Repository{
		Files:              ruletest.Files{file: lock, "package.json": p.Manifest()},
		DroppedHash:        locktest.Mutation{Path: file, Old: hash},
		CorruptedHash:      p.CorruptedHash(file, victim),
		RemovedEntry:       locktest.Mutation{Path: file, Old: blocks[locktest.Pick(r, p.Indirect)]},
		ChangedRequirement: p.ChangedRequirement(),
		More: map[string]locktest.Mutation{
			"added requirement": p.AddedRequirement(),
			"hash only in URL":  {Path: file, Old: "\"\n" + hash, New: "#" + locktest.Hex(r, 20) + "\"\n", Rule: "hash-strength"},
			"other package":     {Path: file, Old: jstest.URL(victim), New: jstest.URL(other), Rule: "source-matches-name"},
			"plain HTTP":        {Path: file, Old: "https:", New: "http:", Rule: "trusted-source"},
			"floating version":  {Path: file, Old: `version "`, New: `version "^`, Rule: "exact-pin"},
			"branch":            {Path: file, Old: jstest.URL(victim), New: "git+https://git.example.org/a/b.git#main", Rule: "immutable-source"},
			"repeated entry":    {Path: file, Old: blocks[victim], New: blocks[victim] + blocks[victim], Rule: "duplicate-pin"},
			"repeated field":    {Path: file, Old: hash, New: hash + hash, Rule: "well-formed"},
			"stray entry": {
				Path: file, Old: blocks[victim], Rule: "stray-entry",
				New: blocks[victim] + strings.NewReplacer(victim.Name+"@", "pine@", jstest.URL(victim), jstest.URL(other)).Replace(blocks[victim]),
			},
		},
	}
}

func berry(r *rand.Rand) locktest.Repository {
	p := jstest.NewProject(r)
	const edge = "    %s: \"npm:%s\"\n"
	lock := "__metadata:\n  version: 8\n  cacheKey: 10c0\n\n\"app@workspace:.\":\n  version: 0.0.0-use.local\n" +
		"  resolution: \"app@workspace:.\"\n" + edges(edge, p.Direct) + "  linkType: soft\n"
	blocks, sums := map[*locktest.Package]string{}, map[*locktest.Package]string{}
	for _, pkg := range p.All {
		sums[pkg] = locktest.Hex(r, 64)
		blocks[pkg] = fmt.Sprintf("\n\"%[1]s@npm:%[2]s\":\n  version: %[3]s\n  resolution: \"%[1]s@npm:%[3]s\"\n  checksum: 10c0/%[4]s\n",
			pkg.Name, jstest.Range(pkg), pkg.Version, sums[pkg]) + edges(edge, pkg.Needs)
		lock += blocks[pkg]
	}
	victim := locktest.Pick(r, p.All)
	resolution := victim.Name + "@npm:" + victim.Version + "\"\n"
	return locktest.Repository{
		Files:              ruletest.Files{file: lock, "package.json": p.Manifest()},
		DroppedHash:        locktest.Mutation{Path: file, Old: "  checksum: 10c0/" + sums[victim] + "\n"},
		CorruptedHash:      locktest.Mutation{Path: file, Old: sums[victim], New: sums[victim][1:]},
		RemovedEntry:       locktest.Mutation{Path: file, Old: blocks[victim]},
		ChangedRequirement: p.ChangedRequirement(),
		More: map[string]locktest.Mutation{
			"added requirement": p.AddedRequirement(),
			"other package":     {Path: file, Old: resolution, New: "pine@npm:" + victim.Version + "\"\n", Rule: "source-matches-name"},
			"other version":     {Path: file, Old: resolution, New: victim.Name + "@npm:0.0.1\"\n", Rule: "source-matches-name"},
			"other host": {
				Path: file, Old: resolution, Rule: "trusted-source",
				New: strings.Replace(resolution, `"`, `::__archiveUrl=https%3A%2F%2Fnpm.example.net%2Fa.tgz"`, 1),
			},
			"repeated descriptor": {
				Path: file, Old: blocks[victim], Rule: "duplicate-pin",
				New: blocks[victim] + strings.Replace(blocks[victim], `":`, ", "+victim.Name+`@npm:*":`, 1),
			},
		},
	}
}

func FuzzClassic(f *testing.F) { locktest.Fuzz(f, classic) }

func FuzzBerry(f *testing.F) { locktest.Fuzz(f, berry) }
