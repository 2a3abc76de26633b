package rules_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
)

// An editor's next snapshot reuses what was parsed and followed for the last one. It must find what a fresh run does.
func TestFixturesAfterAnEdit(t *testing.T) {
	all := registry(t)
	eachFixture(t, func(t *testing.T, files ruletest.Files) {
		findings := func(s *engine.Snapshot) string {
			result, err := engine.Run(t.Context(), engine.Job{Registry: all, Selection: engine.Selection{Preset: engine.Strict}, Snapshot: s})
			if err != nil || result.Err != nil {
				t.Fatal(err, result)
			}
			return ruletest.Format(result.Findings)
		}
		open := files.Snapshot().Under(engine.Options{Editing: true})
		findings(open)
		for name, text := range files {
			edited := maps.Clone(files)
			edited[name] = text[:strings.LastIndexByte(strings.TrimSpace(text), '\n')+1] // its last line goes
			if got, want := findings(open.With(engine.Overlay{name: []byte(edited[name])})), findings(edited.Snapshot()); got != want {
				t.Errorf("after an edit of %s:\n%swant:\n%s", name, got, want)
			}
		}
	})
}
