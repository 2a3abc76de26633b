package yarn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

var settingsParser = &engine.Parser[*tree.Node]{Limit: tree.YAMLLimit, Parse: tree.LossyYAML}

// A berryGraph is a lock of Yarn 2 or later, with the settings that change what it must hold.
type berryGraph struct {
	*graph
	version int
	// catalogs are those of each .yarnrc.yml, nearest first.
	catalogs   js.Catalogs
	extensions js.Extensions
	// plugins says that code may change any dependency.
	plugins bool
	// protocols has "name@protocol" for each descriptor of an overridden name.
	protocols map[string]bool
	// unexplained has the names that Yarn may need by a way that has no edge.
	unexplained map[string]bool
	// unmet has the resolutions and extensions that the lock does not follow, by where they are written.
	unmet map[engine.Span]model.Requirement
}

func (g *graph) linkBerry(s *engine.Snapshot, version int) {
	b := berryGraph{
		graph: g, version: version, extensions: js.Extensions{},
		protocols: map[string]bool{}, unexplained: map[string]bool{}, unmet: map[engine.Span]model.Requirement{},
	}
	var options js.Options
	var behavior *tree.Node
	for dir := range format.Upward(g.lock.File.Dir()) {
		settings, _ := settingsParser.Get(s, format.Listed(s, dir, Settings.Name))
		behavior = cmp.Or(behavior, settings.Get("checksumBehavior"))
		b.catalogs, b.plugins = append(b.catalogs, settings), b.plugins || slices.ContainsFunc(settings.Get("plugins").Items(), foreignPlugin)
		for name, extensions := range js.ReadExtensions(settings.Get("packageExtensions")) {
			b.extensions[name] = append(b.extensions[name], extensions...)
		}
		options = append(options, js.Option{Key: "registry", Value: settings.Get("npmRegistryServer").Text()})
		for _, scope := range settings.Get("npmScopes").Members() {
			options = append(options, js.Option{Key: "@" + scope.Key().Value + ":registry", Value: scope.Get("npmRegistryServer").Text()})
		}
	}
	g.lock.Format, g.lock.Registries = "yarn-berry", options.Registries()
	if AcceptsAnyArchive(behavior.Value()) {
		g.lock.Waivers = []model.Text{behavior.Key()}
	}
	for descriptor := range g.byDescriptor {
		if name, spec := js.SplitDescriptor(descriptor); g.overridden[name] {
			protocol, _, _ := strings.Cut(spec, ":")
			b.protocols[name+"@"+protocol] = true
		}
	}
	b.connectAll()
	b.compare(s)
	b.noteUnmet()
	if locks.Met(g.lock.Manifests...) {
		b.comparePatches(s)
	}
	g.lock.Tidy = !g.blind && !b.plugins && version >= normalVersion && version <= newestVersion
}

// foreignPlugin reports whether a plugin is not one of Yarn's own, which leave dependencies as they are.
func foreignPlugin(plugin *tree.Node) bool {
	return !strings.HasPrefix(plugin.Get("spec").Value(), "@yarnpkg/")
}

// AcceptsAnyArchive reports whether a checksumBehavior lets Yarn install an archive that differs from
// the lock, which it then does even under --immutable.
func AcceptsAnyArchive(behavior string) bool {
	if _, fallback, found := strings.Cut(behavior, "-"); found { // ${NAME:-fallback}
		behavior = strings.TrimSuffix(fallback, "}")
	}
	return behavior == "update" || behavior == "ignore" || behavior == "reset"
}
