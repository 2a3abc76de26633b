package workspace

import (
	"cmp"
	"errors"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/engine"
)

// Configure reads the configuration and puts the snapshot under it. After an error the last good
// configuration stays in force.
func (w *Workspace) Configure() error {
	sources, err := w.configSources()
	if err != nil {
		return err
	}
	c, err := config.Read(w.registry, sources...)
	if err != nil {
		return err
	}
	w.scalars.SetDefault("preset", cmp.Or(c.Preset, string(engine.Standard)))
	preset, usualLevel := w.scalars.GetString("preset"), engine.Error
	if engine.Preset(preset) == engine.Strict {
		usualLevel = engine.Unknown
	}
	w.scalars.SetDefault("fail-on", cmp.Or(c.FailOn, usualLevel.String()))
	level := w.scalars.GetString("fail-on")
	if err := errors.Join(config.Choose("preset", preset, config.Presets), config.Choose("fail-on", level, config.FailLevels)); err != nil {
		return err
	}
	unsearched := w.unsearched()
	w.Config, w.Preset = c, engine.Preset(preset)
	w.FailOn, _ = engine.ParseSeverity(level)
	w.Snapshot = w.Snapshot.Under(w.SnapshotOptions())
	w.configureHistory()
	if !slices.Equal(unsearched, w.unsearched()) { // the configuration includes more
		w.Snapshot, err = w.Snapshot.Refresh()
	}
	return err
}

// Trusted returns a file that sets the terms of the gate: the trusted revision's, if there is one.
// One that the checkout lacks comes from HEAD.
func (w *Workspace) Trusted(name string) *engine.File {
	if w.trust.rooted == nil && w.Snapshot.Absent(name) {
		if head, err := w.head(); err == nil && head.File(name) != nil { // or else reading the file says why it is absent
			return head.File(name)
		}
	}
	return cmp.Or(w.trust.rooted, w.Snapshot).File(name)
}

// SnapshotOptions returns what the configuration and the named paths mean for a snapshot.
func (w *Workspace) SnapshotOptions() engine.Options {
	return engine.Options{
		Scope:         engine.Scope{Paths: w.Paths, Include: w.Config.Include, Exclude: w.Config.Exclude},
		Settings:      w.Config.Settings,
		Strict:        w.Preset == engine.Strict,
		Configuration: w.Config.Files,
		Editing:       w.editing,
	}
}
