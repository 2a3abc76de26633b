package mise_test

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

const lockName, configName = "mise.lock", "mise.toml"

func generate(r *rand.Rand) locktest.Repository {
	lock, config, sum, entry := "", "[tools]\n", "", ""
	for _, pkg := range locktest.NewGraph(r).All {
		sum = []string{"sha256:", "blake3:"}[r.IntN(2)] + locktest.Hex(r, 32)
		entry = fmt.Sprintf("[[tools.%s]]\nversion = %q\nbackend = \"aqua:grove/%[1]s\"\n[tools.%[1]s.\"platforms.linux-x64\"]\n"+
			"checksum = %[3]q\nurl = \"https://files.example/%[1]s.tgz\"\n", pkg.Name, pkg.Version, sum)
		lock, config = lock+entry, config+fmt.Sprintf("%s = \"v%s\"\n", pkg.Name, pkg.Version[:1])
	}
	return locktest.Repository{
		Files:              ruletest.Files{lockName: lock, configName: config},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: sum},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: sum, New: sum + "0"},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: entry, Rule: "manifest-in-sync"},
		ChangedRequirement: locktest.Mutation{Path: configName, Old: `"v`, New: `"v1`},
		More: map[string]locktest.Mutation{
			"repeated entry": {Path: lockName, Old: entry, New: entry + entry, Rule: "duplicate-pin"},
			"weak hash":      {Path: lockName, Old: sum, New: "md5:" + strings.Repeat("a", 32), Rule: "hash-strength"},
			"plain HTTP":     {Path: lockName, Old: "https:", New: "http:", Rule: "trusted-source"},
		},
	}
}

func TestForms(t *testing.T) {
	const node, stale = "[[tools.node]]\nversion = '22.1.0'\nbackend = 'core:node'\n", "[tools]\nnode = '24'"
	for name, c := range map[string]struct {
		files ruletest.Files
		want  []string
	}{
		"names":       {ruletest.Files{lockName: node, configName: "[tools]\nnodejs = ['lts', 'latest', {prefix = '22'}]\nelm = 'system'"}, nil},
		"environment": {ruletest.Files{lockName: node, "mise.ci.toml": stale, "mise.qa.toml": stale, "mise.qa.lock": node}, []string{"mise.ci.toml lock-present warning", "mise.qa.toml manifest-in-sync error"}},
		"conf.d":      {ruletest.Files{".mise/" + lockName: node, ".mise/conf.d/a.toml": stale}, []string{".mise/conf.d/a.toml manifest-in-sync error"}},
		"monorepo":    {ruletest.Files{lockName: node, configName: "monorepo.lockfile = true", "web/mise.toml": stale}, []string{"web/mise.toml manifest-in-sync warning"}},
		"template":    {ruletest.Files{lockName: node, configName: "[tools]\nnode = '{{ env.NODE }}'"}, []string{configName + " manifest-in-sync unknown"}},
		"options":     {ruletest.Files{lockName: node + "options = {flavor = 'a'}\n" + node + "options = {flavor = 'b'}"}, nil},
		"no checksum yet": {
			ruletest.Files{lockName: "[[tools.'http:elm']]\nversion = '1'\nplatforms.linux-x64.url = 'https://files.example/elm'"}, []string{lockName + " hash-present warning"},
		},
	} {
		t.Run(name, func(t *testing.T) { locktest.Expect(t, c.files, c.want...) })
	}
}
