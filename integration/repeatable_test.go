//go:build integration

package integration_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/lockcheck/lockcheck/reporters"
)

// TestRunsGiveTheSameBytes lints all fixtures as one tree, with every reporter, a hundred times.
func TestRunsGiveTheSameBytes(t *testing.T) {
	tree, out := t.TempDir(), t.TempDir()
	must(t, os.CopyFS(tree, os.DirFS(filepath.Join(module, "fixtures"))))
	args := []string{"--root", tree, "--preset", "strict", "--verbose", "--exit-zero"}
	for _, format := range reporters.Formats() {
		args = append(args, "--format", format.Name+":"+filepath.Join(out, format.Name))
	}
	first := map[string][]byte{}
	for run := range 100 {
		cmd := exec.CommandContext(t.Context(), lockcheck, args...)
		cmd.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", 1+run%8))
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, said)
		}
		for _, format := range reporters.Formats() {
			got, err := os.ReadFile(filepath.Join(out, format.Name))
			if run == 0 {
				first[format.Name] = got
			}
			if err != nil || len(got) < 10_000 || !bytes.Equal(got, first[format.Name]) {
				t.Fatalf("the %s report of run %d has %d bytes, and is not that of the first: %v", format.Name, run, len(got), err)
			}
		}
	}
}
