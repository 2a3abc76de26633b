//go:build integration

package integration_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The releases that the installers are held to, under the names that .ci/run gives them.
const (
	nodeRelease   = "node-26.10.0"
	npmRelease12  = "npm-12.2.3"
	pnpmRelease10 = "pnpm-10.34.11"
	pnpmRelease12 = "pnpm-12.31.0"
	yarnRelease1  = "yarn-1.22.22"
	yarnRelease4  = "yarn-4.19.0"
	bunRelease    = "bun-1.5.0"
	pipRelease    = "pip-26.2.1"
	uvRelease     = "uv-0.12.21"
	poetryRelease = "poetry-2.5.1"
	pdmRelease    = "pdm-2.26.6"
	cargoRelease  = "cargo-1.96.0"
)

// A helpPage is a command whose help lists its options.
type helpPage struct {
	release, help string
	// probe has %s for an option, and after it a word that changes the findings if it is taken for the option's value.
	probe string
	// vague are the options for which the help does not show whether a separate word is their value.
	vague string
}

var helpPages = []helpPage{
	{npmRelease12, "npm install -h", "npm install %s alder birch", ""},
	{npmRelease12, "npm ci -h", "npm install %s alder birch", ""},
	{npmRelease12, "npm exec -h", "npx %s alder birch", ""},
	{pnpmRelease10, "pnpm install --help", "pnpm install %s alder birch", "-s --silent --global-dir"},
	{pnpmRelease12, "pnpm install --help", "pnpm install %s alder birch", ""},
	{pnpmRelease12, "pnpm add --help", "pnpm add %s alder birch", ""},
	{pnpmRelease12, "pnpm dlx --help", "pnpm dlx %s alder birch", ""},
	{yarnRelease1, "yarn add --help", "yarn add %s alder birch", ""},
	{yarnRelease4, "yarn install --help", "yarn add %s alder birch", ""},
	{yarnRelease4, "yarn add --help", "yarn add %s alder birch", ""},
	{yarnRelease4, "yarn dlx --help", "yarn dlx %s alder birch", ""},
	{bunRelease, "bun install --help", "bun install %s alder birch", "--catalog -c --config"},
	{pipRelease, "pip install --help", "pip install %s alder birch", ""},
	{uvRelease, "uv pip install --help", "uv pip install %s alder birch", ""},
	{uvRelease, "uv pip sync --help", "uv pip install %s alder birch", ""},
	{uvRelease, "uv sync --help", "uvx %s alder birch", "--script"},
	{uvRelease, "uv run --help", "uvx %s alder birch", ""},
	{uvRelease, "uv tool run --help", "uvx %s alder birch", ""},
	{uvRelease, "uv tool install --help", "uv tool install %s alder birch", ""},
	{poetryRelease, "poetry install --help", "poetry self add %s alder birch", "--no-root"},
	{pdmRelease, "pdm install --help", "pdm %s install", "--without"},
	{cargoRelease, "cargo install --help", "cargo install %s alder birch", ""},
	{"go", "go help build", "go run %s example.org/alder@latest example.org/birch@latest", ""},
	{"micromamba", "micromamba install --help", "micromamba install %s alder birch", ""},
}

var (
	// optionLine is the start of a line that lists the spellings of an option, up to the gap before its description.
	optionLine = regexp.MustCompile(`(?m)^(?: {2,8}|\t)((?:-\w, +)?--?\w\S*(?: \S+)*)`)
	// npmOption is an option in the brackets of npm's usage, where it is shown with its value.
	npmOption  = regexp.MustCompile(`\[(-[^\] ]+(?: <|))`)
	optionName = regexp.MustCompile(`^--?\w[\w-]*`)
	colour     = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

// options reads from a help which options there are, and whether each takes a value.
func (p helpPage) options(help string) map[string]bool {
	pattern := optionLine
	if strings.HasPrefix(p.help, "npm ") {
		pattern = npmOption
	}
	valued := map[string]bool{}
	for _, match := range pattern.FindAllStringSubmatch(colour.ReplaceAllString(help, ""), -1) {
		var names []string
		value := ""
		for _, word := range strings.FieldsFunc(match[1], func(r rune) bool { return strings.ContainsRune(" ,|", r) }) {
			if name := optionName.FindString(word); name != "" {
				names, value = append(names, name), strings.TrimLeft(word[len(name):], ".")
			} else if value == "" {
				value = word
			}
		}
		// A value in brackets may be left out, and a word such as "Show" starts a description.
		if optional := strings.HasPrefix(value, "["); !optional && !description.MatchString(value) {
			for _, name := range names {
				valued[name] = valued[name] || value != ""
			}
		}
	}
	delete(valued, "--help")
	return valued
}

var description = regexp.MustCompile(`^[A-Z][a-z]`)

// An option that is wrongly thought to take a value hides a package, and the opposite mistake invents one.
func TestOptionsAgreeWithHelp(t *testing.T) {
	t.Parallel()
	for _, p := range helpPages {
		t.Run(p.release+" "+p.help, func(t *testing.T) {
			t.Parallel()
			m := packageManager{program: strings.Fields(p.help)[0], release: p.release}
			s := m.project(t, world{files: file("pyproject.toml", "[project]\ndependencies = [\"alder\"]")})
			help, _ := m.shell(s, "COLUMNS=200 "+p.help) // some exit with an error after their help
			options := p.options(help)
			if len(options) < 2 {
				t.Fatalf("no options are listed in:\n%s", help)
			}
			// Each option is written twice: as people do, and with an equals sign, which needs no table.
			paths := map[string]string{}
			write := func(option string) {
				paths[option] = fmt.Sprintf(".github/workflows/%d.yml", len(paths))
				command := strings.Replace(fmt.Sprintf(p.probe, option), "= ", "=", 1)
				s.write(paths[option], fmt.Sprintf("on: push\njobs:\n  build:\n    runs-on: linux\n    steps:\n      - run: %q\n", command))
			}
			for _, option := range []string{"--probe=", "--probe=true"} {
				write(option)
			}
			for name := range options {
				write(name)
				write(name + "=")
				write(name + "=true")
			}
			found := map[string]string{}
			for _, f := range s.installFindings() {
				found[f.Path] += f.Subject + ";"
			}
			if found[paths["--probe="]] == found[paths["--probe=true"]] {
				t.Fatalf("%q cannot tell a value from an operand", p.probe)
			}
			for name, valued := range options {
				plain := name + "=true"
				if valued {
					plain = name + "="
				}
				if found[paths[name]] != found[paths[plain]] && !slices.Contains(strings.Fields(p.vague), name) {
					t.Errorf("%s takes a value: %t", name, valued)
				}
			}
		})
	}
}
