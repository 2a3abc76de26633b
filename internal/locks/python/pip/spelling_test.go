package pip

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

// However a lock is spelled, it gives the same packages, each at its own text.
func TestSpellingsReadAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 300 {
		var text, want strings.Builder
		for i := range 1 + random.IntN(5) {
			name := fmt.Sprint(pick("my-pkg", "My_Pkg", "MY.-PKG"), i)
			fmt.Fprint(&text, pick("", "\n", "# a comment \\\n", "  "), name, pick("", "[x, y]"), fmt.Sprintf(pick("==%s", " == %s", " (==%s)"), "1.0"))
			fmt.Fprintf(&want, "my-pkg%d %s 1.0", i, name)
			for range 1 + random.IntN(3) {
				hash := fmt.Sprintf("sha256:%064x", random.Uint64())
				fmt.Fprint(&text, pick(" ", " \\\n    "), fmt.Sprintf(pick("--hash=%s", "--hash %s", "--ha=%s", "--hash='%s'"), hash))
				fmt.Fprint(&want, " ", hash)
			}
			fmt.Fprint(&text, pick("", " ", "\u00a0# note"), "\n")
		}
		saved := pick("", "\ufeff") + strings.ReplaceAll(strings.TrimSuffix(text.String(), pick("", "\n")), "\n", pick("\n", "\r\n", "\r"))
		f, err := Parser.Peek(engine.NewFile("requirements.txt", []byte(saved)))
		if err != nil || len(f.Misreadings) > 0 {
			t.Fatalf("%v\n%q", err, saved)
		}
		var got strings.Builder
		for _, pkg := range f.Lock().Packages {
			fmt.Fprint(&got, pkg.Name.Value, " ", pkg.Name.Span.Text(), " ", pkg.Version.Span.Text())
			for hash := range pkg.Hashes() {
				fmt.Fprint(&got, " ", hash, hash.Fault)
			}
		}
		if got.String() != want.String() {
			t.Fatalf("got  %s\nwant %s\n%q", &got, &want, saved)
		}
	}
}
