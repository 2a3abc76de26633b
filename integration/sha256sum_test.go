//go:build integration

package integration_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

// awkwardTree writes files whose names need escaping, or look like part of a checksum line.
func awkwardTree(s *sandbox, r *rand.Rand, more ...string) []string {
	pieces := append([]string{"a", "Z", "é", "蛾", " ", "  ", "*", `\`, `\n`, "\n", "\r", "\t", "#", "-", "(", ") = ", "'", `"`, "d/"}, more...)
	var names []string
	for i := range 2 + r.IntN(10) {
		var name strings.Builder
		for range r.IntN(5) {
			name.WriteString(pieces[r.IntN(len(pieces))])
		}
		names = append(names, fmt.Sprint(name.String(), i, []string{"", " ", `\`, "\n"}[r.IntN(4)]))
		s.write(names[i], strings.Repeat(fmt.Sprintln(r.Uint64()), r.IntN(3)*r.IntN(20000)))
	}
	return names
}

func TestAgreesWithSha256sum(t *testing.T) {
	for seed := range uint64(60) {
		s, r := newSandbox(t), rand.New(rand.NewPCG(seed, 1))
		names := awkwardTree(s, r, "\xff")
		style := []string{"--text", "--binary", "--tag"}[r.IntN(3)]
		s.write("SHA256SUMS", s.run(0, "sha256sum", append([]string{style, "--"}, names...)...).stdout)
		s.write(".lockcheck.yaml", "settings: {checksum: {files: [SHA256SUMS]}}\n")
		for _, name := range names {
			switch r.IntN(12) {
			case 0:
				s.write(name, s.read(name)+"x")
			case 1:
				must(t, os.Remove(s.path(name)))
			}
		}

		check := s.command("sha256sum", "--check", "--strict", "SHA256SUMS")
		check.Env = append(check.Env, "LC_ALL=C")
		verdicts, _ := check.Output() // it has one line for each entry
		var theirs, ours []int
		for i, verdict := range slices.Collect(strings.Lines(string(verdicts))) {
			if !strings.HasSuffix(verdict, ": OK\n") {
				theirs = append(theirs, i+1)
			}
		}
		var report struct {
			Findings []struct{ Line int }
			Summary  struct{ Inputs int }
		}
		out := s.run(check.ProcessState.ExitCode(), lockcheck, "run", "--only", "checksum", "--format", "json")
		must(t, json.Unmarshal([]byte(out.stdout), &report))
		for _, finding := range report.Findings {
			ours = append(ours, finding.Line)
		}
		if !slices.Equal(ours, theirs) || report.Summary.Inputs != len(names) {
			t.Fatalf("seed %d: sha256sum fails the lines %v of\n%s\nand lockcheck says\n%s", seed, theirs, s.read("SHA256SUMS"), out.stdout)
		}
	}
}

func TestSha256sumAcceptsASeal(t *testing.T) {
	for seed := range uint64(40) {
		s := newSandbox(t)
		names := awkwardTree(s, rand.New(rand.NewPCG(seed, 2)))
		outputs, err := json.Marshal(names)
		if err != nil {
			t.Fatal(err)
		}
		s.write(".vaibify/projects/p.json", `{"sPlotDirectory": ".", "listSteps": [
			{"sName": "Make", "sDirectory": ".", "saPlotCommands": [], "saPlotFiles": `+string(outputs)+`}]}`)
		s.run(0, lockcheck, "envelope", "seal")
		if checked := s.run(0, "sha256sum", "--check", "--strict", "MANIFEST.sha256").stdout; strings.Count(checked, "\n") != len(names) {
			t.Fatalf("seed %d: of %q, sha256sum checked\n%s", seed, names, checked)
		}
		s.run(0, lockcheck, "run", "--only", "checksum", "--fail-on", "unknown")

		// But for the header and the escape of CR, it is what sha256sum itself writes.
		if slices.Sort(names); !strings.Contains(strings.Join(names, ""), "\r") {
			want := "# SHA-256 manifest of workflow artefacts\n" + s.run(0, "sha256sum", append([]string{"--"}, names...)...).stdout
			if got := s.read("MANIFEST.sha256"); got != want {
				t.Fatalf("seed %d: sealed\n%s\nwant\n%s", seed, got, want)
			}
		}
	}
}
