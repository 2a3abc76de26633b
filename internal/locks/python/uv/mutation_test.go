package uv_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
	"github.com/lockcheck/lockcheck/internal/locks/python/uv"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzLoad(f *testing.F) { locktest.Fuzz(f, generate) }

func generate(r *rand.Rand) locktest.Repository { return repository(r, locktest.NewGraph(r), 1) }

// repository spells a graph as a workspace with one member. Each package has that many wheels.
func repository(r *rand.Rand, graph locktest.Graph, wheels int) locktest.Repository {
	edges := func(needs []*locktest.Package) string {
		list := "dependencies = [\n"
		for _, pkg := range needs {
			list += fmt.Sprintf("    { name = %q },\n", pkg.Name)
		}
		return list + "]\n"
	}
	lock := "version = 1\nrevision = 3\nrequires-python = \">=3.11\"\n\n[manifest]\nmembers = [\"app\"]\n\n" +
		"[[package]]\nname = \"app\"\nversion = \"0.1.0\"\nsource = { virtual = \"apps/app\" }\n" + edges(graph.Direct) +
		"\n[package.metadata]\nrequires-dist = [\n"
	member := "[project]\nname = \"app\"\nversion = \"0.1.0\"\nrequires-python = \">=3.11\"\ndependencies = [\n"
	for _, pkg := range graph.Direct {
		lock += fmt.Sprintf("    { name = %q, specifier = \">=%s\" },\n", pkg.Name, pkg.Version[:1])
		member += fmt.Sprintf("    \"%s >=%s\",\n", pkg.Name, pkg.Version[:1])
	}
	lock, member = lock+"]\n", member+"]\n"
	blocks, sums := map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		block := fmt.Sprintf("\n[[package]]\nname = %q\nversion = %q\nsource = { registry = \"https://index.example.org/simple\" }\n",
			pkg.Name, pkg.Version) + edges(pkg.Needs) + "wheels = [\n"
		for i := range wheels {
			sums[pkg.Name] = locktest.Hex(r, 32)
			block += fmt.Sprintf("    { url = \"https://files.example.org/%s-%s-cp3%d-none-any.whl\", hash = \"sha256:%s\", size = 1 },\n",
				pkg.Name, pkg.Version, i, sums[pkg.Name])
		}
		blocks[pkg.Name] = block + "]\n"
		lock += blocks[pkg.Name]
	}
	const file, app, drift = "uv.lock", "apps/app/pyproject.toml", "manifest-in-sync"
	victim, direct := locktest.Pick(r, graph.All), locktest.Pick(r, graph.Direct)
	block, sum, line := blocks[victim.Name], sums[victim.Name], fmt.Sprintf("\"%s >=%s\",", direct.Name, direct.Version[:1])
	return locktest.Repository{
		Files:              ruletest.Files{file: lock, "pyproject.toml": "[tool.uv.workspace]\nmembers = [\"apps/*\"]\n", app: member},
		DroppedHash:        locktest.Mutation{Path: file, Old: `, hash = "sha256:` + sum + `"`},
		CorruptedHash:      locktest.Mutation{Path: file, Old: sum, New: sum[1:]},
		RemovedEntry:       locktest.Mutation{Path: file, Old: block},
		ChangedRequirement: locktest.Mutation{Path: app, Old: direct.Name + " >=", New: direct.Name + " >=1"},
		More: map[string]locktest.Mutation{
			"repeated entry":      {Path: file, Old: block, New: block + block, Rule: "duplicate-pin"},
			"weak hash":           {Path: file, Old: "sha256:" + sum, New: "md5:" + sum[:32], Rule: "hash-strength"},
			"other package":       {Path: file, Old: ".org/" + victim.Name + "-", New: ".org/pine-", Rule: "source-matches-name"},
			"plain HTTP":          {Path: file, Old: "https://files", New: "http://files", Rule: "trusted-source"},
			"password":            {Path: file, Old: "https://files", New: "https://me:secret@files", Rule: "url-credentials"},
			"range":               {Path: file, Old: victim.Name + "\"\nversion = \"", New: victim.Name + "\"\nversion = \">=", Rule: "exact-pin"},
			"removed requirement": {Path: app, Old: line, Rule: drift},
			"added requirement":   {Path: app, Old: line, New: line + `"pine",`, Rule: drift},
			"released member":     {Path: app, Old: "0.1.0", New: "0.2.0", Rule: drift},
			"older Python":        {Path: app, Old: "3.11", New: "3.10", Rule: drift},
		},
	}
}

// BenchmarkLoad reads a lock of about 2 MB, the size of the largest in public.
func BenchmarkLoad(b *testing.B) {
	var graph locktest.Graph
	for i := range 400 {
		graph.All = append(graph.All, &locktest.Package{Name: fmt.Sprint("p", i), Version: "1.0.0"})
	}
	graph.Direct = graph.All
	files := repository(rand.New(rand.NewPCG(0, 0)), graph, 30).Files
	b.SetBytes(int64(len(files["uv.lock"])))
	for b.Loop() {
		if s := files.Snapshot(); uv.Tool.Load(s, s.File("uv.lock")) == nil {
			b.Fatal("the lock cannot be read")
		}
	}
}
