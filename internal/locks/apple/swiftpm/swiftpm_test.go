package swiftpm_test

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

func FuzzFiles(f *testing.F) { locktest.Fuzz(f, generate) }

const (
	lockName, manifestName = "Package.resolved", "Package.swift"
	header                 = "// swift-tools-version:5.9\nimport PackageDescription\n"
)

func pin(name, state string) string {
	return fmt.Sprintf(`{"identity": %q, "kind": "remoteSourceControl", "location": "https://forge.example/acme/%[1]s.git", "state": {%s}}`, name, state)
}

func generate(r *rand.Rand) locktest.Repository {
	graph := locktest.NewGraph(r)
	pins, commits, all, calls := map[string]string{}, map[string]string{}, "", ""
	for _, pkg := range graph.All {
		commits[pkg.Name] = locktest.Hex(r, 20)
		pins[pkg.Name] = pin(pkg.Name, fmt.Sprintf(`"revision": %q, "version": %q`, commits[pkg.Name], pkg.Version)) + ",\n"
		all += pins[pkg.Name]
	}
	for _, pkg := range graph.Direct {
		calls += fmt.Sprintf("  .package(url: \"https://forge.example/acme/%s\", from: \"%s.0.0\"),\n", pkg.Name, pkg.Version[:1])
	}
	victim := locktest.Pick(r, graph.Direct).Name
	return locktest.Repository{
		Files: ruletest.Files{
			lockName:     `{"pins": [` + all + `{"identity": "acme.pine", "kind": "registry", "location": "", "state": {"version": "0.1.0"}}], "version": 3}` + "\n",
			manifestName: header + "let package = Package(name: \"App\", dependencies: [\n" + calls + "])\n",
		},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: commits[victim], Rule: "immutable-source"},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: commits[victim], New: commits[victim][1:], Rule: "immutable-source"},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: pins[victim], Rule: "manifest-in-sync"},
		ChangedRequirement: locktest.Mutation{Path: manifestName, Old: `from: "`, New: `from: "1`},
		More: map[string]locktest.Mutation{
			"repeated entry": {Path: lockName, Old: pins[victim], New: pins[victim] + pins[victim], Rule: "duplicate-pin"},
			"range":          {Path: lockName, Old: `"0.1.0"`, New: `"0.1.*"`, Rule: "exact-pin"},
			"other owner":    {Path: lockName, Old: "/acme/", New: "/other/", Rule: "manifest-in-sync"},
			"plain HTTP":     {Path: lockName, Old: "https:", New: "http:", Rule: "trusted-source"},
			"open bracket":   {Path: manifestName, Old: "])", New: "]", Rule: "well-formed"},
		},
	}
}

const (
	commit   = "0123456789abcdef0123456789abcdef01234567"
	released = `"revision": "` + commit + `", "version": "0.7.2"`
	drifted  = "Package.swift manifest-in-sync error"
)

func expectDrift(t *testing.T, files ruletest.Files, drifts bool) {
	t.Helper()
	if drifts {
		locktest.Expect(t, files, drifted)
	} else {
		locktest.Expect(t, files)
	}
}

func TestRequirements(t *testing.T) {
	const onBranch = `"revision": "` + commit + `", "branch": "main"`
	for _, c := range []struct {
		wanted, state string
		drifts        bool
	}{
		{`from: "0.2.0"`, released, false},
		{`from: "0.8.0"`, released, true},
		{`from: "0.2.0"`, onBranch, true},
		{`from: Version(0, 8, 0)`, released, true},
		{`from: least`, released, true},
		{`from: newest()`, released, false},
		{`exact: "0.7.2"`, released, false},
		{`.exact("0.7.1")`, released, true},
		{`.upToNextMajor(from: "0.6.0")`, released, false},
		{`.upToNextMinor(from: "0.6.0")`, released, true},
		{`"0.1.0"..."0.7.2"`, released, false},
		{`"0.1.0" ..< "0.7.2"`, released, true},
		{`branch: "main"`, onBranch, false},
		{`.branch("next")`, onBranch, true},
		{`revision: "0123456"`, `"revision": "` + commit + `"`, false},
		{`revision: "7654321"`, `"revision": "` + commit + `"`, true},
	} {
		t.Run(c.wanted, func(t *testing.T) {
			expectDrift(t, ruletest.Files{
				manifestName: header + "let least: Version = \"0.9.0\"\n" +
					`let package = Package(dependencies: [.package(url: "git@forge.example:acme/Elm.git", ` + c.wanted + `)])`,
				lockName: `{"pins": [` + pin("elm", c.state) + `], "version": 2}`,
			}, c.drifts)
		})
	}
}

func TestOnlyWhatAlwaysCountsIsMissed(t *testing.T) {
	const bare = "let package = Package(name: \"App\")\n"
	for program, drifts := range map[string]bool{
		bare + "package.dependencies.append(FIR)":                                          true,
		bare + "package.dependencies += [FIR]":                                             true,
		"let all: [Package.Dependency] = [FIR]\nlet package = Package(dependencies: all)":  true,
		"let all: [Package.Dependency] = [FIR]\n" + bare:                                   false,
		bare + "if docs { package.dependencies.append(FIR) }":                              false,
		bare + "#if os(Linux)\npackage.dependencies += [FIR]\n#endif":                      false,
		bare + "/* /* */ package.dependencies += [FIR] */":                                 false,
		bare + "let note = \"\"\"\n\\(f(\")\")) package.dependencies += [FIR]\n\"\"\"":     false,
		"let package = Package(dependencies: local ? [] : [FIR])":                          false,
		"let package = Package(dependencies: [local ? other : FIR])":                       false,
		"let package = Package(dependencies: [FIR])\npackage.dependencies.removeAll()":     false,
		"let package = Package(traits: [\"Extra\"], dependencies: [FIR])":                  false,
		"let package = Package(dependencies: [FIR, .package(path: \"../checkouts/Fir\")])": false,
	} {
		t.Run(program, func(t *testing.T) {
			text := strings.ReplaceAll(program, "FIR", `.package(url: "https://forge.example/acme/fir", from: "1.0.0")`)
			expectDrift(t, ruletest.Files{manifestName: header + text, lockName: `{"pins": [], "version": 2}`}, drifts)
		})
	}
}

func TestFilesThatAreNoManifests(t *testing.T) {
	locktest.Expect(t, ruletest.Files{"Sources/Shop/Package.swift": "struct Package { let label = /[(]/ }"})
	locktest.Expect(t, ruletest.Files{manifestName: "\n", lockName: `{"pins": [], "version": 2}`}, "Package.swift well-formed error")
}

func TestTheLockServesOneOfSeveralManifests(t *testing.T) {
	asks := func(least string) string {
		return header + `let package = Package(dependencies: [.package(url: "https://forge.example/acme/elm", from: "` + least + `")])`
	}
	files := ruletest.Files{manifestName: asks("1.0.0"), "Package@swift-5.5.swift": asks("0.7.0")}
	files[lockName] = `{"object": {"pins": [{"package": "Trees", "repositoryURL": "https://forge.example/acme/Elm", "state": {"branch": null, ` + released + `}}]}, "version": 1}`
	locktest.Expect(t, files)
	files[lockName] = fmt.Sprintf(`{"originHash": "%x", "pins": [%s], "version": 3}`, sha256.Sum256([]byte(files[manifestName])), pin("elm", released))
	locktest.Expect(t, files, drifted)
}
