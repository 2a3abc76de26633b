package inputs

import (
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/engine/ruletest"
)

func TestASuggestionMustSuitEveryRun(t *testing.T) {
	// A run suggests the name of its directory's parent, unless that is "none".
	for dirs, want := range map[string]bool{"/a/1 /a/2": true, "/a/1 /b/2": false, "/a/1 /none/2": false} {
		s := ruletest.Files{"a.sh": "for d in " + dirs + "; do cd $d; tool x; done\n"}.Snapshot()
		var runs []*model.Install
		for _, c := range Commands.Get(s)[0].Commands {
			if c.Name == "tool" && c.Dir != "/none/2" {
				e, _ := c.Edit(c.Args[0], c.Dir[1:2])
				runs = append(runs, &model.Install{Command: c, Repair: model.Repair{Suggestion: &engine.Fix{Edits: []engine.Edit{e}}}})
			}
		}
		kept := []*model.Install{runs[0]}
		dropDisputed(s, kept, runs, func(i *model.Install) (*model.Command, *model.Repair) { return i.Command, &i.Repair })
		if got := kept[0].Suggestion != nil; got != want || runs[0].Suggestion == nil {
			t.Errorf("%s: kept is %t, want %t; the run itself has %v", dirs, got, want, runs[0].Suggestion)
		}
	}
}
