package inventory

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
)

func verbsBetween(name, before, after string) string {
	var found []string
	for _, c := range Compare(ruletest.Files{name: before}.Snapshot(), ruletest.Files{name: after}.Snapshot()) {
		found = append(found, string(c.Verb))
	}
	return strings.Join(found, " ")
}

func TestCompare(t *testing.T) {
	uses := func(refs ...string) string {
		return "on: push\njobs:\n  a:\n    steps:\n      - uses: " + strings.Join(refs, "\n      - uses: ") + "\n"
	}
	one, two := "acme/setup@"+strings.Repeat("1", 40), "acme/setup@"+strings.Repeat("2", 40)
	const workflow = ".github/workflows/ci.yml"
	zip, otherZip := "alder.example/a v1.0.0 h1:"+strings.Repeat("A", 43)+"=\n", "alder.example/a v1.0.0 h1:"+strings.Repeat("E", 43)+"=\n"
	mod := "alder.example/a v1.0.0/go.mod h1:" + strings.Repeat("I", 43) + "=\n"
	for _, c := range []struct{ name, before, after, want string }{
		{workflow, uses("acme/setup@v1"), uses(one + " # v1"), "pinned"},
		{workflow, uses(one + " # v1.9.0"), uses(two + " # v1.10.0"), "upgraded"},
		{workflow, uses(one + " # v1.9.0"), uses(two + " # v1.9.0"), "hashes-changed"},
		{workflow, uses(one+" # v1", one+" # v1"), uses(one+" # v1", "acme/setup@v1"), "unpinned"},
		{workflow, uses(one + " # v1"), uses(one+" # v1", one+" # v1"), ""},
		{workflow, uses("acme/setup@main"), uses("acme/setup@next"), "changed"},
		{"go.sum", zip + mod, mod, ""},
		{"go.sum", zip + mod, otherZip + mod, "hashes-changed"},
	} {
		if got := verbsBetween(c.name, c.before, c.after); got != c.want {
			t.Errorf("got %q, want %q, from\n%s\nto\n%s", got, c.want, c.before, c.after)
		}
	}
}

func TestMarkdownKeepsNamesAsText(t *testing.T) {
	var out strings.Builder
	if err := Markdown(&out, []Change{{Verb: Added, Path: "a\n# b", Name: "`|[x](y)", After: &Pin{Version: "<b>", Grade: "hash"}}}); err != nil {
		t.Fatal(err)
	}
	if got := out.String(); !strings.Contains(got, "### `a\\n# b`\n") || !strings.Contains(got, "| added | `\\x60\\x7c[x](y)` |  | `<b>` |\n") {
		t.Errorf("got %s", got)
	}
}
