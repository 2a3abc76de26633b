package inputs

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// dropDisputed takes the suggestion from each of kept unless every run of its line makes the same one:
// an edit that suits one directory or one value of a variable may break another. Runs are shared, so it changes copies.
func dropDisputed[T any](s *engine.Snapshot, kept, runs []*T, parts func(*T) (*model.Command, **engine.Fix)) {
	suggested := map[*model.Command][]*engine.Fix{}
	for _, run := range runs {
		if c, fix := parts(run); *fix != nil {
			suggested[c] = append(suggested[c], *fix)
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
		c, fix := parts(run)
		same := func(other *engine.Fix) bool { return slices.Equal(other.Edits, (*fix).Edits) }
		disagrees := func(other *model.Command) bool { return !slices.ContainsFunc(suggested[other], same) }
		if *fix != nil && slices.ContainsFunc(commands[line(c)], disagrees) {
			kept[i] = new(*run)
			_, own := parts(kept[i])
			*own = nil
		}
	}
}
