package engine_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

func TestWorkIsReusedOnlyWhereItsAnswersHold(t *testing.T) {
	dir, err := engine.OpenDir(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer dir.Close()
	first := engine.Unlisted(dir).With(engine.Overlay{"owner": nil, "read": []byte("1")})
	count := &engine.Loader[int]{Load: func(s *engine.Snapshot) int { return len(s.Paths()) }}
	for _, c := range []struct {
		ask     func(*engine.Snapshot) string
		changed string
		always  bool // what it asks is too wide to ask again
	}{
		{func(s *engine.Snapshot) string { return s.File("read").Text() }, "read", false},
		{func(s *engine.Snapshot) string { return fmt.Sprint(s.File("new") != nil) }, "new", false},
		{func(s *engine.Snapshot) string { return fmt.Sprint(s.Listed("new")) }, "new", false},
		{func(s *engine.Snapshot) string { return fmt.Sprint(s.IsDir("d")) }, "d/new", false},
		{func(s *engine.Snapshot) string { return fmt.Sprint(s.Holds("d")) }, "d/new", false},
		{func(s *engine.Snapshot) string { return fmt.Sprint(s.Glob("d", "*")) }, "d/new", false},
		{func(s *engine.Snapshot) string { return fmt.Sprint(s.Below(".")) }, "new", true},
		{func(s *engine.Snapshot) string { return fmt.Sprint(len(s.Find(func(string) bool { return true }))) }, "new", true},
		{func(s *engine.Snapshot) string { return fmt.Sprint(count.Get(s)) }, "new", true},
	} {
		var memo engine.Memo[string, string]
		runs := 0
		get := func(s *engine.Snapshot) string {
			return memo.Reuse(s, s.File("owner"), "", func(s *engine.Snapshot) string {
				runs++
				s.NoteUnread(s.File("owner"), "sample")
				return c.ask(s)
			})
		}
		was, unrelated := get(first), first.With(engine.Overlay{"other": nil})
		if get(unrelated); (runs == 2) != c.always || !slices.Equal(unrelated.Recognised(), []string{"owner"}) {
			t.Errorf("%s: after an unrelated change it has run %d times and noted %v", was, runs, unrelated.Recognised())
		}
		next := first.With(engine.Overlay{c.changed: []byte("2")})
		if now := get(next); now == was || now != c.ask(next) {
			t.Errorf("%s: after a change of %s it is %s", was, c.changed, now)
		}
	}
}
