package bun

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

var sectionOrder = []js.Section{js.Optional, js.Dev, js.Prod, js.Peer}

func (g *graph) compare(s *engine.Snapshot) {
	projects := js.BunMembers.Projects(s, g.lock.File.Dir(), g.root.Workspaces())
	base := js.Drift{Lock: g.lock, Order: sectionOrder, Catalogs: g.catalogs(), Members: js.ByDir(projects), Overridden: g.overrides.Replace}
	known := map[string]bool{}
	var gone []model.Text
	for i := range g.projects {
		e, dir := &g.projects[i], path.Clean(g.projects[i].key.Value)
		known[dir] = true
		m, member := base.Members[dir]
		if !member {
			gone = append(gone, e.key)
		} else if m != nil {
			result := g.compareEntry(base, m, m.Dependencies, e)
			if dir != "." && m.Name.Value != "" && m.Name.Value != e.Name.Value {
				result.Requirements = append(result.Requirements, m.Unknown())
			}
			g.lock.Manifests = append(g.lock.Manifests, result)
		}
	}
	for _, dir := range gone {
		js.Depart(s, g.lock, dir)
	}
	for _, project := range projects {
		if !known[project.Dir] && project.Manifest != nil {
			g.lock.Manifests = append(g.lock.Manifests, js.Unlocked(project.Manifest))
		}
	}
	for i := range g.entries {
		e := &g.entries[i]
		if dir, found := strings.CutPrefix(e.Source.URL.Value, "file:"); found && js.Inside(dir) && !known[path.Clean(dir)] {
			known[path.Clean(dir)] = true
			g.compareFolder(base, js.Folder(s, g.lock, dir), e)
		}
	}
}

func (g *graph) catalogs() js.Catalogs {
	return js.Catalogs{g.root.Setting("workspaces"), g.root.Settings}
}

// compareFolder is for a `file:` dependency, which a frozen install does not look into.
func (g *graph) compareFolder(drift js.Drift, m *js.Manifest, e *entry) {
	if m != nil {
		// Releases differ on whether they lock what it needs for development.
		installed := *e
		installed.needs, drift.Soft = js.Without(e.needs, js.Dev), true
		g.lock.Manifests = append(g.lock.Manifests, g.compareEntry(drift, m, js.Without(m.Dependencies, js.Dev), &installed))
	}
}

func (g *graph) compareEntry(drift js.Drift, m *js.Manifest, wanted []js.Dependency, e *entry) *model.Manifest {
	drift.Manifest = m
	drift.Find = func(d js.Dependency) js.Record { return js.Unrecorded(d, g.find(e, d.Name.Value)) }
	sections := make(map[string][]js.Section, len(e.needs))
	for _, need := range e.needs {
		record := js.Catalogs{g.document}.Record(need)
		record.Target, sections[need.Name.Value] = g.find(e, need.Name.Value), append(sections[need.Name.Value], need.Section)
		drift.Records = append(drift.Records, record)
	}
	// Of a dependency that two sections repeat, some releases record only one.
	drift.Wanted = slices.DeleteFunc(slices.Clone(wanted), func(d js.Dependency) bool {
		recorded := sections[d.Name.Value]
		return !slices.Contains(recorded, d.Section) && slices.ContainsFunc(recorded, func(section js.Section) bool {
			other := m.Setting(section.String(), d.Name.Value)
			return section != js.Peer && other != nil && (other.Value() == d.Spec.Value || g.version < strictVersion)
		})
	})
	return drift.Compare()
}

// compareExtensions notes what package extensions add and the lock lacks, and the reverse. Only
// recent releases read them, so a difference is soft.
func (g *graph) compareExtensions() {
	extensions, recorded := js.ReadExtensions(g.root.Setting("packageExtensions")), g.document.Get("packageExtensions")
	if g.version < strictVersion || len(extensions) == 0 && recorded == nil {
		return
	}
	for i := range g.entries {
		e := &g.entries[i]
		if e.Source.Kind != model.FromRegistry {
			continue
		}
		added := map[js.Section][]string{}
		for _, section := range sectionOrder {
			added[section] = recorded.Get(e.Name.Value+"@"+e.Version.Value, section.String()).Values()
		}
		drift := js.Drift{Lock: g.lock, Manifest: g.root, Overridden: g.overrides.Replace, Soft: true, Wanted: extensions.For(e.Name.Value, e.Version.Value)}
		for _, need := range e.needs {
			if slices.Contains(added[need.Section], need.Name.Value) {
				drift.Records = append(drift.Records, js.Record{Dependency: need, Target: g.find(e, need.Name.Value)})
			} else { // the package's own dependency wins
				drift.Wanted = slices.DeleteFunc(drift.Wanted, func(d js.Dependency) bool { return d.Name.Value == need.Name.Value })
			}
		}
		if len(drift.Wanted)+len(drift.Records) > 0 {
			js.Note(g.lock, drift.Compare().Requirements...)
		}
	}
}
