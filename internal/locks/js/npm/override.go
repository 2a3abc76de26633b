package npm

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// readOverrides returns those that npm reads. Before it had any, people rewrote locks of version 1
// to follow `resolutions`.
func readOverrides(root *js.Manifest, version int) js.Overrides {
	if resolutions := root.Setting("resolutions"); version < 2 && resolutions != nil {
		return js.ReadOverrides(resolutions, root)
	}
	return js.ReadOverrides(root.Setting("overrides"), root)
}

// replaced reports whether an override may give one of a project's own dependencies another spec.
func (g *graph) replaced(project *js.Manifest, d js.Dependency) bool {
	return slices.ContainsFunc(g.overrides.For(project, d), func(o js.Override) bool { return o.Spec.Value != d.Spec.Value })
}

// followed reports whether the entry that a dependency leads to is what some override makes of it.
func (g *graph) followed(need js.Dependency, target *node) bool {
	return slices.ContainsFunc(g.overrides[need.Name.Value], func(o js.Override) bool {
		return target.pkg.Source.Kind == model.FromPath || js.ParseSpec(o.Spec.Value).Accepts(need.Name.Value, target.pkg)
	})
}

// broken returns an override that surely applies to a dependency of n, if its target follows none.
// One that is nested more deeply, or names a dependent further up, may apply or not.
func (g *graph) broken(n *node, need js.Dependency, target *node) *js.Override {
	overrides := g.overrides[need.Name.Value]
	i := slices.IndexFunc(overrides, func(o js.Override) bool {
		direct := len(o.Parents) == 1 && o.Parents[0].Name == n.folder.Value && js.Satisfies(n.version.Value, o.Parents[0].Range)
		return (direct || len(o.Parents) == 0) && js.Satisfies(target.version.Value, o.Range)
	})
	if i < 0 || g.followed(need, target) {
		return nil
	}
	return &overrides[i]
}

// compareOverrides notes each override that the lock does not follow.
func (g *graph) compareOverrides(lock *model.Lock) {
	if len(g.overrides) == 0 || g.version < 2 {
		return
	}
	type wish struct{ name, spec string }
	reported := map[wish]bool{}
	for _, r := range lock.Manifests[0].Requirements { // an override often repeats the root's own dependency
		reported[wish{r.Name.Value, r.Wanted.Value}] = r.Fit == model.Unsatisfied
	}
	check := func(n *node, soft bool) {
		for i, need := range n.needs {
			target := n.targets[i]
			if target == nil || target.sealed || g.edgeKind(n, need) == model.MayDangle {
				continue
			}
			if o := g.broken(n, need, target); o != nil && !reported[wish{o.Name, o.Spec.Value}] {
				r := o.Unmet(target.pkg)
				reported[wish{o.Name, o.Spec.Value}], r.Soft = true, soft
				if soft { // neither an install nor an update finds anything wrong
					r.Help = "delete " + lock.File.Path + " and " + lock.RelockHelp() + ", with npm 12 or later"
				}
				js.Note(lock, r)
			}
		}
	}
	for _, n := range g.belowRoot() {
		check(n, false)
	}
	// Releases before npm 12 often lose the overrides on their way through a member, and install such a lock.
	for i := range g.nodes {
		check(&g.nodes[i], g.major < 12)
	}
}

// belowRoot returns the project's entry and those that it reaches through no other folder of the repository.
func (g *graph) belowRoot() []*node {
	root := g.byPath[""]
	if root == nil {
		return nil
	}
	queue, seen := []*node{root}, map[*node]bool{}
	for i := 0; i < len(queue); i++ {
		for _, target := range queue[i].targets {
			if target != nil && !target.local() && !seen[target] {
				seen[target], queue = true, append(queue, target)
			}
		}
	}
	return queue
}
