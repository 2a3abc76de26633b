package npm

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// load reads a lock and compares it with its workspace. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	npmrc, root := js.Npmrc(s, f.Dir()), js.ManifestIn(s, f.Dir())
	g := newGraph(file)
	g.needsPeers = file.hasPeers && npmrc.Get("legacy-peer-deps") != "true" && npmrc.Get("force") != "true"
	if project := g.byPath[""]; project != nil {
		project.member = true
	}
	var projects []js.Project
	// npm does not look at a package-lock.json that has a shrinkwrap beside it.
	if root != nil && (f.Name() == shrinkwrapName || s.Beside(f, shrinkwrapName) == nil) {
		projects, g.overridden = js.Projects(s, f.Dir(), root.Workspaces()), root.Overridden()
	}
	for _, project := range projects {
		g.enter(project)
	}
	lock := &model.Lock{
		File: f, Format: "npm", Ecosystem: model.NPM, Packages: g.packages(), Registries: npmrc.Registries(),
		Relock: "npm install --package-lock-only", OneRegistry: true,
		AddPlatforms: "delete node_modules and " + f.Path + ", then run `npm install`",
		Hashless:     file.version == 0, AddHashes: "run `npm install --package-lock-only` with a current npm",
	}
	for _, project := range projects {
		if project.Manifest != nil {
			lock.Manifests = append(lock.Manifests, g.compare(project))
		}
	}
	for i := range g.nodes {
		if n := &g.nodes[i]; n.local() && !n.member && !n.asked && !n.extraneous {
			js.Depart(s, lock, n.path)
		}
	}
	lock.Tidy = g.byPath[""] != nil || file.hasRequires && len(projects) > 0
	return lock
}

// installPath returns the key of a project's entry.
func installPath(project js.Project) string {
	if project.Dir == "." {
		return ""
	}
	return project.Dir
}

// enter notes what a manifest says of the entries, which the lock may not have recorded.
func (g *graph) enter(project js.Project) {
	own := g.byPath[installPath(project)]
	if own != nil {
		own.member = true
	}
	if project.Manifest == nil {
		return
	}
	scopes := g.appendScopes(nil, installPath(project))
	for _, d := range project.Manifest.Dependencies {
		if n := g.find(scopes, d.Name.Value); n != nil {
			n.ask(d)
			n.pkg.Root = n.pkg.Root || own == nil
		}
	}
}

func (g *graph) compare(project js.Project) *model.Manifest {
	m, own := project.Manifest, g.byPath[installPath(project)]
	switch {
	case project.Dir != "." && g.version < 2: // which keeps no trace of a member's own needs
		return js.Drift{Manifest: m}.Compare()
	case project.Dir != "." && own == nil:
		return js.Unlocked(m)
	}
	drift := js.Drift{Manifest: m, Overridden: g.overridden}
	scopes := g.appendScopes(nil, installPath(project))
	drift.Find = func(d js.Dependency) js.Record {
		target := g.find(scopes, d.Name.Value).target()
		if own == nil { // version 1 records nothing of the project
			return js.Record{Dependency: d, Target: target}
		}
		return js.Unrecorded(d, target)
	}
	for _, d := range m.Dependencies {
		if own != nil || d.Section != js.Peer { // version 1 has no peers
			drift.Wanted = append(drift.Wanted, d)
		}
	}
	if own != nil {
		for i, need := range own.needs {
			drift.Records = append(drift.Records, js.Record{Dependency: need, Target: own.targets[i].target()})
		}
	}
	return drift.Compare()
}
