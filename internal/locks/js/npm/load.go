package npm

import (
	"path"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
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
		projects = js.NpmMembers.Projects(s, f.Dir(), root.Workspaces())
		g.overrides, g.major = readOverrides(root, file.version), js.DeclaredMajor(s, f.Dir(), "npm")
	}
	for _, project := range projects {
		g.enter(project)
	}
	lock := &model.Lock{
		File: f, Format: "npm", Ecosystem: model.NPM, Packages: g.packages(), Registries: npmrc.Registries(),
		Relock: locks.In(f.Dir(), "npm install --package-lock-only"), OneRegistry: true,
		AddPlatforms: "delete " + path.Join(f.Dir(), "node_modules") + " and " + f.Path + ", then " + locks.Run(f.Dir(), "npm install"),
		Hashless:     file.version == 0, AddHashes: locks.Run(f.Dir(), "npm install --package-lock-only") + " with a current npm",
	}
	if len(projects) > 0 {
		g.compare(s, lock, projects)
		g.compareOverrides(lock)
		g.stamp(s, lock, root)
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
