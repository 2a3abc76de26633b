package gomod_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestLinesThatGoRefuses(t *testing.T) {
	const app = "module a.example/app\ngo 1.22\nrequire a.example/elm v1.1.0\n"
	const replaced, kit = app + "require a.example/kit v0.0.0\nreplace a.example/kit => ", "module a.example/kit\n"
	sum := " h1:" + strings.Repeat("A", 43) + "=\n"
	for name, c := range map[string]struct {
		files ruletest.Files
		want  string
	}{
		"excluded":           {ruletest.Files{"go.mod": app + "exclude a.example/elm v1.1.0\n"}, "go.mod manifest-in-sync error"},
		"another excluded":   {ruletest.Files{"go.mod": app + "exclude a.example/elm v1.0.0\n"}, ""},
		"directory missing":  {ruletest.Files{"go.mod": replaced + "./kit\n"}, "go.mod manifest-in-sync warning"},
		"directory outside":  {ruletest.Files{"go.mod": replaced + "../kit\n"}, ""},
		"idle replacement":   {ruletest.Files{"go.mod": app + "replace a.example/kit => ./kit\n"}, ""},
		"directory newer":    {ruletest.Files{"go.mod": replaced + "./kit\n", "kit/go.mod": kit + "go 1.23\n"}, "go.mod manifest-in-sync error"},
		"directory older":    {ruletest.Files{"go.mod": replaced + "./kit\n", "kit/go.mod": kit + "go 1.21\n"}, ""},
		"workspace":          {ruletest.Files{"go.work": "go 1.22\nuse .\n"}, ""},
		"workspace older":    {ruletest.Files{"go.work": "go 1.21\nuse .\n"}, "go.work manifest-in-sync error"},
		"used, and not here": {ruletest.Files{"go.work": "go 1.22\nuse .\nuse ./kit\n"}, "go.work manifest-in-sync warning"},
		"directory asks for more": {
			ruletest.Files{"go.mod": replaced + "./kit\n", "kit/go.mod": kit + "require a.example/elm v1.2.0\nreplace a.example/elm => ../../elm\n"},
			"go.mod manifest-in-sync error",
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := ruletest.Files{"go.mod": app, "go.sum": "a.example/elm v1.1.0" + sum + "a.example/elm v1.1.0/go.mod" + sum}
			maps.Copy(files, c.files)
			locktest.Expect(t, files, strings.FieldsFunc(c.want, func(r rune) bool { return r == ',' })...)
		})
	}
}
