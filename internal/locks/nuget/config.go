package nuget

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

var configParser = &engine.Parser[*tree.Node]{Parse: func(r *engine.Reading) (*tree.Node, error) { return tree.XMLRoot(r, "configuration") }}

// sources returns the feeds that the settings at and above a directory name.
func sources(s *engine.Snapshot, start string) (registries []model.Registry) {
	for dir := range format.Upward(start) {
		feeds := settingsIn(s, dir).Get("packageSources")
		for feed := range feeds.Each("add") {
			if url := feed.Get("@value").Text(); strings.Contains(url.Value, "://") {
				registries = append(registries, model.Registry{URL: url, Role: model.BoundRegistry})
				if strings.EqualFold(feed.Get("@disableTLSCertificateValidation").Value(), "true") {
					registries = append(registries, model.Registry{URL: url, Role: model.UnverifiedRegistry})
				}
			}
		}
		if feeds.Get("clear") != nil { // which switches off the public one too
			return append(registries, model.Registry{Role: model.MainRegistry})
		}
	}
	return registries
}

func settingsIn(s *engine.Snapshot, dir string) *tree.Node {
	for _, name := range []string{"nuget.config", "NuGet.config", "NuGet.Config", "Nuget.config", "Nuget.Config"} {
		if f := format.Listed(s, dir, name); f != nil {
			root, _ := configParser.Get(s, f)
			return root
		}
	}
	return nil
}
