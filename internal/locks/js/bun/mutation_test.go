package bun_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/js/jstest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func generate(r *rand.Rand) locktest.Repository {
	const file = "bun.lock"
	p := jstest.NewProject(r)
	lock := "{\n\"lockfileVersion\": 1,\n\"workspaces\": {\"\": {\"dependencies\": " + jstest.Ranges(p.Direct) + ",},},\n\"packages\": {\n"
	blocks := map[*locktest.Package]string{}
	for _, pkg := range p.All {
		blocks[pkg] = fmt.Sprintf("%[1]q: [\"%[1]s@%s\", \"\", {\"dependencies\": %s}, %q],\n",
			pkg.Name, pkg.Version, jstest.Ranges(pkg.Needs), p.Integrity[pkg])
		lock += blocks[pkg]
	}
	victim := locktest.Pick(r, p.All)
	id, other := victim.Name+"@"+victim.Version+`", "`, &locktest.Package{Name: "pine", Version: victim.Version}
	stray := strings.Replace(blocks[victim], victim.Name, "pine", 2)
	return locktest.Repository{
		Files:              ruletest.Files{file: lock + "}\n}\n", "package.json": p.Manifest(), "bunfig.toml": "[install]\nregistry = \"https://npm.example.org\"\n"},
		DroppedHash:        locktest.Mutation{Path: file, Old: p.Integrity[victim]},
		CorruptedHash:      p.CorruptedHash(file, victim),
		RemovedEntry:       locktest.Mutation{Path: file, Old: blocks[victim]},
		ChangedRequirement: p.ChangedRequirement(),
		More: map[string]locktest.Mutation{
			"added requirement": p.AddedRequirement(),
			"added override":    {Path: "package.json", Old: `"app",`, New: `"app", "overrides": {"pine": "2"},`, Rule: "manifest-in-sync"},
			"weakened hash":     {Path: file, Old: p.Integrity[victim], New: "sha1-" + locktest.Base64(r, 20), Rule: "hash-strength"},
			"other URL":         {Path: file, Old: id, New: id + jstest.URL(other), Rule: "source-matches-name"},
			"other package":     {Path: file, Old: `["` + victim.Name + "@", New: `["pine@`, Rule: "source-matches-name"},
			"other host":        {Path: file, Old: id, New: id + "https://npm.example.net/a.tgz", Rule: "trusted-source"},
			"password":          {Path: "bunfig.toml", Old: "//npm.", New: "//deploy:hunter2@npm.", Rule: "url-credentials"},
			"floating version":  {Path: file, Old: `["` + victim.Name + "@", New: `["` + victim.Name + "@^", Rule: "exact-pin"},
			"stray entry":       {Path: file, Old: blocks[victim], New: blocks[victim] + stray, Rule: "stray-entry"},
		},
	}
}

func FuzzLock(f *testing.F) { locktest.Fuzz(f, generate) }
