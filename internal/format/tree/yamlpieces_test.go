package tree

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

// outline gives every value and place that a way of reading finds in a text, or its error.
func outline(text string, read func(*yamlReader) ([]*Node, error)) string {
	parser := &engine.Parser[[]*Node]{Parse: func(r *engine.Reading) ([]*Node, error) { return read(newYAMLReader(r, Dialect{})) }}
	documents, err := parser.Peek(engine.NewFile("a.yaml", []byte(text)))
	var out strings.Builder
	fmt.Fprintln(&out, len(documents), err)
	for _, document := range documents {
		for n := range document.All() {
			if n.kind == Null && n.start == n.end { // what is left out has no place to speak of
				n.start, n.end = 0, 0
			}
			fmt.Fprintln(&out, n.kind, len(n.children), n.key, n.keyStart, n.keyEnd, n.value, n.start, n.end)
		}
	}
	return out.String()
}

func samePiecesAndWhole(t *testing.T, text string, size int) {
	whole := outline(text, func(y *yamlReader) ([]*Node, error) { return y.documents(0, len(y.Text)) })
	if joined := outline(text, func(y *yamlReader) ([]*Node, error) { return y.inPieces(size) }); joined != whole {
		t.Fatalf("%q in pieces of %d:\n%s\nas a whole:\n%s", text, size, joined, whole)
	}
}

func TestPiecesJoinToTheWhole(t *testing.T) {
	usual := []string{"kN:\n  aN: 1\n  bN:\n    c: [d]\n  'cN': {d: e}", "kN:\n- aN: é\n  b: 2\n- c", "kN:\n  aN:\n  - b\n  bN: |+\n    c\n", "\"k@N\":\n  a: 1\n  b: 2", "kN: v", "# note", ""}
	odd := []string{
		"kN:", "  aN: 1", "  - b", "- c", "    deep: N", "kN: \"open", "close\"", "  end\"", "kN: [", "]", "  {a: 1}", "{a: 1}", "kN: |", "  text",
		"kN: &x", "  aN: *x", "kN: *x", "  aN: &x 1", "---", "--- a", "...", "? kN", ": v", "  ? aN", "  : v", "k: twice", "\tkN: 1", "plain", "  <<: {zN: 1}", "kN: a\rlN:",
		"kN: a\r...", "kN: a\u2028...",
	}
	random, joined := rand.New(rand.NewPCG(1, 1)), 0
	for range 5000 {
		var lines []string
		for i := range 1 + random.IntN(8) {
			choices := usual
			if random.IntN(4) == 0 {
				choices = odd
			}
			lines = append(lines, strings.ReplaceAll(choices[random.IntN(len(choices))], "N", fmt.Sprint(i)))
		}
		text, size := strings.Join(lines, "\n")+"\n", 1+random.IntN(20)
		if random.IntN(4) == 0 {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		samePiecesAndWhole(t, text, size)
		outline(text, func(y *yamlReader) ([]*Node, error) {
			if pieces := cut(text, size); len(pieces) > 2 {
				if _, err := y.join(pieces); err == nil {
					joined++
				}
			}
			return nil, nil
		})
	}
	if joined < 1000 {
		t.Errorf("only %d texts were joined from pieces", joined)
	}
}

// A miscut text is still read rightly, so only this shows that the usual locks are not parsed twice.
func TestLocksAreCutCleanly(t *testing.T) {
	for _, text := range []string{
		"# note\n\n__metadata:\n  version: 8\n\n\"a@npm:1\":\n  version: 1\n  resolution: \"a@npm:1\"\n\n\"b@npm:1\":\n  version: 1\n",
		"---\nv: 9\n\npackages:\n\n  '@a/b@1':\n    resolution: {integrity: c}\n\n  d@1: {}\n---\nv: 9\nsnapshots:\n  d@1: {}\n",
		"version: 6\npackages:\n- conda: a\n  depends:\n  - b\n- conda: b\n",
	} {
		pieces := cut(text, 1)
		if got := outline(text, func(y *yamlReader) ([]*Node, error) { return y.join(pieces) }); len(pieces) < 3 || strings.Contains(got, errMiscut.Error()) {
			t.Errorf("%q in %d pieces: %s", text, len(pieces), got)
		}
	}
}

func FuzzYAMLPieces(f *testing.F) {
	f.Add("a:\n  b: 1\n  c: \"d\n  e\"\nf:\n- g\n- h\n---\ni: j\n")
	f.Fuzz(func(t *testing.T, text string) { samePiecesAndWhole(t, text, 2) })
}
