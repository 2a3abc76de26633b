package cargo

import (
	"cmp"
	"path"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A config is what .cargo/config.toml says about sources.
type config struct {
	patched    []dependency
	registries []model.Registry
}

var configParser = &engine.Parser[config]{Parse: parseConfig}

// loadConfig merges the configuration of a directory and of those above it, as Cargo does.
func loadConfig(s *engine.Snapshot, start string) config {
	var merged config
	for dir := range format.Upward(start) {
		c, _ := configParser.Get(s, cmp.Or(s.File(path.Join(dir, ".cargo/config")), s.File(path.Join(dir, ".cargo/config.toml"))))
		merged.patched = append(merged.patched, c.patched...)
		merged.registries = append(merged.registries, c.registries...)
	}
	return merged
}

func parseConfig(r *engine.Reading) (config, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return config{}, err
	}
	tables := tableReader{dir: path.Dir(r.File.Dir())}
	c := config{patched: tables.patches(root)}
	add := func(url *tree.Node) {
		if url != nil {
			c.registries = append(c.registries, model.Registry{URL: url.Text(), Role: model.BoundRegistry})
		}
	}
	for _, registry := range root.Get("registries").Members() {
		add(registry.Get("index"))
	}
	for _, source := range root.Get("source").Members() {
		if source.Get("replace-with") == nil {
			add(source.Get("registry"))
		}
	}
	return c, tables.err
}
