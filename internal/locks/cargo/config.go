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
	// indexes has the index of each registry, by name.
	indexes map[string]string
	// includes are the paths of further files of configuration.
	includes []string
	// partial says that a file could not be read, so that there may be more patches.
	partial bool
}

var configParser = &engine.Parser[config]{Parse: parseConfig}

// loadConfig merges the configuration of a directory and of those above it, as Cargo does.
func loadConfig(s *engine.Snapshot, start string) config {
	var files []*engine.File
	for dir := range format.Upward(start) {
		files = append(files, cmp.Or(s.File(path.Join(dir, ".cargo/config")), s.File(path.Join(dir, ".cargo/config.toml"))))
	}
	merged := config{indexes: map[string]string{}}
	for seen := map[*engine.File]bool{}; len(files) > 0; files = files[1:] {
		if files[0] == nil || seen[files[0]] {
			continue
		}
		seen[files[0]] = true
		c, ok := configParser.Get(s, files[0])
		merged.partial = merged.partial || !ok
		merged.patched = append(merged.patched, c.patched...)
		merged.registries = append(merged.registries, c.registries...)
		for name, index := range c.indexes {
			merged.indexes[name] = cmp.Or(merged.indexes[name], index)
		}
		for _, name := range c.includes {
			files = append(files, s.Beside(files[0], name))
		}
	}
	return merged
}

func parseConfig(r *engine.Reading) (config, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return config{}, err
	}
	tables := tableReader{dir: path.Dir(r.File.Dir())}
	c := config{patched: tables.patches(root), indexes: map[string]string{}}
	for _, include := range root.Get("include").Items() {
		c.includes = append(c.includes, cmp.Or(include.Get("path"), include).Value())
	}
	add := func(url *tree.Node) {
		if url != nil {
			c.registries = append(c.registries, model.Registry{URL: url.Text(), Role: model.BoundRegistry})
		}
	}
	for _, registry := range root.Get("registries").Members() {
		if index := registry.Get("index"); index != nil {
			add(index)
			c.indexes[registry.Key().Value] = index.Value()
		}
	}
	if root.Get("source", "crates-io", "replace-with") != nil { // by a directory, or by a registry that has its own entry
		c.registries = append(c.registries, model.Registry{Role: model.MainRegistry})
	}
	for _, source := range root.Get("source").Members() {
		if source.Get("replace-with") == nil {
			add(source.Get("registry"))
		}
	}
	return c, tables.err
}
