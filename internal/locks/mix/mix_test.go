package mix_test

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

const lockName, manifestName = "mix.lock", "mix.exs"

func project(deps, rest string) string {
	return "defmodule Grove.MixProject do\n  use Mix.Project\n  def project do\n    [app: :grove, deps: " + deps + "]\n  end\n" + rest + "\nend\n"
}

func hex(name, version, sum, edges string) string {
	return fmt.Sprintf("  %q: {:hex, :%[1]s, %[2]q, %[3]q, [:mix], [%[4]s], \"hexpm\"},\n", name, version, sum, edges)
}

func tuples(packages []*locktest.Package) (text string) {
	for _, pkg := range packages {
		text += fmt.Sprintf(`{:%s, "~> %s.0", [optional: false]}, `, pkg.Name, pkg.Version[:1])
	}
	return text
}

func generate(r *rand.Rand) locktest.Repository {
	graph, commit := locktest.NewGraph(r), locktest.Hex(r, 20)
	lock, sum, entry := "%{\n", "", ""
	for _, pkg := range graph.All {
		sum = locktest.Hex(r, 32)
		entry = hex(pkg.Name, pkg.Version, sum, tuples(pkg.Needs))
		lock += entry
	}
	lock += `  "vine": {:git, "https://git.example/vine", "` + commit + `", [branch: "trunk"]},` + "\n}\n"
	deps := "  defp deps, do: [" + tuples(graph.Direct) + `{:vine, git: "https://git.example/vine", branch: "trunk"}]`
	return locktest.Repository{
		Files:              ruletest.Files{lockName: lock, manifestName: project("deps()", deps)},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: `"` + sum + `"`, New: "nil"},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: sum, New: sum[1:]},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: entry},
		ChangedRequirement: locktest.Mutation{Path: manifestName, Old: "~> ", New: "~> 1"},
		More: map[string]locktest.Mutation{
			"repeated entry":    {Path: lockName, Old: entry, New: entry + entry, Rule: "duplicate-pin"},
			"edge out of range": {Path: lockName, Old: "~> ", New: "~> 1", Rule: "closure-complete"},
			"branch":            {Path: lockName, Old: commit, New: "trunk", Rule: "immutable-source"},
			"other branch":      {Path: manifestName, Old: "trunk", New: "next", Rule: "manifest-in-sync"},
			"other package":     {Path: manifestName, Old: "optional: false", New: "hex: :pine", Rule: "manifest-in-sync"},
			"other repository":  {Path: manifestName, Old: "optional: false", New: `organization: "acme"`, Rule: "manifest-in-sync"},
			"cut short":         {Path: lockName, Old: "\n}\n", Rule: "well-formed"},
			"no-break space":    {Path: manifestName, Old: "use ", New: "use\u00a0", Rule: "well-formed"},
			"no comma":          {Path: lockName, Old: "},\n", New: "}\n", Rule: "well-formed"},
			"nested":            {Path: lockName, Old: "[:mix]", New: strings.Repeat("[", 200) + strings.Repeat("]", 200), Rule: "well-formed"},
		},
	}
}

func TestManifests(t *testing.T) {
	lock := "%{\n" + hex("elm", "1.4.2", strings.Repeat("a", 64), "") + "}"
	for name, c := range map[string]struct{ deps, rest, want string }{
		"minor may grow":  {`[{:elm, "~> 1.2"}]`, "", ""},
		"patch may grow":  {`[{:elm, "~> 1.2.0"}]`, "", "error"},
		"alternatives":    {`[{:elm, "~> 0.9 or >= 1.4.0 and != 1.4.1"}]`, "", ""},
		"prerelease":      {`[{:elm, "~> 1.0-rc"}]`, "", ""},
		"exact":           {`[{:elm, "1.4.1"}]`, "", "error"},
		"attribute":       {`[{:elm, @wanted}]`, "@wanted \"~> 2.0\"\n@other 1", "error"},
		"joined":          {`deps()`, "defp deps do\n[{:elm, only: :test}] ++ more()\nend\ndefp more, do: [{:fir, \"~> 1.0\"}]", "error"},
		"condition, met":  {`[elm()]`, "defp elm do\nif dir = System.get_env(\"E\"), do: {:elm, path: dir}, else: {:elm, \"~> 1.0\"}\nend", ""},
		"condition, open": {`deps(Mix.env())`, "defp deps(:test), do: [{:fir, \"~> 1.0\"}, {:oak, \"~> 1.0\"}]\ndefp deps(_), do: []", "unknown"},
		"computed":        {`[{:elm, "~> #{major()}.0"}]`, "", "unknown"},
		"options, met":    {`[{:elm, "~> 1.0", options()}]`, "", ""},
		"options, open":   {`[{:elm, "~> 2.0", options()}]`, "", "unknown"},
		"elsewhere":       {`Shared.deps()`, "", "unknown"},
		"endless":         {`deps()`, "defp deps, do: deps()", "unknown"},
		"not code":        {`[]`, "@doc \"\"\"\n{:fir, \"1.0.0\"} end\n\"\"\"\ndef x, do: {~r/[(\"]/i, ?\", 'do', :end, r.end} # ]", ""},
	} {
		t.Run(name, func(t *testing.T) {
			var want []string
			if c.want != "" {
				want = []string{manifestName + " manifest-in-sync " + c.want}
			}
			locktest.Expect(t, ruletest.Files{lockName: lock, manifestName: project(c.deps, c.rest)}, want...)
		})
	}
}

func TestUmbrella(t *testing.T) {
	locktest.Expect(t, ruletest.Files{
		lockName: "%{}", manifestName: project(`[], apps_path: "apps"`, ""),
		"apps/web/mix.exs": project(`[{:core, in_umbrella: true}, {:elm, "~> 1.0"}], lockfile: "../../mix.lock"`, ""),
	}, "apps/web/mix.exs manifest-in-sync error")
}

func TestEdgesThatNeedNoFit(t *testing.T) {
	sum := strings.Repeat("a", 64)
	edges := `{:fir, "~> 1.0", []}, {:oak, "~> 1.0", []}, {:yew, "~> 1.0", [optional: true]}`
	locktest.Expect(t, ruletest.Files{
		lockName:     "%{" + hex("elm", "1.0.0", sum, edges) + hex("fir", "2.0.0", sum, "") + hex("unused", "1.0.0", sum, `{:elm, "~> 0.1", []}`) + "}",
		manifestName: project(`[{:elm, "~> 1.0"}, {:fir, "~> 2.0", override: true}, {:oak, path: "oak", override: true}]`, ""),
	})
}
