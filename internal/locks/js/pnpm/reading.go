package pnpm

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// firstNew is the first major version that takes settings from pnpm-workspace.yaml alone, and
// neither from package.json nor from .npmrc.
const firstNew = 11

// findRelease notes which releases of pnpm the project may be for.
func (d *drift) findRelease() {
	d.mayBeOld, d.mayBeNew = true, d.prefix == ""
	if d.major = js.DeclaredMajor(d.s, d.lock.File.Dir(), "pnpm"); d.major > 0 {
		d.mayBeOld, d.mayBeNew = d.major < firstNew, d.major >= firstNew
	} else if allowed := d.manifest.Setting("engines", "pnpm").Value(); allowed != "" {
		d.mayBeOld = js.MayOverlap(allowed, "<11")
		d.mayBeNew = !d.mayBeOld || d.mayBeNew && js.MayOverlap(allowed, ">=11")
	} else if d.locksItself {
		d.mayBeOld, d.mayBeNew = false, true
	}
}

// A reading is what releases of pnpm make of a setting of which the lock keeps a copy.
type reading struct {
	what     string
	recorded model.Text
	// modern is its value for pnpm 11 and later, and older are those that it has had for earlier releases.
	modern string
	older  []string
	source engine.Span
	soft   bool
}

// stamp compares the copy with the value for the project's release. A copy that only an old release
// would write shows that one is in use. One that only a new release would write may as well be stale.
func (d *drift) stamp(r reading) {
	actual := r.modern
	switch copied := r.recorded.Value; {
	case d.mayBeOld && slices.Contains(r.older, copied):
		actual = copied
	case d.mayBeOld && d.mayBeNew && copied == r.modern:
		js.Note(d.lock, model.Requirement{Name: model.Text{Value: r.what, Span: r.source}, Fit: model.Undecided})
	case d.mayBeOld:
		actual = r.older[0]
	}
	d.lock.Stamps = append(d.lock.Stamps, model.Stamp{What: r.what, Recorded: r.recorded, Actual: actual, Source: r.source, Soft: r.soft || d.pluggedIn()})
}

// stampField is for a setting that may be in pnpm-workspace.yaml or under `pnpm` in package.json.
func (d *drift) stampField(key string, recorded model.Text, value func(...*tree.Node) string) {
	shared, own := d.workspace.Get(key), d.manifest.Setting("pnpm", key)
	older := []string{value(cmp.Or(own, shared)), value(cmp.Or(shared, own)), value(own, shared)}
	if d.before10() {
		older = []string{value(own)}
	}
	d.stamp(reading{what: key, recorded: recorded, modern: value(shared), older: older, source: d.settingsSpan(shared, own)})
}

// before10 reports whether the project's release takes no settings from pnpm-workspace.yaml.
func (d *drift) before10() bool { return d.major > 0 && d.major < 10 || d.prefix != "" }

// pluggedIn reports whether code can add settings.
func (d *drift) pluggedIn() bool {
	return d.root.Get("pnpmfileChecksum") != nil || d.workspace.Get("configDependencies") != nil
}

// settingsSpan returns the first of the settings that is there, or else the file that would have it.
func (d *drift) settingsSpan(settings ...*tree.Node) engine.Span {
	if setting := cmp.Or(settings...); setting != nil {
		return setting.Key().Span
	}
	return cmp.Or(d.s.Beside(d.lock.File, workspaceName), d.s.Beside(d.lock.File, js.ManifestName)).Whole()
}
