package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/engine"
)

// Configure reads the configuration and puts the snapshot under it. After an error the last good
// configuration stays in force.
func (w *Workspace) Configure() error {
	file, err := w.configFile(w.NamedConfig())
	if err != nil {
		return err
	}
	c, err := config.Read(file, w.registry)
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
	if !slices.Equal(unsearched, w.unsearched()) { // the configuration includes more
		w.Snapshot, err = w.Snapshot.Refresh()
	}
	return err
}

// NamedConfig returns the configuration file that a flag or variable names, or "".
func (w *Workspace) NamedConfig() string { return w.scalars.GetString("config") }

// misnamed is a likely slip, which must not leave a gate at its defaults in silence.
const misnamed = ".lockcheck.yml"

// configFile returns the file that the user named, or else the root's own, or nil.
func (w *Workspace) configFile(named string) (*engine.File, error) {
	if named == "" {
		file := w.Trusted(config.Name)
		if file == nil && w.Trusted(misnamed) != nil {
			return nil, fmt.Errorf("%s is not read; rename it to %s", misnamed, config.Name)
		}
		return file, nil
	}
	if w.trust.whole != nil {
		absolute, err := filepath.Abs(named)
		if err != nil {
			return nil, err
		}
		if inside, ok := w.trust.pathOf(absolute); ok {
			if file := w.trust.whole.File(inside); file != nil {
				return file, nil
			}
			return nil, fmt.Errorf("the trusted revision has no %s", named)
		}
	}
	shown := named
	if absolute, err := resolve(named); err == nil {
		if relative, err := filepath.Rel(w.Root, absolute); err == nil {
			shown = relative
		}
	}
	data, err := os.ReadFile(named)
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	return engine.NewFile(filepath.ToSlash(shown), data), nil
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
		Scope:    engine.Scope{Paths: w.Paths, Include: w.Config.Include, Exclude: w.Config.Exclude},
		Settings: w.Config.Settings,
		Strict:   w.Preset == engine.Strict,
		Editing:  w.editing,
	}
}
