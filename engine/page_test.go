package engine_test

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

func TestPageNamesWhatARelativeLinkLeadsTo(t *testing.T) {
	for doc, want := range map[string]string{
		"See [Repairs](../../docs/repairs.md).":          "See Repairs (`docs/repairs.md`).",
		"See [`pin`\nand more](repairs.md#the-report).":  "See `pin`\nand more (`repairs.md`).",
		"See [above](#example), and [x](./x.md).":        "See above, and x (`x.md`).",
		"See [the site](https://docs.example/a.md#top).": "See [the site](https://docs.example/a.md#top).",
		"`handlers[0](event)` is code.":                  "`handlers[0](event)` is code.",
	} {
		rule := engine.Rule{Doc: doc}
		if got := rule.Page(); !strings.HasSuffix(got, "\n\n"+want+"\n") {
			t.Errorf("%q gives the page %q, want it to end in %q", doc, got, want)
		}
	}
}
