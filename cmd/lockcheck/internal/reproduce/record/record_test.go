package record

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/grade"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/obtain"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/rerun"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/stage"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// failedRun is an emulated rerun of the sample project, whose one command fails.
func failedRun(t *testing.T) *Report {
	dir, err := engine.OpenDir("../../../../../internal/results/envelope/testdata/moths")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { dir.Close() })
	snapshot, err := engine.NewSnapshot(dir, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	subject, err := envelope.Open(snapshot, "")
	if err != nil {
		t.Fatal(err)
	}
	plan := grade.NewPlan(subject)
	evidence := grade.Evidence{Ledger: map[string]grade.Run{"A01.data.1": {Status: 137}}, Hashes: map[string]string{}}
	for _, file := range plan.Files {
		if file.Role != grade.Output {
			evidence.Hashes[file.Path] = file.SHA256
		}
	}
	start := time.Date(2027, 3, 4, 5, 6, 7, 0, time.UTC)
	return NewReport(Account{
		ID: "0123456789abcdef", Version: "1.0.0", Started: start, Ended: start.Add(90 * time.Second),
		Source: stage.Source{URL: "ssh://ada@forge.example/lab/moths.git"}, Commit: strings.Repeat("c", 40),
		Subject: subject, Plan: plan, Clearing: rerun.Clearing{Outputs: []string{"Tally/sum.json"}}, Engine: "podman", Architecture: "arm64",
		Image: obtain.Result{
			Image: container.Image{ID: "sha256:" + strings.Repeat("b", 64), Platform: "linux/amd64"}, From: obtain.Archive, Emulated: true,
			Attempts: []obtain.Attempt{{Origin: obtain.Registry, Err: os.ErrNotExist}, {Origin: obtain.Archive}},
		},
		Rerun: &rerun.Result{Evidence: evidence, Failure: &rerun.Failure{
			Step: plan.Steps[0], Invocation: "A01.data.1", Status: 137,
			Tail: []string{"\x1b[2Jcounting", "GET https://ada:hunter2@data.example/", "Authorization: Basic aHVudGVy"},
		}},
		Assessment: grade.Assess(plan, evidence),
	})
}

// golden compares with a stored sample, which is a promise to users: it may only gain fields.
func golden(t *testing.T, name, got string) {
	t.Helper()
	name = filepath.Join("testdata", name)
	if os.Getenv("LOCKCHECK_UPDATE") != "" {
		if err := os.WriteFile(name, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(name); err != nil || got != string(want) {
		t.Errorf("%s (%v) differs from:\n%s", name, err, got)
	}
}

func TestText(t *testing.T) {
	var text strings.Builder
	if err := failedRun(t).WriteText(&text, false); err != nil {
		t.Fatal(err)
	}
	golden(t, "report.txt", text.String())
}

func TestKeep(t *testing.T) {
	paths, err := failedRun(t).Keep(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range paths {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		golden(t, filepath.Base(name), string(data))
	}
}

func TestFileReplacesNothing(t *testing.T) {
	report, clone := failedRun(t), t.TempDir()
	paths, err := report.File(clone)
	if err != nil || paths[1] != vaibify.ReproductionsDir+"/20270304T050737Z_diverged.json" {
		t.Fatalf("filed %q, %v", paths, err)
	}
	if _, err := report.File(clone); err == nil {
		t.Error("a record was replaced")
	}
}
