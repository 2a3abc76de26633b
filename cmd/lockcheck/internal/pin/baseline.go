package pin

import (
	"context"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
)

// PruneBaseline adds the edit that takes what the plan pins out of the baseline, which would
// otherwise go on accepting it if the pin were undone.
func (plan *Plan) PruneBaseline(ctx context.Context, w *workspace.Workspace) error {
	file := w.Snapshot.File(baseline.Name)
	if file == nil || len(plan.Rewrites) == 0 {
		return nil
	}
	old, err := baseline.Load(ctx, w, plan.before)
	if err != nil {
		return err
	}
	// An entry that matched nothing before may be for a stricter preset, and is not pin's to drop.
	live, idle := old.Split(plan.before)
	kept := live.Prune(plan.after)
	if slices.EqualFunc(live, kept, func(a, b baseline.Entry) bool { return slices.Equal(a.Facts, b.Facts) }) {
		return nil
	}
	data, err := append(idle, kept...).Encode()
	plan.Rewrites = append(plan.Rewrites, engine.Rewrite{Path: baseline.Name, Old: file, Data: data})
	plan.Pruned = true
	return err
}
