package pdm_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzLoad(f *testing.F) { locktest.Fuzz(f, generate) }

// contentHash is the hash of a project with these dependencies, and one group that is not locked.
func contentHash(dependencies string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(`{"dependencies": `+dependencies+`, "dev-dependencies": {"my-docs": ["pine"]}, `+
		`"optional-dependencies": {}, "requires-python": "", "resolution": {}, "sources": []}`)))
}

func project(dependencies string) string {
	return "[project]\nname = \"app\"\ndependencies = " + dependencies + "\n\n[dependency-groups]\nMy_Docs = [\"pine\"]\n"
}

func header(hash string) string {
	return "[metadata]\ngroups = [\"default\"]\nlock_version = \"4.5.0\"\ncontent_hash = \"sha256:" + hash + "\"\n"
}

func generate(r *rand.Rand) locktest.Repository {
	list := func(packages []*locktest.Package, more ...string) string {
		for _, pkg := range packages {
			more = append(more, fmt.Sprintf(`"%s>=%s"`, pkg.Name, pkg.Version[:1]))
		}
		return "[" + strings.Join(more, ", ") + "]"
	}
	graph := locktest.NewGraph(r)
	lock := header(contentHash(list(graph.Direct)))
	blocks, sums := map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		sums[pkg.Name] = locktest.Hex(r, 32)
		blocks[pkg.Name] = fmt.Sprintf("\n[[package]]\nname = %q\nversion = %q\ndependencies = %s\n"+
			"files = [{file = \"%s-%s.zip\", hash = \"sha256:%s\"}]\n",
			pkg.Name, pkg.Version, list(pkg.Needs, `"absent; python_version < '3'"`), pkg.Name, pkg.Version, sums[pkg.Name])
		lock += blocks[pkg.Name]
	}
	const file, manifest = "pdm.lock", "pyproject.toml"
	victim, direct := locktest.Pick(r, graph.All).Name, locktest.Pick(r, graph.Direct).Name
	stray := strings.ReplaceAll(blocks[victim], victim, "willow")
	return locktest.Repository{
		Files:              ruletest.Files{file: lock, manifest: project(list(graph.Direct))},
		DroppedHash:        locktest.Mutation{Path: file, Old: `, hash = "sha256:` + sums[victim] + `"`},
		CorruptedHash:      locktest.Mutation{Path: file, Old: sums[victim], New: sums[victim][1:]},
		RemovedEntry:       locktest.Mutation{Path: file, Old: blocks[locktest.Pick(r, graph.Indirect).Name]},
		ChangedRequirement: locktest.Mutation{Path: manifest, Old: direct + ">=", New: direct + ">=1"},
		More: map[string]locktest.Mutation{
			"repeated entry": {Path: file, Old: blocks[victim], New: blocks[victim] + blocks[victim], Rule: "duplicate-pin"},
			"stray entry":    {Path: file, Old: blocks[victim], New: blocks[victim] + stray, Rule: "stray-entry"},
			"changed group":  {Path: manifest, Old: "pine", New: "pine>1", Rule: "manifest-in-sync"},
		},
	}
}

func TestWorkspaceHashCoversMembers(t *testing.T) {
	sum := sha256.Sum256([]byte(contentHash("[]") + "\x00libs/a\x00" + contentHash("[]")))
	files := ruletest.Files{
		"pdm.lock":              header(fmt.Sprintf("%x", sum)),
		"pyproject.toml":        project("[]") + "[tool.pdm.workspace]\nmembers = [\"libs/*\"]\n",
		"libs/a/pyproject.toml": project("[]"),
	}
	locktest.Expect(t, files)
	files["libs/a/pyproject.toml"] = project(`["alder"]`)
	locktest.Expect(t, files, "pdm.lock manifest-in-sync error")
}
