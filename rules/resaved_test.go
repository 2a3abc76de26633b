package rules_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/rules"
)

// savings are the ways in which editors save a text, each with the words that name it.
var savings = []struct {
	name  string
	save  func(text string) string
	cause *regexp.Regexp
}{
	{"BOM", func(text string) string { return "\ufeff" + text }, regexp.MustCompile("byte order mark")},
	{"UTF-16LE", utf16(unicode.LittleEndian), regexp.MustCompile("UTF-16|byte order mark")},
	{"UTF-16BE", utf16(unicode.BigEndian), regexp.MustCompile("UTF-16|byte order mark")},
	{"CRLF", strings.NewReplacer("\n", "\r\n").Replace, regexp.MustCompile("CRLF|line end|end in CR")},
	{"no final newline", withoutFinalNewline, regexp.MustCompile("newline|line break|unexpected EOF")},
}

func withoutFinalNewline(text string) string {
	if strings.HasSuffix(text, "\n\n") {
		return text // it would lose a blank line instead
	}
	return strings.TrimSuffix(text, "\n")
}

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		saved, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text) // only valid text is saved again
		return saved
	}
}

// TestFixturesSavedAgain wants the same findings from every rule however the files are saved,
// except about a file of which a finding names the cause.
func TestFixturesSavedAgain(t *testing.T) {
	eachFixture(t, func(t *testing.T, files ruletest.Files) {
		want := lint(t, files)
		for _, saving := range savings {
			saved := ruletest.Files{}
			for name, text := range files {
				if saved[name] = text; isPlain(text) && !isHashed(name, files) {
					saved[name] = saving.save(text)
				}
			}
			got := lint(t, saved)
			gained, lost := without(got, want), without(want, got)
			for _, finding := range slices.Clone(gained) {
				if saving.cause.MatchString(finding) {
					name, _, _ := strings.Cut(finding, ":")
					explained := func(other string) bool { return strings.HasPrefix(other, name+":") }
					gained, lost = slices.DeleteFunc(gained, explained), slices.DeleteFunc(lost, explained)
				}
			}
			if len(gained)+len(lost) > 0 {
				t.Errorf("%s\ngains %q\nloses %q", saving.name, gained, lost)
			}
		}
	})
}

func TestFixturesUnderAnOddPath(t *testing.T) {
	const plain, odd = "dossier-a-moi-ete", "dossier à moi été"
	eachFixture(t, func(t *testing.T, files ruletest.Files) {
		under := func(dir string) []string {
			moved := ruletest.Files{}
			for name, text := range files {
				moved[dir+"/"+name] = text
			}
			findings := lint(t, moved)
			for i := range findings {
				findings[i] = strings.ReplaceAll(findings[i], dir, "DIR")
			}
			return findings
		}
		if got, want := under(odd), under(plain); !slices.Equal(got, want) {
			t.Errorf("gains %q\nloses %q", without(got, want), without(want, got))
		}
	})
}

func eachFixture(t *testing.T, test func(*testing.T, ruletest.Files)) {
	wants, _ := filepath.Glob("../fixtures/*/*/want.txt")
	if len(wants) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, want := range wants {
		dir := filepath.Dir(want)
		t.Run(filepath.Base(filepath.Dir(dir))+"/"+filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			files := ruletest.Files{}
			err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.Type().IsRegular() || strings.HasPrefix(name, "_") || name == "want.txt" || name == "details.txt" {
					return err
				}
				data, err := os.ReadFile(filepath.Join(dir, name))
				files[name] = string(data)
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
			test(t, files)
		})
	}
}

func lint(t *testing.T, files ruletest.Files) []string {
	return slices.Collect(strings.Lines(ruletest.Format(ruletest.Lint(t, files, rules.All()...))))
}

// isPlain is false for a file that has been saved in an odd way already.
func isPlain(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsAny(text, "\r\x00\ufeff")
}

// isHashed reports whether a file's very bytes are pinned: by its digest, by name in a checksum list, or as a patch.
func isHashed(name string, files ruletest.Files) bool {
	if strings.HasSuffix(name, ".patch") {
		return true
	}
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(files[name])))
	for other, text := range files {
		if strings.Contains(strings.ToLower(text), digest) || strings.HasSuffix(other, "SUMS") && strings.Contains(text, name) {
			return true
		}
	}
	return false
}

func without(findings, others []string) []string {
	return slices.DeleteFunc(slices.Clone(findings), func(finding string) bool { return slices.Contains(others, finding) })
}
