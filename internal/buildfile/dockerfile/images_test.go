package dockerfile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

// However a file is spelled, each image is found once, at its own text, and no stage is.
func TestImagesAreFoundWhereTheyAreWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	gap := func() string { return pick(" ", "  ", "\t", " \\\n  ", " \\\n# registry.example/decoy:1\n ") }
	for range 300 {
		var text strings.Builder
		var want []string
		source := func(stages int) string {
			if stages > 0 && random.IntN(2) == 0 {
				return fmt.Sprint(pick("stage", "STAGE"), random.IntN(stages))
			}
			want = append(want, fmt.Sprint("registry.example/image:", len(want)))
			return want[len(want)-1]
		}
		for stage := range 1 + random.IntN(4) {
			fmt.Fprint(&text, pick("FROM", "from"), gap(), pick("", "--platform=linux/amd64 "), source(stage), gap(), pick("AS", "as"), " stage", stage, "\n")
			fmt.Fprint(&text, pick("", "\n", "RUN cat <<END\nFROM registry.example/decoy:1\nEND\n"))
			fmt.Fprint(&text, "COPY", gap(), "--from=", source(stage), gap(), "/a /b\n")
			fmt.Fprint(&text, "RUN", gap(), "--mount=type=bind,from=", source(stage), ",target=/t true\n")
		}
		saved := pick("", "\ufeff") + strings.ReplaceAll(text.String(), "\n", pick("\n", "\r\n"))
		f, err := Parser.Peek(engine.NewFile("Dockerfile", []byte(saved)))
		if err != nil {
			t.Fatalf("%v\n%s", err, saved)
		}
		var got []string
		for _, ref := range f.ImagesOfAll(nil, nil) {
			got = append(got, ref.Written.Span.Text())
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q\n%s", got, want, saved)
		}
	}
}
