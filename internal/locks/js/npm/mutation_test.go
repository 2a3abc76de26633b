package npm_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/js/jstest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) {
	for version, file := range map[int]string{1: "package-lock.json", 2: "npm-shrinkwrap.json", 3: "package-lock.json"} {
		t.Run(fmt.Sprint("v", version), func(t *testing.T) {
			locktest.Run(t, func(r *rand.Rand) locktest.Repository { return generate(r, version, file) })
		})
	}
}

func generate(r *rand.Rand, version int, file string) locktest.Repository {
	p := jstest.NewProject(r)
	lock := fmt.Sprintf("{\n\"lockfileVersion\": %d,\n\"packages\": {\n\"\": {\"dependencies\": %s}", version, jstest.Ranges(p.Direct))
	prefix, edges := "node_modules/", "dependencies"
	if version == 1 {
		lock, prefix, edges = "{\n\"lockfileVersion\": 1,\n\"requires\": true,\n\"dependencies\": {\n\"own\": {\"version\": \"file:own\"}", "", "requires"
	}
	blocks := map[*locktest.Package]string{}
	for _, pkg := range p.All {
		blocks[pkg] = fmt.Sprintf(",\n%q: {\"version\": %q, \"resolved\": %q, \"integrity\": %q, %q: %s}",
			prefix+pkg.Name, pkg.Version, jstest.URL(pkg), p.Integrity[pkg], edges, jstest.Ranges(pkg.Needs))
		lock += blocks[pkg]
	}
	victim, indirect := locktest.Pick(r, p.All), locktest.Pick(r, p.Indirect)
	other := &locktest.Package{Name: "pine", Version: victim.Version}
	stray := strings.ReplaceAll(blocks[victim], victim.Name+`": {`, `pine": {`)
	repo := locktest.Repository{
		Files:              ruletest.Files{file: lock + "\n}\n}\n", "package.json": p.Manifest()},
		DroppedHash:        locktest.Mutation{Path: file, Old: fmt.Sprintf(`"integrity": %q, `, p.Integrity[victim])},
		CorruptedHash:      p.CorruptedHash(file, victim),
		RemovedEntry:       locktest.Mutation{Path: file, Old: blocks[indirect]},
		ChangedRequirement: p.ChangedRequirement(),
		More: map[string]locktest.Mutation{
			"added requirement": p.AddedRequirement(),
			"weakened hash":     {Path: file, Old: p.Integrity[victim], New: "sha1-" + locktest.Base64(r, 20), Rule: "hash-strength"},
			"other package":     {Path: file, Old: jstest.URL(victim), New: jstest.URL(other), Rule: "source-matches-name"},
			"other host":        {Path: file, Old: "npm.example.org", New: "npm.example.net", Rule: "trusted-source"},
			"password":          {Path: file, Old: "//npm.", New: "//deploy:hunter2@npm.", Rule: "url-credentials"},
			"floating version":  {Path: file, Old: `"version": "` + victim.Version, New: `"version": "^` + victim.Version, Rule: "exact-pin"},
			"branch":            {Path: file, Old: jstest.URL(victim), New: "git+https://git.example.org/a/b.git#main", Rule: "immutable-source"},
			"repeated entry":    {Path: file, Old: blocks[victim], New: blocks[victim] + blocks[victim], Rule: "well-formed"},
			"stray entry": {
				Path: file, Old: blocks[victim], Rule: "stray-entry",
				New: blocks[victim] + strings.ReplaceAll(stray, jstest.URL(victim), jstest.URL(other)),
			},
			"version out of range": {
				Path: file, Old: blocks[indirect], Rule: "closure-complete",
				New: strings.NewReplacer(`n": "`+indirect.Version, `n": "0.0.1`, indirect.Version+".tgz", "0.0.1.tgz").Replace(blocks[indirect]),
			},
		},
	}
	if version > 1 {
		repo.More["undeclared alias"] = locktest.Mutation{
			Path: file, Old: jstest.URL(victim), New: jstest.URL(other) + `", "name": "pine`, Rule: "source-matches-name",
		}
	}
	return repo
}

func FuzzNested(f *testing.F) {
	locktest.Fuzz(f, func(r *rand.Rand) locktest.Repository { return generate(r, 1, "package-lock.json") })
}

func FuzzFlat(f *testing.F) {
	locktest.Fuzz(f, func(r *rand.Rand) locktest.Repository { return generate(r, 3, "package-lock.json") })
}
