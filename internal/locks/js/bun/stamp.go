package bun

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// scopedVersion is the first in which an override may name a dependent or a range.
const scopedVersion = 3

// configuredOverrides returns the field that Bun reads, or nil.
func (g *graph) configuredOverrides() *tree.Node {
	return cmp.Or(g.root.Setting("overrides"), g.root.Setting("resolutions"))
}

// stampOverrides compares the lock's copy of the overrides with the manifest's.
func (g *graph) stampOverrides() {
	recorded, configured := g.document.Get("overrides"), g.configuredOverrides()
	copied, actual := js.ReadOverrides(recorded, g.root), js.ReadOverrides(configured, g.root)
	stamp := model.Stamp{
		What: "overrides", Recorded: model.Text{Value: spell(copied, false)}, Actual: spell(actual, false),
		Source: configured.Key().Span.Or(g.root.File.Whole()),
	}
	if configured != nil {
		stamp.Recorded.Span = recorded.Key().Span
	}
	// Earlier releases pass over a scoped override, and may have written the version before.
	if stamp.Recorded.Value == stamp.Actual && g.version >= strictVersion {
		stamp.Recorded.Value, stamp.Actual, stamp.Soft = spell(copied, true), spell(actual, true), g.version < scopedVersion
	}
	g.lock.Stamps = append(g.lock.Stamps, stamp)
}

// spell writes the plain or the scoped overrides that Bun keeps, whatever their order and syntax.
func spell(overrides js.Overrides, scoped bool) string {
	specs := map[string]string{}
	for _, o := range overrides.Sorted() {
		spec := o.Spec.Value
		if spec == "" || spec[0] == '$' || strings.HasPrefix(spec, "patch:") || len(o.Parents) > 1 || scoped != (len(o.Parents) > 0 || o.Range != "") {
			continue
		}
		specs[fmt.Sprint(o.Parents, o.Step)] = spec
	}
	return fmt.Sprint(specs)
}

// stampCatalogs covers the entries that no project uses, which Bun copies too.
func (g *graph) stampCatalogs() {
	if !locks.Met(g.lock.Manifests...) {
		return
	}
	for _, catalog := range append([]*tree.Node{g.document.Get("catalog")}, g.document.Get("catalogs").Members()...) {
		reference := model.Text{Value: "catalog:"}
		if catalog != g.document.Get("catalog") {
			reference.Value += catalog.Key().Value
		}
		for _, line := range catalog.Members() {
			actual := g.catalogs().Expand(js.Dependency{Name: line.Key(), Spec: reference}).Spec
			g.lock.Stamps = append(g.lock.Stamps, model.Stamp{
				What: "catalog entry for " + line.Key().Value, Recorded: model.Text{Value: line.Value()}, Actual: actual.Value,
				Source: actual.Span.Or(g.root.File.Whole()), Soft: true,
			})
		}
	}
}

// findPatches reports those that are missing. Bun records no hash of one, and applies what the manifest has.
func (g *graph) findPatches(s *engine.Snapshot) {
	for _, patch := range g.root.Setting("patchedDependencies").Members() {
		js.Patch(s, g.lock, patch.Text())
	}
}
