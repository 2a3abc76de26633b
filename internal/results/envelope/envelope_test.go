package envelope_test

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/rules"
)

const projectPath = ".vaibify/projects/moths.json"

// moths returns a project that has all that a clone can show of Level 3.
func moths(t testing.TB) ruletest.Files {
	t.Helper()
	files, dir := ruletest.Files{}, os.DirFS("testdata/moths")
	err := fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(dir, name)
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func open(t *testing.T, files ruletest.Files) envelope.Subject {
	t.Helper()
	subject, err := envelope.Open(files.Snapshot(), "")
	if err != nil {
		t.Fatal(err)
	}
	return subject
}

// lint runs every offline rule that is on by default.
func lint(t *testing.T, files ruletest.Files) []engine.Finding {
	t.Helper()
	return ruletest.Lint(t, files, slices.DeleteFunc(rules.All(), func(r *engine.Rule) bool { return r.OptIn || r.Needs != 0 })...)
}

func inState(results []envelope.Result, state envelope.State) []string {
	var ids []string
	for _, r := range results {
		if r.State == state {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

func TestACloneIsReadyAndAttainsNoLevel(t *testing.T) {
	files := moths(t)
	if found := lint(t, files); len(found) > 0 {
		t.Errorf("a sound project has findings:\n%s", ruletest.Format(found))
	}
	results := open(t, files).Status(envelope.InGit())
	for level, want := range map[envelope.Level]envelope.State{
		envelope.Ready: envelope.Met, envelope.Level1: envelope.Unknown, envelope.Level2: envelope.Unknown, envelope.Level3: envelope.Unknown,
	} {
		if got := envelope.StateOf(results, level); got != want {
			t.Errorf("level %s is %s, want %s", level, got, want)
		}
	}
}

func TestOneCauseGivesOneFindingAndFailsItsCriteria(t *testing.T) {
	const stale = "attestation-current l3-attestation-stale"
	for _, row := range []struct {
		name, path, old, new string
		rule                 string
		notMet               string
	}{
		{"script edited", "Tally/tally.py", "9", "8", "checksum-match", "manifest-matches script-not-pinned"},
		{"image edited", vaibify.EnvironmentPath, "1800000000", "1", "checksum-match", "manifest-matches script-not-pinned"},
		{"project cut short", projectPath, "\n}\n", "", "well-formed", "project-loads"},
		{"key missing", projectPath, "sPlotDirectory", "sPlots", "project-valid", "project-loads"},
		{"step disabled", projectPath, `"sName": "Tally",`, `"sName": "Tally", "bRunEnabled": false,`, "project-valid", "reproduce-script-stale"},
		{"model unnamed", projectPath, "lamp-1", "", "declarations-complete", "ai-models-declared"},
		{"manifest merged badly", vaibify.ManifestPath, "\n", "\n<<<<<<< ours\n", "well-formed", "manifest-parses"},
		{"attestation cut short", vaibify.AttestationPath, "\n}\n", "", "well-formed", stale},
		{"other policy", vaibify.AttestationPath, "comparison-v1", "bytes-v0", "attestation-current", stale},
		{"other settings", vaibify.AttestationPath, `Requested": {}`, `Requested": {"A": "1"}`, "attestation-current", stale},
		{"other image", vaibify.AttestationPath, "moths@", "bats@", "attestation-consistent", stale},
		{"other path", vaibify.AttestationPath, "nights.csv", "days.csv", "attestation-consistent", stale},
		{"status of a file", vaibify.AttestationPath, `"diverged"`, `"matched"`, "attestation-consistent", stale},
		{"grade of a file", vaibify.AttestationPath, `"comparisons passed"`, `"failed"`, "attestation-consistent", stale},
		{"tally", vaibify.AttestationPath, `"iCarried": 1`, `"iCarried": 2`, "attestation-consistent", stale},
		{"exit code", vaibify.AttestationPath, `"iExitCode": 0`, `"iExitCode": 5`, "attestation-consistent", stale},
		{"inputs changed", vaibify.AttestationPath, `Unchanged": true`, `Unchanged": false`, "attestation-consistent", stale},
		{"observation added", vaibify.ReproducedPath, "requirements.lock\n", "requirements.lock\n# MISSING  x\n", "attestation-consistent", stale},
	} {
		t.Run(row.name, func(t *testing.T) {
			files := moths(t)
			files[row.path] = strings.Replace(files[row.path], row.old, row.new, 1)
			if found := lint(t, files); len(found) != 1 || found[0].Rule.Name != row.rule {
				t.Errorf("want one finding of %s, got:\n%s", row.rule, ruletest.Format(found))
			}
			if got := strings.Join(inState(open(t, files).Status(nil), envelope.NotMet), " "); got != row.notMet {
				t.Errorf("not met: %q, want %q", got, row.notMet)
			}
		})
	}
}

// Whatever is deleted or damaged, neither the rules nor the status may pass over it.
func TestNoLossGoesUnnoticed(t *testing.T) {
	sound := moths(t)
	names, r := slices.Sorted(maps.Keys(sound)), rand.New(rand.NewPCG(3, 4))
	for range 100 {
		files, name := maps.Clone(sound), names[r.IntN(len(names))]
		files[name] = files[name][:r.IntN(len(files[name])-1)]
		if r.IntN(3) == 0 && name != projectPath && name != vaibify.AttestationPath { // with those goes the claim
			delete(files, name)
		}
		failed := len(inState(open(t, files).Status(nil), envelope.NotMet)) > 0
		if gravest := envelope.Gravest(lint(t, files)); gravest != engine.Error || !failed {
			t.Fatalf("with %s as %q, the rules say %q and the status fails: %v", name, files[name], gravest, failed)
		}
	}
}

func TestSealingMakesReadyAndIsStable(t *testing.T) {
	sound := moths(t)
	r := rand.New(rand.NewPCG(5, 6))
	for range 50 {
		files := maps.Clone(sound)
		var edited []string
		for _, name := range []string{"AI_USAGE.md", "Tally/sum.json", "Tally/tally.py", "nights.csv", "pyproject.toml"} {
			if r.IntN(3) == 0 {
				files[name], edited = files[name]+"# edited\n", append(edited, name)
			}
		}
		seal, err := open(t, files).Seal()
		if err != nil {
			t.Fatal(err)
		}
		var changed []string
		for _, change := range seal.Changes {
			changed = append(changed, change.Path)
		}
		if !slices.Equal(changed, edited) || seal.Same != (edited == nil) || seal.Retires == seal.Same {
			t.Fatalf("after editing %q: %+v", edited, seal)
		}
		files[vaibify.ManifestPath] = string(seal.Rewrite.Data)
		sealed := open(t, files)
		again, err := sealed.Seal()
		if err != nil || !again.Same || envelope.StateOf(sealed.Readiness(), envelope.Ready) != envelope.Met || len(sealed.ManifestSound()) > 0 {
			t.Fatalf("after editing %q and sealing: %v, %+v", edited, err, sealed.Readiness())
		}
	}
}

// FuzzEnvelope replaces one file of a sound project, so that each reader is reached with all that it links to.
func FuzzEnvelope(f *testing.F) {
	sound := moths(f)
	receipt, err := os.ReadFile("../../../fixtures/attestation-consistent/receipt/" + vaibify.ReceiptPath)
	if err != nil {
		f.Fatal(err)
	}
	sound[vaibify.ReceiptPath] = string(receipt)
	names := slices.Sorted(maps.Keys(sound))
	for i, name := range names {
		f.Add(uint8(i), sound[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		files := maps.Clone(sound)
		files[names[int(which)%len(names)]] = text
		subject := open(t, files)
		for _, r := range subject.Status(nil) {
			if r.State != envelope.Met && r.Reason == "" {
				t.Errorf("%s is %s for no reason", r.ID, r.State)
			}
		}
		for _, finding := range slices.Concat(subject.OutputsComparable(), subject.CodePinned(), subject.ReceiptConsistent()) {
			if finding.Span.File == nil {
				t.Errorf("%q has no place", finding.Message)
			}
		}
	})
}

func TestOnlyTheLevelsWithARerunIncludeAttested(t *testing.T) {
	for level := envelope.Project; level <= envelope.Level3; level++ {
		if want := level == envelope.Attested || level == envelope.Level3; level.Includes(envelope.Attested) != want {
			t.Errorf("that %s includes attested is not %t", level, want)
		}
	}
	if envelope.Attested.Includes(envelope.Level1) || !envelope.Attested.Includes(envelope.Ready) {
		t.Error("attested must include ready, and no numbered level")
	}
}
