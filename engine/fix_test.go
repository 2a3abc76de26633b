package engine_test

import (
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

func TestApplyLeavesOutAFixThatOverlaps(t *testing.T) {
	file := engine.NewFile("a.txt", []byte("0123456789"))
	edit := func(start, end int, text string) engine.Edit {
		return engine.Edit{Span: file.Span(start, end), NewText: text}
	}
	first := &engine.Fix{Edits: []engine.Edit{edit(4, 6, "x")}}
	for name, c := range map[string]struct {
		second []engine.Edit
		want   string
	}{
		"reaches into a later edit":  {[]engine.Edit{edit(2, 5, "y")}, "0123x6789"},
		"starts in an earlier edit":  {[]engine.Edit{edit(5, 8, "y")}, "0123x6789"},
		"starts at the same place":   {[]engine.Edit{edit(4, 4, "y")}, "0123x6789"},
		"overlaps with one of two":   {[]engine.Edit{edit(0, 1, "y"), edit(5, 7, "z")}, "0123x6789"},
		"touches it from both sides": {[]engine.Edit{edit(2, 4, "y"), edit(6, 8, "z")}, "01yxz89"},
	} {
		rewrites, err := engine.Apply(first, &engine.Fix{Edits: c.second})
		if err != nil || len(rewrites) != 1 || string(rewrites[0].Data) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, rewrites[0].Data, err, c.want)
		}
	}
}
