package bundler

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

func hasRemote(remotes []model.Text, url string) bool {
	return slices.ContainsFunc(remotes, func(remote model.Text) bool { return format.BareAddress(remote.Value) == format.BareAddress(url) })
}

// compareRemotes finds a `source` line whose registry the lock lacks. A lock lists each, even one that supplies nothing.
func (g *graph) compareRemotes(m *gemfile) []model.Requirement {
	var remotes []model.Text
	for _, source := range g.file.sources {
		if source.section == "GEM" {
			remotes = append(remotes, source.remotes...)
		}
	}
	var requirements []model.Requirement
	for _, wanted := range m.sources {
		if len(remotes) > 0 && !hasRemote(remotes, wanted.Value) {
			requirements = append(requirements, model.Requirement{
				Name: model.Text{Value: "source", Span: wanted.Span}, Wanted: wanted, Fit: model.Restated, Recorded: remotes[0],
			})
		}
	}
	return requirements
}
