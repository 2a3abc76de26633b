package yarn

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

var settingsParser = &engine.Parser[*tree.Node]{Limit: tree.YAMLLimit, Parse: tree.LossyYAML}

// A berryGraph is never tidy: Yarn's built-in patches and extensions add entries that no file explains.
type berryGraph struct {
	*graph
	// catalogs are those of each .yarnrc.yml, nearest first.
	catalogs []js.Catalogs
}

func (g *graph) linkBerry(s *engine.Snapshot) {
	b := berryGraph{graph: g}
	var options js.Options
	var behavior *tree.Node
	for dir := range format.Upward(g.lock.File.Dir()) {
		settings, _ := settingsParser.Get(s, js.Settings(s, dir, Settings.Name))
		behavior = cmp.Or(behavior, settings.Get("checksumBehavior"))
		b.catalogs = append(b.catalogs, js.Catalogs{Holder: settings})
		options = append(options, js.Option{Key: "registry", Value: settings.Get("npmRegistryServer").Text()})
		for _, scope := range settings.Get("npmScopes").Members() {
			options = append(options, js.Option{Key: "@" + scope.Key().Value + ":registry", Value: scope.Get("npmRegistryServer").Text()})
		}
	}
	g.lock.Format, g.lock.Registries = "yarn-berry", options.Registries()
	if AcceptsAnyArchive(behavior.Value()) {
		g.lock.Waivers = []model.Text{behavior.Key()}
	}
	for i, pkg := range g.lock.Packages {
		for _, need := range g.entries[i].needs {
			pkg.Edges = append(pkg.Edges, b.connect(need, pkg.Root))
		}
	}
	b.compare(s)
}

// AcceptsAnyArchive reports whether a checksumBehavior lets Yarn install an archive that differs from
// the lock, which it then does even under --immutable.
func AcceptsAnyArchive(behavior string) bool {
	if _, fallback, found := strings.Cut(behavior, "-"); found { // ${NAME:-fallback}
		behavior = strings.TrimSuffix(fallback, "}")
	}
	return behavior == "update" || behavior == "ignore" || behavior == "reset"
}

func (b berryGraph) expand(d js.Dependency) js.Dependency {
	for _, catalogs := range b.catalogs {
		d = catalogs.Expand(d)
	}
	return d
}

func (b berryGraph) target(d js.Dependency) *model.Package {
	if pkg := b.find(d.Name.Value, d.Spec.Value); pkg != nil {
		return pkg
	}
	return b.find(d.Name.Value, "npm:"+d.Spec.Value)
}

func (b berryGraph) connect(need js.Dependency, ofProject bool) model.Edge {
	// A resolution leaves the edge as it was and locks only its replacement. The descriptor of a
	// path or a patch has its dependent added, and a plugin may turn a protocol into anything.
	kind := model.NeedsOne
	if spec := js.ParseSpec(need.Spec.Value); b.blind || b.overridden[need.Name.Value] || spec.Kind == js.Path || spec.Kind == js.Protocol {
		kind = model.MayDangle
	}
	need = b.expand(need)
	target := b.target(need)
	if ofProject && target != nil { // its ranges are held against its manifest
		return js.Edge(need, target, kind, false)
	}
	return b.edge(need, target, kind)
}

func (b berryGraph) compare(s *engine.Snapshot) {
	known := map[string]bool{}
	var gone []model.Text
	for i := range b.entries {
		e := &b.entries[i]
		if e.workspace.Value == "" {
			continue
		}
		known[e.workspace.Value] = true
		m := js.ManifestIn(s, path.Join(b.lock.File.Dir(), e.workspace.Value))
		if m == nil {
			gone = append(gone, e.workspace)
			continue
		}
		b.lock.Manifests = append(b.lock.Manifests, b.compareProject(m, e))
	}
	for _, dir := range gone {
		js.Depart(s, b.lock, dir)
	}
	for _, project := range b.projects {
		if !known[project.Dir] && project.Manifest != nil {
			b.lock.Manifests = append(b.lock.Manifests, js.Unlocked(project.Manifest))
		}
	}
}

func (b berryGraph) compareProject(m *js.Manifest, e *entry) *model.Manifest {
	drift := js.Drift{Manifest: m, Overridden: b.overridden}
	for _, d := range m.Dependencies {
		if d.Section != js.Peer {
			drift.Wanted = append(drift.Wanted, b.expand(d))
		}
	}
	for _, need := range e.needs {
		record := js.Record{Dependency: b.expand(need)}
		record.Target = b.target(record.Dependency)
		// The lock has no copy of a catalog, so a changed entry shows only as a descriptor that it lacks.
		changed := record.Spec != need.Spec && js.ParseSpec(record.Spec.Value).Kind == js.Release && !b.overridden[need.Name.Value]
		if !changed || record.Target != nil {
			drift.Records = append(drift.Records, record)
		}
	}
	return drift.Compare()
}
