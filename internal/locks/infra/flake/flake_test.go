package flake_test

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

const lockName = "flake.lock"

func edges(packages []*locktest.Package) string {
	var all []string
	for _, pkg := range packages {
		all = append(all, fmt.Sprintf("%q: %[1]q", pkg.Name))
	}
	return `"inputs": {` + strings.Join(all, ", ") + "}"
}

func generate(r *rand.Rand) locktest.Repository {
	graph := locktest.NewGraph(r)
	nix, lock := "{\n", `{"version": 7, "root": "root", "nodes": {`+"\n"
	nodes, hashes, commits := map[string]string{}, map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		hashes[pkg.Name], commits[pkg.Name] = `"narHash": "sha256-`+locktest.Base64(r, 32)+`", `, locktest.Hex(r, 20)
		where := fmt.Sprintf(`"type": "github", "owner": "acme", "repo": %q`, pkg.Name)
		nodes[pkg.Name] = fmt.Sprintf("%q: {%s, \"locked\": {%s\"rev\": %q, %s}, \"original\": {%[5]s, \"ref\": \"v1\"}},\n",
			pkg.Name, edges(pkg.Needs), hashes[pkg.Name], commits[pkg.Name], where)
		lock += nodes[pkg.Name]
	}
	for _, pkg := range graph.Direct {
		nix += fmt.Sprintf("  inputs.%s.url = \"github:acme/%[1]s/v1\";\n", pkg.Name)
	}
	victim := locktest.Pick(r, graph.All).Name
	node, hash := nodes[victim], hashes[victim]
	return locktest.Repository{
		Files:              ruletest.Files{lockName: lock + `"root": {` + edges(graph.Direct) + "}}}\n", "flake.nix": nix + "  outputs = _: { };\n}\n"},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: hash},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: hash, New: strings.Replace(hash, "=", "", 1)},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: node},
		ChangedRequirement: locktest.Mutation{Path: "flake.nix", Old: "/v1", New: "/v2"},
		More: map[string]locktest.Mutation{
			"branch":      {Path: lockName, Old: commits[victim], New: "main", Rule: "immutable-source"},
			"other owner": {Path: lockName, Old: node, New: strings.Replace(node, "acme", "other", 1), Rule: "source-matches-name"},
			"stray node":  {Path: lockName, Old: node, New: node + strings.ReplaceAll(node, victim, "pine"), Rule: "stray-entry"},
			"argument":    {Path: "flake.nix", Old: "_:", New: "{ self, pine, ... }:", Rule: "manifest-in-sync"},
		},
	}
}

func lockWith(inner string) string {
	return `{"version": 7, "root": "root", "nodes": {"root": {"inputs": {"elm": "elm", "sub": "sub"}},
"sub": {"locked": {"type": "path", "path": "./sub"}, "original": {"type": "path", "path": "./sub"}, "parent": [], "inputs": {` + inner + `}},
"elm": {"original": {"type": "git", "url": "https://git.example/elm", "ref": "next"}, "locked": {"type": "git",
"url": "https://git.example/elm", "rev": "` + strings.Repeat("a", 40) + `", "narHash": "sha256-` + strings.Repeat("A", 43) + `="}}}}`
}

func TestFollows(t *testing.T) {
	dangling := []string{lockName + " closure-complete error"}
	for inputs, want := range map[string][]string{
		`"a": ["sub", "b"], "b": ["elm"], "c": []`: nil,
		`"a": ["fir"]`:                         dangling,
		`"a": "fir", "b": ["sub", "a"]`:        dangling,
		`"a": ["sub", "b"], "b": ["sub", "a"]`: dangling,
	} {
		locktest.Expect(t, ruletest.Files{lockName: lockWith(inputs)}, want...)
	}
}

func TestInputs(t *testing.T) {
	const elm, sub = `inputs.elm.url = "git+https://git.example/elm?ref=next";`, `inputs.sub.url = "path:./sub";`
	const outputs = `outputs = all@{ self, elm ? { a = 1; }, ... }: with elm; assert true; let s = ''a ''${ ${"}"} ;''; in { b = "${s};"; c = ./a.in; };`
	broken := []string{"flake.nix manifest-in-sync error"}
	for name, c := range map[string]struct {
		body string
		want []string
	}{
		"code first":    {outputs + "/* } */ # }\r" + elm + sub, nil},
		"sets":          {`inputs = { "elm" = { type = "git"; url = https://git.example/elm; ref = "next"; flake = false; }; sub.url = ./sub; };`, nil},
		"follows":       {elm + sub + `inputs.sub.inputs.a.follows = "elm"; inputs.sub.inputs.gone.follows = "elm"; inputs.self.lfs = true;`, nil},
		"other follows": {elm + sub + `inputs.sub.inputs.a.follows = "";`, broken},
		"other branch":  {strings.Replace(elm, "next", "main", 1) + sub, broken},
		"added":         {outputs + elm + sub + `inputs.fir.url = "github:acme/fir";`, broken},
		"removed":       {elm, []string{lockName + " manifest-in-sync warning"}},
		"unclosed":      {`a = "`, []string{"flake.nix well-formed unknown"}},
		"deep":          {strings.Repeat("a = {", 5000), []string{"flake.nix well-formed error"}},
	} {
		t.Run(name, func(t *testing.T) {
			locktest.Expect(t, ruletest.Files{"flake.nix": "{" + c.body + "}", lockName: lockWith(`"a": ["elm"]`)}, c.want...)
		})
	}
}
