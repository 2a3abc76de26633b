package cocoapods_test

import (
	"crypto/sha1"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzFiles(f *testing.F) { locktest.Fuzz(f, generate) }

const lockName, podfileName = "Podfile.lock", "Podfile"

func generate(r *rand.Rand) locktest.Repository {
	graph, commit := locktest.NewGraph(r), locktest.Hex(r, 20)
	entries, sums := map[string]string{}, map[string]string{}
	pods, checksums, direct, podfile := "", "", "", "target 'App' do\n"
	for _, pkg := range graph.All {
		entry := fmt.Sprintf("  - %s (%s):\n    - %[1]s/Core (= %[2]s)\n  - %[1]s/Core (%[2]s):\n    - OtherPlatform\n", pkg.Name, pkg.Version)
		for _, need := range pkg.Needs {
			entry += "    - " + need.Name + "\n"
		}
		entries[pkg.Name], sums[pkg.Name] = entry, locktest.Hex(r, 20)
		pods, checksums = pods+entry, checksums+"  "+pkg.Name+": "+sums[pkg.Name]+"\n"
	}
	for _, pkg := range graph.Direct {
		direct += fmt.Sprintf("  - %s (~> %s.0)\n", pkg.Name, pkg.Version[:1])
		podfile += fmt.Sprintf("  pod '%s', '~> %s.0'\n", pkg.Name, pkg.Version[:1])
	}
	podfile += "  pod 'pine', :git => 'https://forge.example/pine.git'\nend"
	const source = "  pine:\n    :git: https://forge.example/pine.git\n"
	lock := fmt.Sprintf("PODS:\n%s  - pine (0.1.0)\n\nDEPENDENCIES:\n%s  - pine (from `https://forge.example/pine.git`)\n\n"+
		"EXTERNAL SOURCES:\n%s\nCHECKOUT OPTIONS:\n%[3]s    :commit: %s\n\nSPEC CHECKSUMS:\n%s\nPODFILE CHECKSUM: %x\n\nCOCOAPODS: 1.15.2\n",
		pods, direct, source, commit, checksums, sha1.Sum([]byte(podfile)))
	victim := locktest.Pick(r, graph.Indirect).Name
	return locktest.Repository{
		Files:              ruletest.Files{lockName: lock, podfileName: podfile},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: "  " + victim + ": " + sums[victim] + "\n"},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: sums[victim], New: sums[victim][1:]},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: entries[victim]},
		ChangedRequirement: locktest.Mutation{Path: podfileName, Old: "~> ", New: "~> 1"},
		More: map[string]locktest.Mutation{
			"removed direct entry": {Path: lockName, Old: entries[graph.Direct[0].Name], Rule: "closure-complete"},
			"repeated entry":       {Path: lockName, Old: "  - pine (0.1.0)\n", New: "  - pine (0.1.0)\n  - pine (0.2.0)\n", Rule: "duplicate-pin"},
			"range":                {Path: lockName, Old: "(0.1.0)", New: "(~> 0.1)", Rule: "exact-pin"},
			"tag":                  {Path: lockName, Old: ":commit: " + commit, New: ":tag: v0.1.0", Rule: "immutable-source"},
			"comment":              {Path: podfileName, Old: " do", New: " do # the app", Rule: "manifest-in-sync"},
		},
	}
}

func TestPodfileThatHasChanged(t *testing.T) {
	const unmet, stale = "Podfile manifest-in-sync error", "Podfile.lock manifest-in-sync warning"
	lock := "PODS:\n  - Elm/Core (1.4.0)\n\nSPEC CHECKSUMS:\n  Elm: " + strings.Repeat("a", 40) + "\n\nPODFILE CHECKSUM: " + strings.Repeat("b", 40) + "\n"
	for podfile, want := range map[string]string{
		"pod 'Elm/Core', '>= 1', '< 2'":                          stale,
		"pod 'Elm', :subspecs => ['Core']":                       stale,
		"pod 'Elm/Core', '~> 1.3.0'":                             unmet,
		"pod 'Elm/Extra'":                                        unmet,
		"pod 'Elm', git: 'https://forge.example/elm'":            unmet,
		"pod 'Fir' if ENV['FIR']":                                stale,
		"if debug\npod 'Fir'\nend":                               stale,
		"pod \"Fir#{suffix}\"":                                   stale,
		"def shared\npod 'Fir'\nend":                             stale,
		"def shared\npod 'Fir'\nend\ntarget 'A' do\nshared\nend": unmet,
	} {
		t.Run(podfile, func(t *testing.T) { locktest.Expect(t, ruletest.Files{podfileName: podfile, lockName: lock}, want) })
	}
}
