package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/remote/remotetest"
	"github.com/lockcheck/lockcheck/rules"
)

func registry(t *testing.T) *engine.Registry {
	t.Helper()
	r, err := engine.NewRegistry(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFixtures(t *testing.T) {
	all := registry(t)
	for _, rule := range all.Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			suite := ruletest.Suite{Rule: rule, Dir: filepath.Join("..", "fixtures", rule.Name), Details: true, Remote: remotetest.Load}
			switch rule.Name {
			case "unused-ignore":
				suite.With = []*engine.Rule{all.Rule("hash-present"), all.Rule("tag-plus-digest")}
			case "stray-config", "trusted-registry", "trusted-action": // they may read no file themselves
				suite.With = []*engine.Rule{all.Rule("tag-plus-digest")}
			}
			suite.Run(t)
		})
	}
}

func TestEveryFixtureHasARule(t *testing.T) {
	dirs, err := os.ReadDir(filepath.Join("..", "fixtures"))
	if err != nil {
		t.Fatal(err)
	}
	all := registry(t)
	for _, dir := range dirs {
		if dir.IsDir() && dir.Name() != "demo" && all.Rule(dir.Name()) == nil {
			t.Errorf("no rule is named %s, so its fixtures never run", dir.Name())
		}
	}
}

func TestPagesHaveTheirHeadings(t *testing.T) {
	want := []string{"## What it reports", "## Why it matters", "## Example", "## How to fix"}
	for _, rule := range rules.All() {
		if got := regexp.MustCompile(`(?m)^## .*`).FindAllString(rule.Doc, -1); !slices.Equal(got, want) {
			t.Errorf("the page of %s has the headings %q, want %q", rule.Name, got, want)
		}
	}
}

// The files in testdata/published are written by hand and only ever grow.
func TestPublishedCodesStay(t *testing.T) {
	all := registry(t)
	files, _ := filepath.Glob("testdata/published/*.txt")
	published := map[string]bool{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		category := strings.TrimSuffix(filepath.Base(file), ".txt")
		for line := range strings.Lines(string(data)) {
			code, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			published[code] = true
			if rule := all.Rule(code); rule == nil || rule.Name != name || rule.Category != category {
				t.Errorf("%s %s was published in the category %s, and must stay so", code, name, category)
			}
		}
	}
	for _, rule := range all.Rules() {
		if !published[rule.Code] {
			t.Errorf("add %q to testdata/published/%s.txt", rule.Code+" "+rule.Name, rule.Category)
		}
	}
}

func TestPagesHaveNoRelativeLink(t *testing.T) {
	link := regexp.MustCompile(`(?m)\]\(([^)]*)\)|^\[[^\]]+\]: *(\S+)`)
	for _, rule := range rules.All() {
		for _, match := range link.FindAllStringSubmatch(rule.Page(), -1) {
			if !strings.HasPrefix(match[1]+match[2], "https://") {
				t.Errorf("the page of %s has %s, which a terminal cannot follow", rule.Name, match[0])
			}
		}
	}
}

// pageWithLinks returns a rule's page for docs/reference/rules, where a reader can follow its links.
func pageWithLinks(rule *engine.Rule) string {
	frame := *rule
	frame.Doc = "\x00"
	doc := strings.ReplaceAll(strings.TrimSpace(rule.Doc), "](../../docs/", "](../../")
	return strings.Replace(frame.Page(), frame.Doc, doc, 1)
}

func TestReferenceIsCurrent(t *testing.T) {
	all := registry(t)
	for _, category := range all.Categories() {
		members, err := all.Resolve([]string{category})
		if err != nil {
			t.Fatal(err)
		}
		var table, pages strings.Builder
		for _, rule := range members {
			anchor := strings.ToLower(rule.Code + "-" + rule.Name)
			fmt.Fprintf(&table, "| [%s](#%s) | %s | %s | %s |\n", rule.Code, anchor, rule.Name, rule.Level(), rule.Summary)
			pages.WriteString("\n#" + strings.ReplaceAll(pageWithLinks(rule), "\n## ", "\n### "))
		}
		ruletest.Golden(t, filepath.Join("..", "docs", "reference", "rules", category+".md"), fmt.Sprintf(
			"<!-- Generated from rules/%[1]s/*.md by `make docs`. -->\n\n# Rules: %[1]s\n\n"+
				"[Terms](../terms.md) defines the words that these pages use.\n\n| Code | Name | Level | Checks that |\n|---|---|---|---|\n%s%s",
			category, &table, &pages))
	}
}
