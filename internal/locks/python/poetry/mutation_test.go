package poetry_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzLoad(f *testing.F) { locktest.Fuzz(f, generate) }

func generate(r *rand.Rand) locktest.Repository {
	graph, old := locktest.NewGraph(r), r.IntN(3) == 0
	manifest, hashed := "[tool.poetry]\nname = \"app\"\n\n[tool.poetry.dependencies]\n", []string{}
	for _, pkg := range graph.Direct {
		manifest += fmt.Sprintf("%s = \"^%s\"\n", pkg.Name, pkg.Version[:1])
		hashed = append(hashed, fmt.Sprintf(`%q: "^%s"`, pkg.Name, pkg.Version[:1]))
	}
	slices.Sort(hashed)
	content := `{"dependencies": {` + strings.Join(hashed, ", ") + `}, "dev-dependencies": null, "extras": null, "source": null}`
	lock, shared := "", ""
	blocks, sums, lists := map[string]string{}, map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		sums[pkg.Name] = locktest.Hex(r, 32)
		lists[pkg.Name] = fmt.Sprintf(`{file = "%s-%s.tar.gz", hash = "sha256:%s"}`, pkg.Name, pkg.Version, sums[pkg.Name])
		block := fmt.Sprintf("[[package]]\nname = %q\nversion = %q\n", pkg.Name, pkg.Version)
		if old {
			shared += pkg.Name + " = [" + lists[pkg.Name] + "]\n"
		} else {
			block += "files = [" + lists[pkg.Name] + "]\n"
		}
		block += "\n[package.dependencies]\nabsent = {version = \"*\", markers = \"python_version < '3'\"}\napp = \"*\"\n"
		for _, need := range pkg.Needs {
			block += need.Name + " = \"*\"\n"
		}
		blocks[pkg.Name] = block + "\n"
		lock += blocks[pkg.Name]
	}
	if lock += fmt.Sprintf("[metadata]\ncontent-hash = \"%x\"\n", sha256.Sum256([]byte(content))); old {
		lock += "lock-version = \"1.1\"\n\n[metadata.files]\n" + shared
	} else {
		lock += "lock-version = \"2.1\"\n"
	}
	const file, project = "poetry.lock", "pyproject.toml"
	victim, direct := locktest.Pick(r, graph.All), locktest.Pick(r, graph.Direct).Name
	block, sum := blocks[victim.Name], sums[victim.Name]
	return locktest.Repository{
		Files:              ruletest.Files{file: lock, project: manifest},
		DroppedHash:        locktest.Mutation{Path: file, Old: lists[victim.Name]},
		CorruptedHash:      locktest.Mutation{Path: file, Old: sum, New: sum[1:]},
		RemovedEntry:       locktest.Mutation{Path: file, Old: blocks[locktest.Pick(r, graph.Indirect).Name]},
		ChangedRequirement: locktest.Mutation{Path: project, Old: direct + ` = "^`, New: direct + ` = "^1`},
		More: map[string]locktest.Mutation{
			"repeated entry":       {Path: file, Old: block, New: block + block, Rule: "duplicate-pin"},
			"other release":        {Path: file, Old: victim.Name + "-" + victim.Version, New: victim.Name + "-0.1", Rule: "source-matches-name"},
			"loosened requirement": {Path: project, Old: direct + ` = "^`, New: direct + ` = ">=`, Rule: "manifest-in-sync"},
		},
	}
}

func TestContentHashOfEachRelease(t *testing.T) {
	const manifest = "[project]\nname = \"app\"\nrequires-python = \">=3.11\"\n\n[dependency-groups]\ndev = []\n"
	for content, want := range map[string][]string{
		`{"dependency-groups": {"dev": []}, "project": {"requires-python": ">=3.11"}, "tool": {"poetry": {}}}`: nil,
		`{"project": {"requires-python": ">=3.11"}, "tool": {"poetry": {}}}`:                                   nil,
		`{"project": {"requires-python": ">=3.12"}, "tool": {"poetry": {}}}`:                                   {"poetry.lock manifest-in-sync error"},
	} {
		lock := fmt.Sprintf("[metadata]\nlock-version = \"2.1\"\ncontent-hash = \"%x\"\n", sha256.Sum256([]byte(content)))
		locktest.Expect(t, ruletest.Files{"pyproject.toml": manifest, "poetry.lock": lock}, want...)
	}
}
