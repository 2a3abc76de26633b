package rewrite_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/rewrite"
	"github.com/lockcheck/lockcheck/engine"
)

func change(name, before, after string) engine.Rewrite {
	return engine.Rewrite{Path: name, Old: engine.NewFile(name, []byte(before)), Data: []byte(after)}
}

func diff(t testing.TB, rewrites ...engine.Rewrite) string {
	t.Helper()
	var patch strings.Builder
	if _, err := rewrite.Diff(&patch, "", rewrites...); err != nil {
		t.Fatal(err)
	}
	return patch.String()
}

// checkApplies has git apply the diff of rewrites, and returns that diff.
func checkApplies(t *testing.T, rewrites ...engine.Rewrite) string {
	t.Helper()
	dir, patch := t.TempDir(), diff(t, rewrites...)
	for _, r := range rewrites {
		if err := os.WriteFile(filepath.Join(dir, r.Path), []byte(raw(t, r.Old)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	git := exec.CommandContext(t.Context(), "git", "apply", "--whitespace=nowarn")
	git.Dir, git.Stdin = dir, strings.NewReader(patch)
	git.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v\n%s", err, out)
	}
	for _, r := range rewrites {
		if got, err := os.ReadFile(filepath.Join(dir, r.Path)); err != nil || !bytes.Equal(got, r.Data) {
			t.Errorf("%s is %q (%v), want %q", r.Path, got, err, r.Data)
		}
	}
	return patch
}

func raw(t *testing.T, f *engine.File) string {
	t.Helper()
	data, err := f.Raw()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestGitAppliesAnyDiff(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	words := []string{"", "a", "b", "c", "é", "\xff", "a\rb", "--- a/x", "+++ b/x", "@@ -1 +1 @@", `\ No newline at end of file`}
	save := func(lines []string, style int) string {
		end := []string{"\n", "\r\n"}[style&1]
		return []string{"", "\ufeff"}[style>>1&1] + strings.Join(lines, end) + []string{end, ""}[style>>2&1]
	}
	var rewrites []engine.Rewrite
	for i := range 300 {
		lines := make([]string, 1+r.IntN([]int{30, 3000}[i/290]))
		for j := range lines {
			lines[j] = words[r.IntN(len(words))]
		}
		style := r.IntN(8)
		before := save(lines, style)
		for range 1 + r.IntN(4) {
			at := r.IntN(len(lines))
			lines = slices.Replace(lines, at, min(at+r.IntN(3), len(lines)), words[r.IntN(len(words))])
		}
		if r.IntN(3) == 0 {
			style = r.IntN(8)
		}
		rewrites = append(rewrites, change(fmt.Sprint("é #", i), before, save(lines, style)))
	}
	checkApplies(t, rewrites...)
}

func numbered(count int, end string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprint(&text, "line ", i, end)
	}
	return text.String()
}

func TestSmallChangesToALongFileStaySmall(t *testing.T) {
	before := numbered(5000, "\n")
	after := strings.NewReplacer("line 10\n", "", "line 999\n", "", "line 4000\n", "line 4000\nmore\n").Replace(before)
	patch := checkApplies(t, change("long", before, after))
	if removed, added := strings.Count(patch, "\n-"), strings.Count(patch, "\n+")-1; removed != 2 || added != 1 {
		t.Errorf("the diff removes %d lines and adds %d, want 2 and 1:\n%s", removed, added, patch)
	}
}

func TestDiffHidesSecrets(t *testing.T) {
	const secret = "url = \"https://bench:sawdust@data.example.org\"\n"
	near := checkApplies(t, change("near", secret+"a\nb\n"+secret, secret+"c\nb\n"+secret))
	wide := "\xff\xfe" + strings.Join(strings.Split(secret, ""), "\x00") + "\x00"
	for _, patch := range []string{near, diff(t, change("changed", " "+secret, secret)), diff(t, change("utf16", wide, secret))} {
		if patch == "" || strings.Contains(strings.ReplaceAll(patch, "\x00", ""), "sawdust") {
			t.Errorf("the diff is empty, or shows the secret:\n%s", patch)
		}
	}
}

func TestDiffNamesTheFilesThatItMasks(t *testing.T) {
	const secret = "https://bench:saw\\\ndust@data.example.org\n"
	var patch strings.Builder
	masked, err := rewrite.Diff(&patch, "", change("next", "a\n"+secret, "b\n"+secret), change("far", "a\nb\n"+secret, "c\nb\n"+secret))
	if err != nil || len(masked) != 1 || masked[0] != "next" || strings.Contains(patch.String(), "saw") {
		t.Errorf("masked %q (%v):\n%s", masked, err, &patch)
	}
}

func BenchmarkDiffOfEveryLine(b *testing.B) {
	whole := change("long", numbered(100_000, "\r\n"), numbered(100_000, "\n"))
	for b.Loop() {
		diff(b, whole)
	}
}
