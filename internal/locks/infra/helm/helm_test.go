package helm_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzFiles(f *testing.F) { locktest.Fuzz(f, generate) }

const (
	lockName, chartName = "Chart.lock", "Chart.yaml"
	header              = "apiVersion: v2\nname: app\nversion: 1.0.0\n"
)

// entry is JSON, and so serves both for a file and for its digest.
func entry(name, version string) string {
	return fmt.Sprintf(`{"name":%q,"version":%q,"repository":"https://charts.example"}`, name, version)
}

func lockOf(entries, hashed string) string {
	return fmt.Sprintf("dependencies: [%s]\ndigest: sha256:%x\n", entries, sha256.Sum256([]byte(hashed)))
}

func generate(r *rand.Rand) locktest.Repository {
	var asked, locked []string
	for _, pkg := range locktest.NewGraph(r).All {
		asked, locked = append(asked, entry(pkg.Name, "^"+pkg.Version[:1])), append(locked, entry(pkg.Name, pkg.Version))
	}
	wanted, have := strings.Join(asked, ","), strings.Join(locked, ",")
	return locktest.Repository{
		Files:              ruletest.Files{chartName: header + "dependencies: [" + wanted + "]\n", lockName: lockOf(have, "[["+wanted+"],["+have+"]]")},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: locked[0] + ",", Rule: "manifest-in-sync"},
		ChangedRequirement: locktest.Mutation{Path: chartName, Old: "^", New: "^1"},
		More: map[string]locktest.Mutation{
			"condition":        {Path: chartName, Old: "}", New: `,"condition":"on"}`, Rule: "manifest-in-sync"},
			"other repository": {Path: lockName, Old: "charts.", New: "other.", Rule: "manifest-in-sync"},
			"no name":          {Path: lockName, Old: `"name"`, New: `"nom"`, Rule: "well-formed"},
		},
	}
}

// Helm 4.2 wrote this lock.
func TestTheDigestOfARealLock(t *testing.T) {
	files := ruletest.Files{
		"app/Chart.yaml": header + `dependencies:
- {name: ledger, version: ">=1.0.0, <2.0.0", repository: "http://127.0.0.1:18765", alias: a, condition: a.on, tags: [x],
   import-values: [data, {parent: p, child: c}], enabled: true}
- {name: ledger, version: 1.10, repository: "@mine", alias: b}
- {name: sib, version: "0.x", repository: "file://../sib"}
- {name: in, version: "0.*"}
`,
		"app/Chart.lock": `dependencies:
- {name: ledger, repository: "http://127.0.0.1:18765", version: 1.4.2}
- {name: ledger, repository: "http://127.0.0.1:18765", version: 1.1.0}
- {name: sib, repository: "file://../sib", version: 0.1.0}
- {name: in, repository: "", version: 0.*}
digest: sha256:53b7a42db84e4bf9c71c4b2b4bcba661397d1689fd2dfa259c8f0d7568f5ef6b
`,
		"sib/Chart.yaml": "version: 0.1.0\n", "app/charts/in/Chart.yaml": "version: 0.3.0\n",
	}
	locktest.Expect(t, files)
	for _, local := range []string{"sib/Chart.yaml", "app/charts/in/Chart.yaml"} {
		moved := maps.Clone(files)
		moved[local] = "version: 1.0.0\n"
		locktest.Expect(t, moved, "app/Chart.yaml manifest-in-sync error")
	}
}

func TestRequirementsOfAnOldChart(t *testing.T) {
	asked, locked := entry("elm", "1.x"), entry("elm", "1.2.0")
	files := ruletest.Files{chartName: "apiVersion: v1\n", "requirements.yaml": "dependencies: [" + asked + "]\n"}
	for _, hashed := range []string{`{"dependencies":[` + asked + `]}`, "[[" + asked + "],[" + locked + "]]"} {
		files["requirements.lock"] = lockOf(locked, hashed)
		locktest.Expect(t, files)
	}
	files["requirements.yaml"] = "dependencies: [" + entry("elm", "2.x") + "]\n"
	locktest.Expect(t, files, "requirements.yaml manifest-in-sync error")
}

func TestALockedRange(t *testing.T) {
	locktest.Expect(t, ruletest.Files{lockName: lockOf(entry("elm", "1.x"), "")}, "Chart.lock exact-pin error")
}
