package bundler

import (
	"io/fs"
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/version/dotted"
)

// gemspecOf returns the gemspec of an entry from a directory, or nil. Bundler would also look
// two levels down, but a gemspec is nearly always named after its gem and at most one level down.
func gemspecOf(s *engine.Snapshot, lock *engine.File, entry spec) *gemspec {
	if entry.source.section != "PATH" || len(entry.source.remotes) == 0 || path.IsAbs(entry.source.remotes[0].Value) {
		return nil
	}
	dir, name := path.Join(lock.Dir(), entry.source.remotes[0].Value), entry.name.Value
	if !fs.ValidPath(dir) {
		return nil
	}
	for _, candidate := range []string{path.Join(dir, name+".gemspec"), path.Join(dir, name, name+".gemspec")} {
		if found, ok := gemspecParser.Get(s, s.File(candidate)); ok {
			return found
		}
	}
	return nil
}

// compareGemspecs compares each gem from a directory with its gemspec. It also returns what the
// Gemfile's `gemspec` lines ask for, and whether that is all known.
func (g *graph) compareGemspecs(s *engine.Snapshot, lock *engine.File, m *gemfile) (manifests []*model.Manifest, asked []string, complete bool) {
	answered := 0
	seen := map[*gemspec]bool{}
	for _, entry := range g.file.specs {
		found := gemspecOf(s, lock, entry)
		if found == nil || seen[found] {
			continue
		}
		seen[found] = true
		manifest := &model.Manifest{File: found.file, Ecosystem: model.RubyGems, Requirements: g.compareGemspec(found, entry)}
		manifests = append(manifests, manifest)
		if !m.gemspec || found.file.Dir() != m.file.Dir() {
			continue
		}
		asked = append(asked, entry.name.Value)
		for _, need := range found.development {
			asked = append(asked, need.name.Value)
			// A line of the Gemfile takes the place of a development dependency.
			if !need.conditional && need.name.Value != itself && !m.open && !m.names(need.name.Value) {
				r := model.Requirement{Name: need.name, Wanted: need.constraint}
				g.judge(&r, need, false)
				manifest.Requirements = append(manifest.Requirements, r)
			}
		}
		if !found.open {
			answered++
		}
	}
	return manifests, asked, !m.gemspec || answered == 1
}

func (m *gemfile) names(name string) bool {
	return slices.ContainsFunc(m.gems, func(g gem) bool { return g.name.Value == name })
}

func (g *graph) compareGemspec(found *gemspec, entry spec) []model.Requirement {
	if found.name.Value != "" && found.name.Value != entry.name.Value {
		return []model.Requirement{{Name: found.name, Fit: model.Absent}}
	}
	var requirements []model.Requirement
	locked, _, _ := entry.detail.Cut("-")
	if version, exact := dotted.Parse(found.version.Value); exact && len(version) > 0 && dotted.Violates(locked.Value, found.version.Value) {
		name := model.Text{Value: entry.name.Value, Span: found.version.Span}
		requirements = append(requirements, model.Requirement{Name: name, Wanted: found.version, Fit: model.Unsatisfied, Locked: locked})
	}
	recorded, asked := map[string][]item{}, map[string]int{}
	for _, need := range entry.needs {
		recorded[need.name.Value] = append(recorded[need.name.Value], need)
	}
	for _, need := range found.needs {
		asked[need.name.Value]++
	}
	for _, need := range found.needs {
		if !need.conditional {
			requirements = append(requirements, g.fitNeed(need, recorded[need.name.Value], asked[need.name.Value] == 1))
		}
	}
	for _, need := range entry.needs {
		if !found.open && asked[need.name.Value] == 0 {
			requirements = append(requirements, model.Requirement{Name: need.name, Fit: model.Withdrawn})
		}
	}
	return requirements
}

// fitNeed judges a dependency of a gemspec by what its entry records. Only if it is the sole one of its name must the text agree.
func (g *graph) fitNeed(need gem, recorded []item, sole bool) model.Requirement {
	r := model.Requirement{Name: need.name, Wanted: need.constraint}
	locked := g.named[need.name.Value]
	switch {
	case len(locked) > 0 && locked[0].Source.Kind != model.FromPath && !slices.ContainsFunc(locked, satisfies(need.constraint.Value)):
		r.Fit, r.Locked = model.Unsatisfied, locked[0].Version
	case recorded == nil && len(locked) == 0:
		r.Fit = model.Absent
	case recorded == nil:
		r.Fit, r.Recorded.Value = model.Restated, "a gemspec without it"
	case sole && !need.computed && !slices.Equal(terms(need.constraint.Value), terms(recorded[0].detail.Value)):
		r.Fit, r.Recorded = model.Restated, recorded[0].detail
	}
	return r
}
