package pin

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/corepack"
)

// hashRule is also the rule with which the hash of a packageManager is chosen or left out. It does not report
// the want of one, since Corepack checks the registry's signature in its place.
const hashRule = "hash-present"

// hashManagers adds the hash to each packageManager. One that gets none is no finding, so it does not fail the command.
func (p *planner) hashManagers() error {
	if !slices.Contains(p.chosen, p.job.Registry.Rule(hashRule)) {
		return nil
	}
	var fixes []*engine.Fix
	for _, m := range inputs.Manifests.Get(p.snapshot) {
		lookup := corepack.Lookup(p.snapshot, m)
		if lookup == nil || !p.snapshot.Covers(m.File.Path) {
			continue
		}
		fix, err := lookup.Do(p.ctx, p.remote)
		if err != nil {
			p.plan.Left = append(p.plan.Left, Left{m.Tool.Version.Span, lookup.Question, err.Error(), Unknown})
			continue
		}
		edit := fix.Edits[0]
		p.plan.Changes = append(p.plan.Changes, Change{Span: edit.Span, Reference: lookup.Question, To: strings.TrimPrefix(edit.NewText, "+")})
		fixes = append(fixes, fix)
	}
	return p.apply(fixes)
}
