package inputs

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// spareInstalls takes the repair from each install that must not be edited where it stands, and has its help say why.
func spareInstalls(s *engine.Snapshot, installs, runs []*model.Install) {
	type use struct {
		job  *model.Job
		lock string
	}
	// A job that departs from a lock on purpose, as to test other versions, would fail at any later command that enforces it.
	departs, unrepaired := map[use]bool{}, map[*model.Command]bool{}
	for _, run := range runs {
		if run.Verdict != model.Fixed && run.Repair == (model.Repair{}) {
			unrepaired[run.Command] = true
			for _, lock := range run.Locks {
				departs[use{run.Command.Job, lock}] = true
			}
		}
	}
	suits := func(install *model.Install, other *model.Command) bool {
		return len(install.Locks) == 1 && !unrepaired[other] && !departs[use{other.Job, install.Locks[0]}] && sameCall(s, install.Command, other)
	}
	before := slices.Clone(installs)
	dropUnless(s, installs, runs, func(i *model.Install) (*model.Command, *model.Repair) { return i.Command, &i.Repair }, suits)
	generated := generatedIn(s)
	for i, install := range installs {
		if install != before[i] {
			install.Help += ", if that suits every job and directory that runs this line"
		}
		if install.Help == "" && install.Suggestion == nil {
			continue
		}
		if source := generated.of(install.Command.Span.File); source.help != "" {
			installs[i] = new(*install)
			installs[i].Repair, installs[i].Help = model.Repair{}, "this file is generated, so change its source: "+install.Help
		}
	}
}

// sameCall reports whether two runs of a line have the same arguments and place in the repository.
// The second must not be frozen by a variable, as uv and pixi then refuse --locked.
func sameCall(s *engine.Snapshot, a, b *model.Command) bool {
	here, presence := a.Locate(s, ".")
	there, otherPresence := b.Locate(s, ".")
	return presence == model.Present && otherPresence == presence && here == there &&
		slices.EqualFunc(a.Args, b.Args, func(a, b model.Word) bool { return a.Value == b.Value }) && !b.Flag(strings.ToUpper(b.Name)+"_FROZEN")
}

// dropDisputed takes the repair from each of kept unless every run of its line makes the same one:
// an edit that suits one directory or one value of a variable may break another. Runs are shared, so it changes copies.
func dropDisputed[T any](s *engine.Snapshot, kept, runs []*T, parts func(*T) (*model.Command, *model.Repair)) {
	dropUnless(s, kept, runs, parts, func(*T, *model.Command) bool { return false })
}

// dropUnless is [dropDisputed], but for the commands that a repair suits although they do not need it.
func dropUnless[T any](s *engine.Snapshot, kept, runs []*T, parts func(*T) (*model.Command, *model.Repair), suits func(*T, *model.Command) bool) {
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
	for _, run := range kept {
		if c, repair := parts(run); *repair != (model.Repair{}) {
			commands[line(c)] = nil
		}
	}
	for _, job := range Commands.Get(s) {
		for _, c := range job.Commands {
			if others, repaired := commands[line(c)]; repaired && !echoed[c] {
				commands[line(c)] = append(others, c)
			}
		}
	}
	for i, run := range kept {
		c, repair := parts(run)
		same := func(other model.Repair) bool { return sameRepair(other, *repair) }
		disagrees := func(other *model.Command) bool {
			return !slices.ContainsFunc(suggested[other], same) && !suits(run, other)
		}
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
