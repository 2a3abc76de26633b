package bundler

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version/dotted"
)

// loadManifest reads a Gemfile by itself. It returns nil if it cannot be read.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	m, ok := gemfileParser.Get(s, f)
	if !ok {
		return nil
	}
	return m.model()
}

func (m *gemfile) model() *model.Manifest {
	result := &model.Manifest{File: m.file, Ecosystem: model.RubyGems, Registries: m.registries}
	for _, gem := range m.gems {
		result.Requirements = append(result.Requirements, model.Requirement{Name: gem.name, Wanted: gem.constraint})
	}
	if len(m.gems) > 0 || m.open || m.gemspec {
		result.Lock = locks.In(m.file.Dir(), create)
	}
	return result
}

func (g *graph) compare(s *engine.Snapshot, lock *engine.File, m *gemfile) []*model.Manifest {
	result := m.model()
	gemspecs, implied, complete := g.compareGemspecs(s, lock, m)
	asked := map[string]bool{}
	for _, name := range implied {
		asked[name] = true
	}
	open := m.open || !complete
	for i, gem := range m.gems {
		asked[gem.name.Value] = true
		if !gem.conditional && gem.name.Value != itself {
			g.judge(&result.Requirements[i], gem, open || slices.Contains(implied, gem.name.Value))
		}
	}
	for _, dependency := range g.file.dependencies {
		if !open && !asked[dependency.name.Value] {
			result.Requirements = append(result.Requirements, model.Requirement{Name: dependency.name, Fit: model.Withdrawn})
		}
	}
	result.Requirements = append(result.Requirements, g.compareRemotes(m)...)
	return append([]*model.Manifest{result}, gemspecs...)
}

// judge sets the fit of a gem. In an open Gemfile, a gemspec may add to what the lock records of it.
func (g *graph) judge(r *model.Requirement, gem gem, open bool) {
	recorded, listed := g.recorded[gem.name.Value]
	locked := g.named[gem.name.Value]
	if locked == nil {
		// A gem for a platform that is not locked is recorded and has no entry.
		if elsewhere := listed && gem.restricted; !elsewhere && !g.dangling[gem.name.Value] {
			r.Fit = model.Absent
		}
		return
	}
	r.Locked, r.Recorded = locked[0].Version, recorded.detail
	wanted, have := terms(gem.constraint.Value), terms(recorded.detail.Value)
	switch other := g.otherSource(gem, locked); {
	case !slices.ContainsFunc(locked, satisfies(gem.constraint.Value)):
		r.Fit = model.Unsatisfied
	case other.Value != "" && !open:
		r.Fit, r.Wanted, r.Locked = model.Unsatisfied, gem.wantedSource(), other
	case !listed:
		r.Fit, r.Recorded.Value = model.Restated, "a Gemfile without it"
	case gem.computed || slices.Equal(wanted, have):
	case !open || slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(have, term) }):
		r.Fit = model.Restated
	}
}

// terms returns the parts of a constraint in one spelling and order.
func terms(constraint string) []string {
	var all []string
	for term := range strings.SplitSeq(constraint, ",") {
		operator, text := dotted.Cut(term)
		version, _ := dotted.Parse(text)
		for operator != "~>" && len(version) > 0 && version[len(version)-1] == "0" {
			version = version[:len(version)-1]
		}
		if len(version) > 0 {
			all = append(all, cmp.Or(operator, "=")+strings.Join(version, "."))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// references are the options that say which commit of a repository is wanted.
var references = [...]string{"ref", "tag", "branch"}

// otherSource says what the lock has in place of the repository or reference that a gem names, if anything.
func (g *graph) otherSource(gem gem, locked []*model.Package) model.Text {
	pkg := locked[0]
	origin := model.Text{Value: "it from " + cmp.Or(pkg.Source.URL.Value, "elsewhere"), Span: pkg.Source.URL.Span}
	repository := cmp.Or(gem.options["git"], gem.options["github"])
	switch {
	case gem.computed || g.sources[pkg] != g.sources[locked[len(locked)-1]]:
		return model.Text{}
	case repository.Value == "":
		// A gem that names no source may still come along with another from its repository.
		own := g.recorded[gem.name.Value].pinned && (pkg.Source.Kind == model.FromVCS || pkg.Source.Kind == model.FromPath)
		dir := gem.options["path"].Value
		moved := dir != "" && (pkg.Source.Kind != model.FromPath || !path.IsAbs(dir) && dir[0] != '~' && path.Clean(dir) != path.Clean(pkg.Source.URL.Value))
		rebound := gem.plain && gem.registry.Value != "" && !hasRemote(g.sources[pkg].remotes, gem.registry.Value)
		if gem.plain && own || moved || rebound {
			return origin
		}
		return model.Text{}
	case strings.Contains(repository.Value, "/pull/"): // Bundler works out the repository and reference
		return model.Text{}
	case pkg.Source.Kind != model.FromVCS || !sameRepository(repository.Value, pkg.Source.URL.Value):
		return origin
	}
	for _, option := range references { // Bundler 1 wrote "branch: master" unasked
		if wanted, have := gem.options[option], g.sources[pkg].options[option]; wanted.Value != have.Value && (wanted.Value != "" || have.Value != "master") {
			return model.Text{Value: cmp.Or(have.Value, "no "+option), Span: have.Span.Or(origin.Span)}
		}
	}
	return model.Text{}
}

func (g gem) wantedSource() model.Text {
	return cmp.Or(g.options["ref"], g.options["tag"], g.options["branch"], g.options["git"], g.options["github"], g.options["path"], g.registry)
}

// sameRepository allows for `github: "NAME"`, which stands for NAME/NAME.
func sameRepository(wanted, locked string) bool {
	if !strings.ContainsAny(wanted, "/:") {
		wanted += "/" + wanted
	}
	return format.RepositoryName(wanted) == format.RepositoryName(locked)
}
