package inputs

import (
	"cmp"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/workflow"
	"github.com/lockcheck/lockcheck/internal/format"
)

// generatedFiles keeps repairs out of the files that a program writes, since its next run would undo them.
type generatedFiles struct {
	snapshot *engine.Snapshot
	known    map[*engine.File]generator
}

func generatedIn(s *engine.Snapshot) generatedFiles {
	return generatedFiles{s, map[*engine.File]generator{}}
}

// A generator is what findings say about a generated file. It is zero for any other.
type generator struct{ help, cause string }

func (g generatedFiles) of(f *engine.File) generator {
	found, seen := g.known[f]
	if !seen && (format.Generated(f) || format.Rendered(f) && format.Origin(g.snapshot, f) != nil) {
		found = generator{"this file is generated: write the pin in its source, and generate it again", f.Path + " is generated without pins"}
		if origin := format.Origin(g.snapshot, f); origin != nil {
			found = generator{"this file is generated (see " + origin.Path + "): write the pin in its source, and generate it again", "what " + origin.Path + " generates lacks pins"}
		}
	}
	g.known[f] = found
	return found
}

func (g generatedFiles) spareReferences(references []*model.Reference) {
	for _, ref := range references {
		// A feature that its lock is to pin needs no edit of the file.
		if source := g.of(cmp.Or(ref.Slot.Pin.File, ref.Written.Span.File)); source.help != "" && (ref.Kind != model.Feature || ref.Obstacle == "") {
			ref.Slot, ref.Lookup, ref.Obstacle, ref.Cause = model.Slot{}, nil, source.help, source.cause
		}
	}
}

// adviseDeclared settles the help and repair of the downloads that a setting calls for, or that stand in a generated file.
// Runs are shared, so it changes copies.
func adviseDeclared(s *engine.Snapshot, downloads []*model.Download) {
	generated := generatedIn(s)
	for i, d := range downloads {
		if d.Verdict != model.Floating {
			continue
		}
		d = new(*d)
		if d.Command.Editor == nil {
			if help, lookup := workflow.AdviseCheckout(s, d.Command.Span); help != "" {
				d.Help, d.Repair = help, model.Repair{Lookup: lookup}
			}
		}
		if source := generated.of(d.Command.Span.File); source.help != "" {
			d.Help, d.Repair = source.help, model.Repair{}
		}
		downloads[i] = d
	}
}
