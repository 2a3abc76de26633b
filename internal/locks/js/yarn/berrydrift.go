package yarn

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

func (b berryGraph) compare(s *engine.Snapshot) {
	members, known := js.ByDir(b.projects), map[string]bool{}
	entries := map[string]*entry{}
	for i := range b.entries {
		entries[b.entries[i].workspace.Value] = &b.entries[i]
	}
	for _, project := range b.projects {
		switch e := entries[project.Dir]; {
		case project.Manifest == nil:
		case e == nil:
			b.lock.Manifests = append(b.lock.Manifests, js.Unlocked(project.Manifest))
		default:
			b.compareProject(js.Drift{Manifest: project.Manifest, Members: members}, e)
		}
	}
	for i := range b.entries {
		e := &b.entries[i]
		if _, member := members[e.workspace.Value]; e.workspace.Value != "" && !member && !b.blind {
			js.Depart(s, b.lock, e.workspace)
		} else if dir := e.folder(); dir != "" && !known[dir] {
			known[dir] = true
			b.compareFolder(js.Folder(s, b.lock, dir), e)
		}
	}
}

func (b berryGraph) compareProject(drift js.Drift, e *entry) {
	m := drift.Manifest
	drift.Wanted = js.Without(m.Dependencies, js.Peer)
	if result := b.compareEntry(drift, e); m.Name.Value != "" && m.Name.Value != e.Name.Value {
		result.Requirements = append(result.Requirements, m.Unknown())
	}
}

// stampCopies compares the fields that an entry copies from its manifest, besides dependencies.
func (b berryGraph) stampCopies(m *js.Manifest, e *entry) {
	optional := map[string]string{}
	for _, d := range m.Setting(js.Optional.String()).Members() {
		optional[d.Key().Value+" optional"] = "true"
	}
	b.stamp(m, "bin", commands(e.node, ""), commands(m.Settings, m.Name.Value))
	b.stamp(m, "dependenciesMeta", flags(e.node.Get("dependenciesMeta"), nil), flags(m.Setting("dependenciesMeta"), optional))
	b.stamp(m, "peerDependenciesMeta", flags(e.node.Get("peerDependenciesMeta"), nil), flags(m.Setting("peerDependenciesMeta"), nil))
}

// compareFolder is for a `file:` or `portal:` dependency.
func (b berryGraph) compareFolder(m *js.Manifest, e *entry) {
	if m == nil {
		return
	}
	result := b.compareEntry(js.Drift{Manifest: m, Wanted: js.Without(m.Dependencies, js.Peer, js.Dev)}, e)
	if locks.Met(result) && strings.HasPrefix(e.reference.Value, "file:") {
		b.stamp(m, "version", e.Version.Value, cmp.Or(m.Version.Value, "0.0.0"))
	}
}

func (b berryGraph) compareEntry(drift js.Drift, e *entry) *model.Manifest {
	drift.Lock, drift.Overridden, drift.Catalogs = b.lock, b.overrides.Replace, b.catalogs
	if b.plugins { // one may keep catalogs of its own
		for _, d := range drift.Wanted {
			if b.catalogs.Expand(d).InCatalog() {
				drift.Catalogs = nil
			}
		}
	}
	for _, need := range e.needs {
		record := drift.Catalogs.Record(need)
		record.Target = b.target(record.Dependency)
		// The lock has no copy of a catalog, so a changed entry shows only as a descriptor that it lacks.
		changed := need.InCatalog() && js.ParseSpec(record.Spec.Value).Kind == js.Release && !b.overridden[need.Name.Value]
		if !changed || record.Target != nil {
			drift.Records = append(drift.Records, record)
		}
	}
	result := drift.Compare()
	result.Requirements = append(result.Requirements, comparePeers(drift.Manifest, e)...)
	if locks.Met(result) {
		b.stampCopies(drift.Manifest, e)
	}
	b.lock.Manifests = append(b.lock.Manifests, result)
	return result
}

// comparePeers returns the peers that differ. Yarn only records them, with "*" for what is no range.
func comparePeers(m *js.Manifest, e *entry) []model.Requirement {
	drift := js.Drift{Manifest: m}
	recorded := e.node.Get(js.Peer.String())
	for _, line := range recorded.Members() {
		drift.Records = append(drift.Records, js.Record{Dependency: js.Dependency{Name: line.Key(), Spec: line.Text()}})
	}
	for _, d := range js.Without(m.Dependencies, js.Prod, js.Optional, js.Dev) {
		if !js.IsRange(d.Spec.Value) && recorded.Get(d.Name.Value).Value() == "*" {
			d.Spec.Value = "*"
		}
		drift.Wanted = append(drift.Wanted, d)
	}
	return slices.DeleteFunc(drift.Compare().Requirements, func(r model.Requirement) bool { return r.Fit == model.Met })
}

// stamp compares a field that the lock copies from a manifest.
func (b berryGraph) stamp(m *js.Manifest, key, recorded, actual string) {
	if recorded != actual {
		b.lock.Stamps = append(b.lock.Stamps, model.Stamp{
			What: key, Recorded: model.Text{Value: recorded}, Actual: actual, Source: m.Setting(key).Key().Span.Or(m.File.Whole()), Soft: true,
		})
	}
}

// commands spells the `bin` of a manifest or an entry. A plain path goes by the package's name.
func commands(holder *tree.Node, name string) string {
	paths := map[string]string{}
	add := func(name string, file *tree.Node) {
		if name != "" && strings.TrimSpace(file.Value()) != "" {
			paths[path.Base(name)] = path.Clean(strings.ReplaceAll(file.Value(), `\`, "/"))
		}
	}
	add(name, holder.Get("bin"))
	for _, command := range holder.Get("bin").Members() {
		add(command.Key().Value, command)
	}
	return fmt.Sprint(paths)
}

// flags spells the settings that Yarn copies from a map of names to settings, with some that are implied.
func flags(meta *tree.Node, implied map[string]string) string {
	all := map[string]string{}
	for _, member := range meta.Members() {
		for _, key := range []string{"built", "optional", "unplugged"} {
			if flag := member.Get(key); flag != nil {
				all[member.Key().Value+" "+key] = flag.Value()
			}
		}
	}
	maps.Copy(all, implied)
	return fmt.Sprint(all)
}

// folder returns the directory, relative to the lock, of a `file:` or `portal:` entry, or "".
func (e *entry) folder() string {
	protocol, rest, _ := strings.Cut(e.reference.Value, ":")
	if protocol != "file" && protocol != "portal" {
		return ""
	}
	rest, _, _ = strings.Cut(rest, "::")
	rest, _, _ = strings.Cut(rest, "#")
	return e.resolve(rest)
}

// resolve makes a path in the entry's reference relative to the lock. It returns "" if the path
// starts from a package that is not a project.
func (e *entry) resolve(name string) string {
	name = format.Unescape(name)
	if rooted, found := strings.CutPrefix(name, "~/"); found {
		return rooted
	}
	_, locator := js.SplitDescriptor(parameter(e.reference.Value, "locator"))
	dir, found := strings.CutPrefix(locator, "workspace:")
	if !found || path.IsAbs(name) {
		return ""
	}
	return path.Join(dir, name)
}

// parameter returns one of the values that follow "::" in a reference.
func parameter(reference, key string) string {
	_, parameters, _ := strings.Cut(reference, "::")
	values, _ := url.ParseQuery(parameters) // it keeps the ones that are sound
	return values.Get(key)
}
