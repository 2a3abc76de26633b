package npm

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// compare holds the lock against the manifests of its projects, and of the folders that they depend on.
func (g *graph) compare(s *engine.Snapshot, lock *model.Lock, projects []js.Project) {
	base := js.Drift{Lock: lock, Members: js.ByDir(projects), Overridden: g.replaced, LocksPeers: g.needsPeers}
	for _, project := range projects {
		if project.Manifest != nil {
			lock.Manifests = append(lock.Manifests, g.compareProject(base, project))
		}
	}
	for i := range g.nodes {
		switch n := &g.nodes[i]; {
		case n.member, n.extraneous, g.version < 2:
		case n.local() && !n.asked:
			js.Depart(s, lock, n.path)
		case n.pkg.Source.Kind == model.FromPath:
			g.compareFolder(s, base, n)
		}
	}
}

func (g *graph) compareProject(drift js.Drift, project js.Project) *model.Manifest {
	m, own := project.Manifest, g.byPath[installPath(project)]
	switch {
	case project.Dir != "." && g.version < 2: // which keeps no trace of a member's own needs
		return js.Drift{Manifest: m}.Compare()
	case project.Dir != "." && own == nil:
		return js.Unlocked(m)
	}
	drift.Manifest = m
	for _, d := range m.Dependencies {
		if own != nil || d.Section != js.Peer { // version 1 has no peers
			drift.Wanted = append(drift.Wanted, d)
		}
	}
	result := g.compareEntry(drift, installPath(project))
	if name := m.Name.Value; project.Dir != "." && name != "" && g.find(g.appendScopes(nil, ""), name) != own {
		result.Requirements = append(result.Requirements, m.Unknown())
	}
	return result
}

// compareFolder is for a `file:` dependency. npm locks what one needs only if it is below the project.
// If it is copied rather than linked, `npm ci` does not look into it.
func (g *graph) compareFolder(s *engine.Snapshot, drift js.Drift, n *node) {
	dir := path.Clean(strings.TrimPrefix(n.pkg.Source.URL.Value, "file:"))
	if _, member := drift.Members[dir]; member || !js.Inside(dir) {
		return
	}
	if drift.Manifest = js.Folder(s, drift.Lock, dir); drift.Manifest == nil {
		return
	}
	drift.Wanted, drift.Soft = drift.Manifest.Dependencies, !n.local()
	if !n.local() {
		drift.Wanted = js.Without(drift.Wanted, js.Dev)
	}
	result := g.compareEntry(drift, n.path.Value)
	if !n.local() {
		js.Advise(result, update(drift.Lock, n.folder.Value))
	}
	drift.Lock.Manifests = append(drift.Lock.Manifests, result)
}

// compareEntry compares what is wanted with the entry at an install path.
func (g *graph) compareEntry(drift js.Drift, at string) *model.Manifest {
	own, scopes := g.byPath[at], g.appendScopes(nil, at)
	drift.Find = func(d js.Dependency) js.Record {
		target := g.find(scopes, d.Name.Value).target()
		if own == nil { // version 1 records nothing of the project
			return js.Record{Dependency: d, Target: target}
		}
		return js.Unrecorded(d, target)
	}
	if own != nil {
		for i, need := range own.needs {
			drift.Records = append(drift.Records, js.Record{Dependency: need, Target: own.targets[i].target()})
		}
	}
	result := drift.Compare()
	for i, wanted := range drift.Wanted {
		r := &result.Requirements[i]
		// Version 1 leaves no trace of an optional package that could not be installed.
		r.Soft = r.Soft || own == nil && wanted.Optional && r.Fit == model.Absent
		// An install keeps the commit that is locked, and even an update keeps the package behind an alias.
		switch spec := js.ParseSpec(r.Wanted.Value); {
		case r.Fit != model.Unsatisfied, r.Help != "":
		case spec.Kind == js.Git:
			r.Help = update(drift.Lock, r.Name.Value)
		case spec.Alias != "" && spec.Alias != g.find(scopes, r.Name.Value).pkg.Name.Value:
			r.Help = "remove the entry " + g.find(scopes, r.Name.Value).path.Value + " from the lock, and " + drift.Lock.RelockHelp()
		}
	}
	return result
}

func update(lock *model.Lock, name string) string {
	return locks.Run(lock.File.Dir(), "npm update "+locks.Quote(name)+" --package-lock-only")
}
