package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const top = "../.."

// An example is a fenced block of the manual.
type example struct{ page, language, text string }

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(top, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func pages(globs ...string) (names []string) {
	for _, glob := range append(globs, "*.md", "docs/*/*.md") {
		found, _ := filepath.Glob(filepath.Join(top, glob)) // the pattern is sound
		for _, name := range found {
			names = append(names, strings.TrimPrefix(filepath.ToSlash(name), top+"/"))
		}
	}
	return names
}

var fence = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// examples returns those in some languages, of which there must be one at least.
func examples(t *testing.T, languages ...string) (found []example) {
	for _, page := range pages() {
		for _, match := range fence.FindAllStringSubmatch(read(t, page), -1) {
			if slices.Contains(languages, match[1]) {
				found = append(found, example{page, match[1], match[2]})
			}
		}
	}
	if len(found) == 0 {
		t.Fatalf("the manual has no example in %q", languages)
	}
	return found
}

func lockcheck(t *testing.T, dir string, args ...string) (output string, code int) {
	t.Helper()
	cmd := exec.Command("lockcheck", args...) // TestMain has put it on the path
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func TestManualShowsRealOutput(t *testing.T) {
	for _, e := range examples(t, "console") {
		command, want, _ := strings.Cut(e.text, "\n")
		if !strings.HasPrefix(command, "$ lockcheck run --root fixtures/") || strings.Contains(command, "--online") {
			t.Errorf("%s: a console block is run, so it may only lint a fixture, offline: %s", e.page, command)
		} else if got, _ := lockcheck(t, top, strings.Fields(command)[2:]...); got != want {
			t.Errorf("%s: %s prints\n%s", e.page, command, got)
		}
	}
}

// Most commands need a repository or a server, so they are only parsed, with --help.
func TestManualNamesRealCommandsAndFlags(t *testing.T) {
	commandLine := regexp.MustCompile("(?m)(?:^|`|&& |run: |- )lockcheck((?: [a-z][a-z-]*)*)( [^`\n#&|>]*|$|`)")
	flag := regexp.MustCompile(`--[a-z][a-z-]*`)
	helps := map[string]string{}
	for _, page := range pages("docs/reference/rules/*.md") {
		text := read(t, page)
		code := regexp.MustCompile("(?ms)^```(?:sh|yaml)\n.*?^```$|`lockcheck [^`\n]*`").FindAllString(text, -1)
		for _, match := range commandLine.FindAllStringSubmatch(strings.Join(code, "\n"), -1) {
			words := strings.Fields(match[1])
			if helps[match[1]] == "" {
				helps[match[1]], _ = lockcheck(t, top, append(words, "--help")...)
			}
			help := helps[match[1]]
			_, usage, _ := strings.Cut(help, "Usage:\n")
			isGroup := strings.Contains(usage, "Available Commands:")
			if known := words[:min(len(words), 2)]; isGroup && len(known) > 0 && !strings.Contains(usage, "lockcheck "+strings.Join(known, " ")) {
				t.Errorf("%s: there is no command `lockcheck%s`", page, match[1])
			}
			own, _, _ := strings.Cut(match[2], " -- ")
			for _, name := range flag.FindAllString(own, -1) {
				if !strings.Contains(usage, name+" ") {
					t.Errorf("%s: `lockcheck%s` has no flag %s", page, match[1], name)
				}
			}
		}
	}
}

func TestManualNamesEveryCommandAndFlag(t *testing.T) {
	var manual string
	for _, page := range pages() {
		if strings.HasPrefix(page, "docs/") {
			manual += read(t, page)
		}
	}
	table := read(t, "docs/reference/commands.md")
	listed := regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) +[A-Z]|^ +(?:-\w, )?(--[\w-]+)`)
	for queue := [][]string{nil}; len(queue) > 0; queue = queue[1:] {
		words := queue[0]
		help, _ := lockcheck(t, top, append(words, "--help")...)
		for _, match := range listed.FindAllStringSubmatch(help, -1) {
			command, flag := match[1], match[2]
			if flag != "" && !regexp.MustCompile(flag+`[^\w-]`).MatchString(manual) {
				t.Errorf("the manual lacks %s of %q", flag, words)
			}
			if command != "" && !regexp.MustCompile("[` ]"+command+"[` ]").MatchString(table) {
				t.Errorf("the table of commands lacks %s of %q", command, words)
			}
			if command != "" && command != "completion" { // whose help is the library's
				queue = append(queue, slices.Concat(words, []string{command}))
			}
		}
	}
}

func TestReadmeLinksEveryPage(t *testing.T) {
	readme := read(t, "README.md")
	for _, page := range pages("docs/reference/rules/*.md") {
		from, link := readme, page
		if format, ok := strings.CutPrefix(page, "docs/formats/"); ok && format != "README.md" {
			from, link = read(t, "docs/formats/README.md"), format
		}
		if page != "README.md" && !strings.Contains(from, "]("+link) {
			t.Errorf("no link leads to %s", page)
		}
	}
}

// An example that starts with the name of its file is saved there and linted.
func TestManualFilesPass(t *testing.T) {
	for _, e := range examples(t, "yaml") {
		first, _, _ := strings.Cut(e.text, "\n")
		name, named := strings.CutPrefix(first, "# .")
		if first == "settings:" {
			name, named = "lockcheck.yaml", true
		}
		if !named {
			continue
		}
		dir := t.TempDir()
		file := filepath.Join(dir, "."+name)
		text := strings.NewReplacer("COMMIT", strings.Repeat("c", 40), "golang:1.26", "golang:1.26@sha256:"+strings.Repeat("a", 64)).Replace(e.text)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
		args := []string{"--fail-on", "unknown"}
		if name == "lockcheck.yaml" {
			args = []string{"--exit-zero"} // the files that it speaks of are not here
		}
		if out, code := lockcheck(t, dir, args...); code != 0 {
			t.Errorf("%s: .%s gives\n%s", e.page, name, out)
		}
	}
}

func TestManualJSONIsValid(t *testing.T) {
	for _, e := range examples(t, "json") {
		if !json.Valid([]byte(e.text)) {
			t.Errorf("%s: this is not JSON:\n%s", e.page, e.text)
		}
	}
}

func TestManualProblemMatcherMatches(t *testing.T) {
	var pattern string
	_, rest, _ := strings.Cut(read(t, "docs/guide/setups.md"), `"regexp": `)
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&pattern); err != nil {
		t.Fatal(err)
	}
	out, _ := lockcheck(t, filepath.Join(top, "fixtures/demo"), "--root", ".", "--only", "image", "--format", "line")
	want := []string{"Dockerfile", "1", "6", "error", "python:3.12-slim is not pinned by digest", "IMG001"}
	if got := regexp.MustCompile(pattern).FindStringSubmatch(strings.TrimSpace(out)); got == nil || !slices.Equal(got[1:], want) {
		t.Errorf("the pattern takes %q from %q", got, out)
	}
}

// The integration tests build and run that program.
func TestManualProgramIsTheTestedOne(t *testing.T) {
	for _, e := range examples(t, "go") {
		if e.text != read(t, "integration/testdata/external/main.go") {
			t.Errorf("%s has a program that no test builds", e.page)
		}
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`[^\w\n -]`)
	for _, page := range pages("docs/reference/rules/*.md", "rules/*/*.md", "editors/*/README.md") {
		for _, match := range link.FindAllStringSubmatch(fence.ReplaceAllString(read(t, page), ""), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			data, err := os.ReadFile(filepath.Join(top, target))
			anchors := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower("\n"+string(data)), ""), " ", "-")
			if err != nil || match[2] != "" && !strings.Contains(anchors, "\n-"+match[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", page, match[0])
			}
		}
	}
}
