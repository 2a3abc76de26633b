package inputs

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// dropDisputed takes the repair from each of kept unless every run of its line makes the same one:
// an edit that suits one directory or one value of a variable may break another. Runs are shared, so it changes copies.
func dropDisputed[T any](s *engine.Snapshot, kept, runs []*T, parts func(*T) (*model.Command, *model.Repair)) {
	suggested := map[*model.Command][]model.Repair{}
	for _, run := range runs {
		if c, repair := parts(run); *repair != (model.Repair{}) {
			suggested[c] = append(suggested[c], *repair)
		}
	}
	if len(suggested) == 0 {
		return
	}
	// A line's commands are asked, and not its runs, since with other values it may fetch nothing.
	line := func(c *model.Command) engine.Span { return engine.Span{File: c.Span.File, Start: c.Span.Start} }
	commands, echoed := map[engine.Span][]*model.Command{}, judgedElsewhere.Get(s)
	for _, job := range Commands.Get(s) {
		for _, c := range job.Commands {
			if !echoed[c] {
				commands[line(c)] = append(commands[line(c)], c)
			}
		}
	}
	for i, run := range kept {
		c, repair := parts(run)
		same := func(other model.Repair) bool { return sameRepair(other, *repair) }
		disagrees := func(other *model.Command) bool { return !slices.ContainsFunc(suggested[other], same) }
		if *repair != (model.Repair{}) && slices.ContainsFunc(commands[line(c)], disagrees) {
			kept[i] = new(*run)
			_, own := parts(kept[i])
			*own = model.Repair{}
		}
	}
}

func sameRepair(a, b model.Repair) bool {
	if a.Suggestion != nil && b.Suggestion != nil {
		return slices.Equal(a.Suggestion.Edits, b.Suggestion.Edits)
	}
	return a.Lookup != nil && b.Lookup != nil && a.Lookup.Question == b.Lookup.Question
}
