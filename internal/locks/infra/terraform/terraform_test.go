package terraform_test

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

const lockName = ".terraform.lock.hcl"

func generate(r *rand.Rand) locktest.Repository {
	graph := locktest.NewGraph(r)
	lock, required := "", ""
	blocks, hashes, zips := map[string]string{}, map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		zips[pkg.Name] = fmt.Sprintf("    \"zh:%s\",\n", locktest.Hex(r, 32))
		hashes[pkg.Name] = fmt.Sprintf("  hashes = [\n    \"h1:%s\",\n%s  ]\n", locktest.Base64(r, 32), zips[pkg.Name])
		blocks[pkg.Name] = fmt.Sprintf("provider \"registry.terraform.io/acme/%s\" {\n  version = %q\n%s}\n", pkg.Name, pkg.Version, hashes[pkg.Name])
		lock += blocks[pkg.Name]
	}
	for _, pkg := range graph.Direct {
		required += fmt.Sprintf("%s = { source = \"acme/%[1]s\", version = \"~> %s.0\" }\n", pkg.Name, pkg.Version[:1])
	}
	victim, direct := locktest.Pick(r, graph.All), locktest.Pick(r, graph.Direct).Name
	zip, block := zips[victim.Name], blocks[victim.Name]
	return locktest.Repository{
		Files:              ruletest.Files{lockName: lock, "versions.tf": requires(required)},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: hashes[victim.Name]},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: zip, New: strings.Replace(zip, "zh:", "zh:0", 1)},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: blocks[direct], Rule: "manifest-in-sync"},
		ChangedRequirement: locktest.Mutation{Path: "versions.tf", Old: "~> ", New: "~> 1"},
		More: map[string]locktest.Mutation{
			"one platform":   {Path: lockName, Old: zip, Rule: "platform-coverage"},
			"repeated entry": {Path: lockName, Old: block, New: block + block, Rule: "duplicate-pin"},
			"range":          {Path: lockName, Old: `"` + victim.Version, New: `">= ` + victim.Version, Rule: "exact-pin"},
		},
	}
}

func requires(entries string) string {
	return "terraform {\nrequired_providers {\n" + entries + "\n}\n}\n"
}

func TestForms(t *testing.T) {
	locked := func(address string) string {
		return fmt.Sprintf("provider %q {\nversion = \"2.3.0\"\nconstraints = \">= 1\"\nhashes = [\"zh:%s\"]\n}\n", address, strings.Repeat("a", 64))
	}
	elm, stale := locked("registry.terraform.io/hashicorp/elm"), requires(`elm = { version = "~> 2.2.0" }`)
	for name, c := range map[string]struct {
		files ruletest.Files
		want  []string
	}{
		"old form":     {files: ruletest.Files{lockName: elm, "a.tf": requires(`elm = ">= 2, != 2.2.0, < 3"`)}},
		"built in":     {files: ruletest.Files{lockName: elm, "a.tf": requires(`terraform = { source = "terraform.io/builtin/terraform" }`)}},
		"aliases":      {files: ruletest.Files{lockName: elm, "a.tf": requires(`x = { source = "HashiCorp/Elm", configuration_aliases = [x.b] }`)}},
		"override":     {files: ruletest.Files{lockName: elm, "a.tf": stale, "a_override.tf": requires(`elm = { version = "2.3.0" }`)}},
		"not called":   {ruletest.Files{lockName: elm, "m/a.tf": stale}, []string{"m/a.tf lock-present warning"}},
		"OpenTofu":     {files: ruletest.Files{lockName: locked("registry.opentofu.org/hashicorp/elm"), "a.tf": stale, "a.tofu": requires(`elm = {}`)}},
		"another host": {ruletest.Files{lockName: elm, "a.tf": requires(`elm = { source = "tf.example/hashicorp/elm" }`)}, []string{"a.tf manifest-in-sync error"}},
		"child in a cycle": {
			ruletest.Files{lockName: elm, "a.tf": `module "m" { source = "./m" }`, "m/a.tf": stale + `module "up" { source = "../" }`},
			[]string{"m/a.tf manifest-in-sync error"},
		},
		"JSON": {
			ruletest.Files{lockName: elm, "a.tf.json": `{"terraform": [{"required_providers": {"elm": {"version": "3.0.0"}}}]}`},
			[]string{"a.tf.json manifest-in-sync error"},
		},
		"long chain": {ruletest.Files{lockName: "a = " + strings.Repeat("a?a:", 20000) + "a"}, []string{lockName + " well-formed error"}},
		"deep":       {ruletest.Files{lockName: "a = " + strings.Repeat("(", 5000)}, []string{lockName + " well-formed error"}},
	} {
		t.Run(name, func(t *testing.T) { locktest.Expect(t, c.files, c.want...) })
	}
}
