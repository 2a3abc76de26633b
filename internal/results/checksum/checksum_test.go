package checksum

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
)

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func read(t testing.TB, s *engine.Snapshot) Claim {
	t.Helper()
	list, err := Parser.Peek(s.File("SHA256SUMS"))
	if err != nil || list.Fault != nil {
		t.Fatalf("reading the list: %v, %+v", err, list)
	}
	return Claim{List: list}
}

func open(t testing.TB, root string) *engine.Snapshot {
	t.Helper()
	dir, err := engine.OpenDir(root)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = dir.Close() })
	s, err := engine.NewSnapshot(dir, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func write(t testing.TB, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestAnyNameSurvivesAnyWayOfSaving(t *testing.T) {
	pieces := []string{"a", "é", " ", "*", `\`, `\n`, "\n", "\r", "#", ") = ", "\t", "SHA256 ("}
	saves := []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\ufeff" + text },
		func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		func(text string) string { return "\n# sums\n" + strings.TrimSuffix(text, "\n") },
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var names []string
		text := ""
		for i := range 2 + r.IntN(3) {
			name := ""
			for range r.IntN(5) {
				name += pieces[r.IntN(len(pieces))]
			}
			names = append(names, fmt.Sprint(name, i))
			text += Line(sum(name), names[i]) + "\n"
		}
		var got []string
		for _, e := range read(t, ruletest.Files{"SHA256SUMS": saves[r.IntN(len(saves))](text)}.Snapshot()).Entries {
			got = append(got, e.Name.Value)
		}
		if !slices.Equal(got, names) {
			t.Fatalf("wrote %q, and read %q", names, got)
		}
	}
}

func TestLinksAreFollowedOnlyInsideTheRoot(t *testing.T) {
	outside := t.TempDir()
	root := filepath.Join(outside, "root")
	if err := os.Mkdir(root, 0o777); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(outside, "data"), "x")
	write(t, filepath.Join(root, "data"), "x")
	for name, target := range map[string]string{"in": "data", "here": root, "out": "../data", "up": "..", "broken": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(root, name)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	var text strings.Builder
	for _, name := range []string{"in", "here/data", "out", "up/data", "broken"} {
		text.WriteString(Line(sum("x"), name) + "\n")
	}
	write(t, filepath.Join(root, "SHA256SUMS"), text.String())
	s := open(t, root)
	claim := read(t, s)
	got := ruletest.Format(append(claim.BadPaths(s), claim.Mismatches(s)...))
	want := "SHA256SUMS:3:67: error: out leaves the root through a link\n" +
		"SHA256SUMS:4:67: error: up/data leaves the root through a link\n" +
		"SHA256SUMS:5:67: unknown: broken is not in the tree, so its hash cannot be checked\n"
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func FuzzList(f *testing.F) {
	seeds, _ := filepath.Glob("../../../fixtures/checksum-*/*/*[sS][hH][aA]256*")
	for _, seed := range seeds {
		data, err := os.ReadFile(seed)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := ruletest.Files{"wings.csv.sha256": text, "wings.csv": "x"}.Snapshot()
		list, err := Parser.Peek(s.File("wings.csv.sha256"))
		if err != nil || list.Fault != nil {
			return
		}
		claim := Claim{List: list}
		for _, finding := range append(claim.BadPaths(s), claim.Mismatches(s)...) {
			if finding.Span.Text() == "" || finding.Message == "" || finding.Help == "" {
				t.Errorf("incomplete finding %+v", finding)
			}
		}
	})
}
