package bundler

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version/dotted"
)

// itself is the one gem that is depended on and never locked.
const itself = "bundler"

// load reads a Gemfile.lock and compares it with its Gemfile. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	g, relock := newGraph(file), lockCommand(f)
	lock := &model.Lock{
		File: f, Format: "bundler", Ecosystem: model.RubyGems, Packages: g.packages, Relock: relock,
		Hashless: file.checksums == nil, AddHashes: "run `" + relock + " --add-checksums`, with Bundler 2.6 or newer",
		AddPlatforms: "run `" + relock + " --add-platform x86_64-linux`, and so for each platform in use",
		Waivers:      waivers(s, f.Dir()),
		Tidy:         len(file.dependencies) > 0,
	}
	for _, source := range file.sources {
		for i, remote := range source.remotes {
			if i > 0 { // the first is on each package
				lock.Registries = append(lock.Registries, model.Registry{URL: remote})
			}
		}
	}
	if m, ok := gemfileParser.Get(s, s.Beside(f, manifestOf(f.Name()))); ok {
		lock.Manifests = g.compare(s, f, m)
	}
	return lock
}

// A graph is the packages of a lock, with their edges resolved.
type graph struct {
	file     *lockFile
	packages []*model.Package
	// named has the entries of each gem: one for each platform.
	named    map[string][]*model.Package
	sources  map[*model.Package]*source
	recorded map[string]item
	// dangling has the names that an edge asks for in vain.
	dangling map[string]bool
}

func newGraph(file *lockFile) *graph {
	g := &graph{
		file: file, named: map[string][]*model.Package{}, sources: map[*model.Package]*source{},
		recorded: map[string]item{}, dangling: map[string]bool{},
	}
	for _, dependency := range file.dependencies {
		g.recorded[dependency.name.Value] = dependency
	}
	for _, spec := range file.specs {
		pkg := file.packageOf(spec)
		_, pkg.Root = g.recorded[spec.name.Value]
		g.packages = append(g.packages, pkg)
		g.named[spec.name.Value] = append(g.named[spec.name.Value], pkg)
		g.sources[pkg] = spec.source
	}
	for i, spec := range file.specs {
		for _, need := range spec.needs {
			g.packages[i].Edges = append(g.packages[i].Edges, g.edge(need))
		}
	}
	g.markOnePlatform()
	return g
}

func (l *lockFile) packageOf(s spec) *model.Package {
	version, platform, _ := s.detail.Cut("-")
	_, exact := dotted.Parse(version.Value)
	pkg := &model.Package{Name: s.name, Version: version, Condition: platform.Value, Floating: !exact, Source: s.source.model()}
	pkg.Identity = strings.Join([]string{s.name.Value, platform.Value, pkg.Source.URL.Value}, " ")
	pkg.Artifacts = l.checksums[[2]string{s.name.Value, s.detail.Value}]
	return pkg
}

func (g *graph) edge(need item) model.Edge {
	edge := model.Edge{Name: need.name, Targets: g.named[need.name.Value], Kind: model.NeedsSome}
	switch {
	case need.name.Value == itself:
		edge.Kind = model.MayDangle
	case edge.Targets == nil:
		g.dangling[need.name.Value] = true
	case edge.Targets[0].Source.Kind == model.FromPath: // its gemspec has the version, not the lock
	case !slices.ContainsFunc(edge.Targets, satisfies(need.detail.Value)):
		edge.Name.Value, edge.Targets = need.name.Value+" "+need.detail.Value, nil
	}
	return edge
}

func satisfies(constraint string) func(*model.Package) bool {
	return func(pkg *model.Package) bool { return !dotted.Violates(pkg.Version.Value, constraint) }
}

// markOnePlatform finds the lock that was made on a desktop and has its binaries alone. One for
// Linux alone is usually meant.
func (g *graph) markOnePlatform() {
	platforms := g.file.platforms
	if len(platforms) != 1 || !strings.Contains(platforms[0], "darwin") && !strings.Contains(platforms[0], "mingw") {
		return
	}
	if i := slices.IndexFunc(g.packages, func(pkg *model.Package) bool { return pkg.Condition != "" }); i >= 0 {
		g.packages[i].OnePlatform = "is a binary for " + platforms[0] + ", the only platform that the lock lists"
	}
}

// lockCommand returns the command that writes a lock. Bundler finds its manifest by itself only under its usual names.
func lockCommand(f *engine.File) string {
	if f.Name() == LockOf(GemfileName) || f.Name() == gemsLockName {
		return locks.In(f.Dir(), create)
	}
	return locks.In(f.Dir(), "BUNDLE_GEMFILE="+locks.Quote(strings.TrimSuffix(f.Name(), ".lock"))+" "+create)
}
