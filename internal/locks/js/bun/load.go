package bun

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

var settingsParser = &engine.Parser[*tree.Node]{Parse: tree.TOML}

// loadBinary reports a bun.lockb as not checked, unless a bun.lock takes its place. It returns nil.
func loadBinary(s *engine.Snapshot, f *engine.File) *model.Lock {
	if s.Beside(f, lockName) == nil {
		s.Reject(&engine.Problem{
			Span: f.Whole(), Kind: engine.Unsupported, Message: "bun.lockb is binary, so the file is not checked",
			Help: "run `bun install --save-text-lockfile --frozen-lockfile --lockfile-only`, and delete bun.lockb",
		})
	}
	return nil
}

// A graph is the installed tree.
type graph struct {
	lockFile
	lock *model.Lock
	// installed has the package for each chain of names.
	installed  map[string]*model.Package
	root       *js.Manifest
	overridden map[string]bool
}

// load reads a bun.lock and compares it with its workspace. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	if f.Name() == binaryName {
		return loadBinary(s, f)
	}
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	g := &graph{lockFile: file, installed: make(map[string]*model.Package, len(file.entries)), root: js.ManifestIn(s, f.Dir())}
	g.lock = &model.Lock{
		File: f, Format: "bun", Ecosystem: model.NPM, Registries: append(registries(s, f), js.Npmrc(s, f.Dir())...).Registries(),
		Relock: "bun install --lockfile-only", AddPlatforms: "delete " + f.Path + " and run `bun install`",
		OneRegistry: true,
	}
	g.overridden = g.root.Overridden()
	for _, override := range file.document.Get("overrides").Members() {
		g.overridden[js.OverrideTarget(override.Key().Value)] = true
		for _, nested := range override.Members() {
			g.overridden[js.OverrideTarget(nested.Key().Value)] = true
		}
	}
	g.link()
	if g.root != nil {
		g.compare(s)
		g.stampOverrides()
	}
	g.lock.Tidy = len(file.projects) > 0
	return g.lock
}

// registries returns those of bunfig.toml as .npmrc would have them.
func registries(s *engine.Snapshot, lock *engine.File) js.Options {
	settings, _ := settingsParser.Get(s, js.Settings(s, lock.Dir(), Settings.Name))
	option := func(key string, registry *tree.Node) js.Option {
		return js.Option{Key: key, Value: cmp.Or(registry.Get("url"), registry).Text()}
	}
	options := js.Options{option("registry", settings.Get("install", "registry"))}
	for _, scope := range settings.Get("install", "scopes").Members() {
		options = append(options, option("@"+strings.TrimPrefix(scope.Key().Value, "@")+":registry", scope))
	}
	return options
}

func (g *graph) compare(s *engine.Snapshot) {
	known := map[string]bool{}
	var gone []model.Text
	for i := range g.projects {
		e := &g.projects[i]
		known[path.Clean(e.key.Value)] = true
		if m := js.ManifestIn(s, path.Join(g.lock.File.Dir(), e.key.Value)); m != nil {
			g.lock.Manifests = append(g.lock.Manifests, g.compareProject(m, e))
		} else {
			gone = append(gone, e.key)
		}
	}
	for _, dir := range gone {
		js.Depart(s, g.lock, dir)
	}
	for _, project := range js.Projects(s, g.lock.File.Dir(), g.root.Workspaces()) {
		if !known[project.Dir] && project.Manifest != nil {
			g.lock.Manifests = append(g.lock.Manifests, js.Unlocked(project.Manifest))
		}
	}
}

func (g *graph) compareProject(m *js.Manifest, e *entry) *model.Manifest {
	drift := js.Drift{Manifest: m, Overridden: g.overridden}
	drift.Find = func(d js.Dependency) js.Record { return js.Unrecorded(d, g.find(e, d.Name.Value)) }
	for _, d := range m.Dependencies {
		d = js.Catalogs{Holder: g.root.Setting("workspaces")}.Expand(d)
		drift.Wanted = append(drift.Wanted, js.Catalogs{Holder: g.root.Settings}.Expand(d))
	}
	for _, need := range e.needs {
		recorded := js.Catalogs{Holder: g.document}.Expand(need)
		drift.Records = append(drift.Records, js.Record{Dependency: recorded, Target: g.find(e, need.Name.Value)})
	}
	return drift.Compare()
}

// stampOverrides compares the overrides that name one package and give it a spec of their own.
// Bun passes over the others, or rewrites them.
func (g *graph) stampOverrides() {
	recorded, configured := g.document.Get("overrides"), cmp.Or(g.root.Setting("overrides"), g.root.Setting("resolutions"))
	copied, actual := map[string]string{}, map[string]string{}
	for _, override := range configured.Members() {
		name, spec := override.Key().Value, override.Value()
		if js.OverrideTarget(name) == name && spec != "" && spec[0] != '$' && js.ParseSpec(spec).Kind == js.Release {
			// Once a package has overrides below it, its own spec is under ".".
			copied[name], actual[name] = cmp.Or(recorded.Get(name, "."), recorded.Get(name)).Value(), spec
		}
	}
	if configured != nil {
		g.lock.Stamps = append(g.lock.Stamps, model.Stamp{
			What: "overrides", Recorded: model.Text{Value: fmt.Sprint(copied), Span: recorded.Key().Span},
			Actual: fmt.Sprint(actual), Source: configured.Key().Span,
		})
	}
}
