package condalock

import (
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/conda"
	"github.com/lockcheck/lockcheck/internal/locks/python"
)

// compare judges the sources from the last to the first, since a later one's spec for a name
// replaces an earlier one's.
func (l *lockFile) compare(s *engine.Snapshot, lock *engine.File) []*model.Manifest {
	var manifests []*model.Manifest
	replaced := map[string]bool{}
	opaque := false // a later source may replace any spec
	for _, source := range slices.Backward(l.sources) {
		f := s.Beside(lock, source)
		if path.Ext(source) == ".toml" {
			// Its names are mapped to conda's by a table on the network.
			if p, ok := python.Parser.Get(s, f); ok {
				manifests = append(manifests, p.Manifest(nil))
			}
		} else if e, ok := conda.EnvironmentParser.Get(s, f); ok {
			requirements := l.compareEnvironment(e, replaced, opaque)
			manifests = append(manifests, &model.Manifest{File: f, Ecosystem: model.Conda, Requirements: requirements, Registries: e.Registries})
			continue
		}
		opaque = true
	}
	slices.Reverse(manifests)
	return manifests
}

func (l *lockFile) compareEnvironment(e *conda.Environment, replaced map[string]bool, opaque bool) []model.Requirement {
	if e.Category != "" && !l.categories[e.Category] {
		return nil // it may have been filtered out, or all be in the main category too
	}
	var verdicts conda.Verdicts
	platforms := l.platforms
	if e.Platforms != nil {
		platforms = nil
	}
	for _, platform := range e.Platforms {
		if slices.Contains(l.platforms, platform.Value) {
			platforms = append(platforms, platform.Value)
			continue
		}
		platform.Value = "the platform " + platform.Value
		verdicts.Add(model.Requirement{Name: platform, Fit: model.Absent, Soft: true}) // --platform overrides the file
	}
	for _, spec := range slices.Backward(e.Specs) {
		for _, platform := range platforms {
			var pkg *model.Package
			if entries := l.find(platform, spec.Name.Value); entries != nil {
				pkg = entries[0]
			}
			if r := spec.Against(pkg, platform); r.Fit != model.Unsatisfied || !replaced[spec.Name.Value] {
				r.Soft = opaque && r.Fit == model.Unsatisfied
				verdicts.Add(r)
			}
		}
		replaced[spec.Name.Value] = true
	}
	for _, d := range slices.Backward(e.Pip) {
		for _, platform := range platforms {
			entries := l.pip[slot{platform, d.Name.Value}]
			if len(entries) == 0 && l.conda[slot{platform, d.Name.Value}] != nil || len(entries) > 0 && replaced["pip "+d.Name.Value] {
				continue
			}
			r := d.Against(entries)
			r.Soft = opaque || r.Fit == model.Absent // a conda package of another name may provide it
			verdicts.Add(r)
		}
		replaced["pip "+d.Name.Value] = true
	}
	return verdicts.Requirements
}
