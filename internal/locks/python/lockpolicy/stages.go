package lockpolicy

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/layer"
)

// Built returns the packages of an output that are built from source.
func (f *Family) Built(o *Output) []string {
	var built []string
	if file := f.members[o].File; file != nil {
		for _, entry := range file.Entries {
			if name := entry.Name.Value; slices.Contains(f.BuildFromSource, name) && !slices.Contains(built, name) {
				built = append(built, name)
			}
		}
	}
	return built
}

// MayReplace reports whether one install may replace what an earlier one has pinned. It cannot
// where the policy ties their locks together, or where it repeats a stage and leaves its pins alone.
func (f *Family) MayReplace(earlier, later string) bool {
	first, second := f.Install[earlier], f.Install[later]
	for _, a := range first {
		for _, b := range second {
			if !f.tied(f.Lock(a), f.Lock(b)) && (!slices.Contains(second, a) || f.differ(f.Lock(a), f.Lock(b))) {
				return true
			}
		}
	}
	return false
}

// tied reports whether two locks must agree: some lock holds all of one, and holds or agrees with the other.
func (p *Policy) tied(a, b *Lock) bool {
	holds := func(o *Output, l *Lock) bool {
		return o.Lock == l || slices.ContainsFunc(o.Extends, func(lower *Output) bool { return lower.Lock == l })
	}
	follows := func(o *Output, l *Lock) bool {
		return holds(o, l) || slices.ContainsFunc(o.AgreesWith, func(lower *Output) bool { return holds(lower, l) })
	}
	return slices.ContainsFunc(p.Outputs, func(o *Output) bool { return holds(o, a) && follows(o, b) || holds(o, b) && follows(o, a) })
}

// differ reports whether two locks hold a package at two versions on some platform.
func (f *Family) differ(a, b *Lock) bool {
	return slices.ContainsFunc(slices.Concat(a.Outputs, b.Outputs), func(o *Output) bool {
		lower, upper := f.members[a.On(o.Platform)], f.members[b.On(o.Platform)]
		if lower == nil || upper == nil || lower.Linked == nil || upper.Linked == nil {
			return false
		}
		both := &model.Lock{Packages: upper.Linked.Packages, Layers: []model.Layer{{Lower: lower.Linked}}}
		return len(layer.Conflicts(both, false, true)) > 0
	})
}
