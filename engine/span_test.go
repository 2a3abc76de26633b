package engine_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

func TestPositionsCountLinesAndCodePoints(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, pieces := range [][]string{{"a", "é", "𝄞", "\n", "\r\n", "\rx"}, {"a", "é", "𝄞"}} {
		var text strings.Builder
		want := map[int]engine.Position{}
		at := engine.Position{Line: 1, Column: 1}
		for range 3000 {
			piece := pieces[random.IntN(len(pieces))]
			text.WriteString(piece)
			at.Column++
			if strings.ContainsAny(piece, "\r\n") {
				at = engine.Position{Line: at.Line + 1, Column: 1 + strings.Count(piece, "x")}
			}
			want[text.Len()] = at
		}
		file := engine.NewFile("a", []byte("\ufeff"+text.String()))
		for offset, at := range want {
			if got := file.Position(offset); got != at {
				t.Fatalf("offset %d is at %v, want %v", offset, got, at)
			}
			if line := file.Line(at.Line); offset < line.Start || offset > line.End {
				t.Fatalf("offset %d is outside its line, %d to %d", offset, line.Start, line.End)
			}
		}
	}
}
