package jobs

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A distance says how far a run of a command is from a real build. A nearer run tells more.
type distance int

const (
	inBuild distance = iota
	inAction
	inCalledScript
	inScriptByItself
)

func distanceOf(c *model.Command) distance {
	switch {
	case c.Job.Kind == model.CompositeAction:
		return inAction
	case c.Job.Kind != model.Standalone:
		return inBuild
	case c.Span.File != c.Job.Name.Span.File:
		return inCalledScript
	}
	return inScriptByItself
}

// JudgedElsewhere returns those of the commands that matter whose text is also reached in a way
// that tells more: a script's by a CI job, or an action's by a workflow that uses it.
func JudgedElsewhere(jobs []*model.Job, matters func(name string) bool) map[*model.Command]bool {
	type site struct {
		file   *engine.File
		offset int
	}
	var commands []*model.Command
	nearest := map[site]distance{}
	for _, job := range jobs {
		for _, c := range job.Commands {
			if !matters(c.Name) {
				continue
			}
			at := site{c.Span.File, c.Span.Start}
			if known, ok := nearest[at]; !ok || distanceOf(c) < known {
				nearest[at] = distanceOf(c)
			}
			commands = append(commands, c)
		}
	}
	elsewhere := map[*model.Command]bool{}
	for _, c := range commands {
		if nearest[site{c.Span.File, c.Span.Start}] < distanceOf(c) {
			elsewhere[c] = true
		}
	}
	return elsewhere
}
