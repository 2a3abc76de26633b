package pnpm

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

var sectionOrder = []js.Section{js.Optional, js.Prod, js.Dev, js.Peer}

func (d *drift) compare() {
	root, globs := d.lock.File.Dir(), d.workspace.Get("packages")
	projects := js.PnpmMembers.Projects(d.s, root, globs.Values())
	d.members, d.overrides = js.ByDir(projects), js.ReadOverrides(d.root.Get("overrides"), nil)
	d.memberNames = make(map[string]*js.Manifest, len(projects))
	for _, project := range projects {
		if project.Manifest != nil {
			d.memberNames[project.Manifest.Name.Value] = project.Manifest
		}
	}
	d.findRelease()
	d.readExtensions()
	known := d.compareImporters(globs != nil)
	for _, project := range projects {
		// Without a shared lock, each member has its own.
		own := project.Dir != "." && d.s.File(path.Join(root, project.Dir, d.lock.File.Name())) != nil
		if !known[project.Dir] && !own && project.Manifest != nil {
			d.lock.Manifests = append(d.lock.Manifests, d.compareProject(project.Manifest, importer{}))
		}
	}
	for _, pkg := range d.packages {
		if dir := path.Clean(pkg.Source.URL.Value); pkg.Source.Kind == model.FromPath && !known[dir] {
			known[dir] = true
			d.compareFolder(pkg)
		}
	}
	// A member's own lock takes its settings from a root that it does not name.
	if d.workspace != nil && !d.s.Absent(path.Join(root, js.ManifestName)) || d.manifest != nil && format.Nearest(d.s, root, workspaceName) == nil {
		d.stampOverrides()
		d.stampPatches()
		d.stampSettings()
		d.stampExtensions()
		d.stampHooks()
	}
}

// compareImporters returns the folders that the lock has. Only globs can show that one is no member.
func (d *drift) compareImporters(hasGlobs bool) map[string]bool {
	known := map[string]bool{}
	var gone []model.Text
	for _, im := range d.importers {
		known[im.dir.Value] = true
		m, found := js.PnpmMembers.Manifest(d.s, path.Join(d.lock.File.Dir(), im.dir.Value))
		_, member := d.members[im.dir.Value]
		switch {
		case !found, m != nil && hasGlobs && !member && d.s.Listed(m.File.Path):
			gone = append(gone, im.dir)
		case m != nil:
			d.lock.Manifests = append(d.lock.Manifests, d.compareProject(m, im))
			d.stampProject(m, im)
		}
	}
	for _, dir := range gone {
		js.Depart(d.s, d.lock, dir)
	}
	return known
}

// hooked reports whether code may have changed a manifest before pnpm read it.
func (d *drift) hooked() bool { return d.root.Get("pnpmfileChecksum") != nil || d.pnpmfile() != nil }

func (d *drift) compareProject(m *js.Manifest, im importer) *model.Manifest {
	comparison := js.Drift{Lock: d.lock, Manifest: m, Order: sectionOrder, Members: d.members, LocksPeers: true, Soft: d.hooked()}
	var locked js.Catalogs
	if d.workspace != nil {
		locked, comparison.Catalogs = js.Catalogs{d.root}, js.Catalogs{d.workspace}
		if d.pluggedIn() {
			comparison.Catalogs = append(comparison.Catalogs, d.root)
		}
	}
	recorded := make(map[string]string, len(im.records))
	for _, line := range im.records {
		if strings.HasPrefix(line.Spec.Value, "runtime:") {
			continue // from `engines` or `devEngines`
		}
		record := locked.Record(line.Dependency)
		recorded[line.Name.Value], record.Target = line.Spec.Value, line.Target
		comparison.Records = append(comparison.Records, record)
	}
	for _, wanted := range d.extensions.Extend(m) {
		spec, isRecorded := recorded[wanted.Name.Value]
		overrides := d.overrides.For(m, wanted)
		if strings.HasPrefix(wanted.Spec.Value, "runtime:") || !isRecorded && d.leftOut(wanted, overrides) {
			continue
		}
		if slices.ContainsFunc(overrides, func(o js.Override) bool { return replaces(o.Spec.Value, spec) }) {
			wanted.Spec.Value = spec
		}
		comparison.Wanted = append(comparison.Wanted, wanted)
	}
	return comparison.Compare()
}

// compareFolder is for a `file:` dependency, of which the lock has the versions that it needs, but no
// ranges. A frozen install of pnpm 10 does not look into it.
func (d *drift) compareFolder(pkg *model.Package) {
	m := js.Folder(d.s, d.lock, pkg.Source.URL.Value)
	if m == nil {
		return
	}
	comparison := js.Drift{Lock: d.lock, Manifest: m, Order: sectionOrder, Overridden: d.overrides.Replace, Soft: d.hooked() || !d.mayBeNew}
	needs, specs := js.Without(d.extensions.Extend(m), js.Dev), map[string]js.Dependency{}
	for _, need := range js.Without(needs, js.Peer) {
		if !d.leftOut(need, d.overrides.For(m, need)) {
			comparison.Wanted = append(comparison.Wanted, need)
		}
	}
	for _, need := range slices.Backward(needs) {
		specs[need.Name.Value] = need
	}
	comparison.Wanted = slices.DeleteFunc(comparison.Wanted, func(need js.Dependency) bool { return need != specs[need.Name.Value] })
	for _, edge := range pkg.Edges {
		need, asked := specs[edge.Name.Value]
		peer := need.Section == js.Peer || !asked && m.Setting("peerDependenciesMeta", edge.Name.Value) != nil
		if len(edge.Targets) == 0 && edge.Kind != model.MayDangle {
			return // the lock has lost an entry, which is reported as such
		}
		if !peer && (!asked || !d.leftOut(need, d.overrides.For(m, need))) {
			comparison.Records = append(comparison.Records, js.Record{Dependency: js.Dependency{Name: edge.Name, Spec: need.Spec}, Target: target(edge)})
		}
	}
	result := comparison.Compare()
	for i, r := range result.Requirements {
		// Where the lock has a release that fits, all that it lacks is the folder's mention of it.
		if r.Fit == model.Absent || r.Fit == model.Unsatisfied {
			result.Requirements[i].Soft = r.Soft || slices.ContainsFunc(d.lock.Packages, func(other *model.Package) bool {
				return other.Name.Value == r.Name.Value && js.Satisfies(other.Version.Value, r.Wanted.Value)
			})
		}
	}
	js.Advise(result, repairHelp(d.lock.File))
	d.lock.Manifests = append(d.lock.Manifests, result)
}

// replaces reports whether a recorded spec comes from an override. A path is made relative to the member.
func replaces(override, recorded string) bool {
	return override == recorded || js.ParseSpec(override).Kind == js.Path && js.ParseSpec(recorded).Kind == js.Path
}

// leftOut reports whether the lock's settings, or the overrides that apply, keep a dependency out of it.
func (d *drift) leftOut(wanted js.Dependency, overrides []js.Override) bool {
	ignored := func(glob string) bool {
		matched, _ := path.Match(strings.ReplaceAll(glob, "/", " "), strings.ReplaceAll(wanted.Name.Value, "/", " "))
		return matched
	}
	noLinks := d.root.Get("settings", "excludeLinksFromLockfile").True()
	removes := func(spec string) bool { return spec == "-" || noLinks && strings.HasPrefix(spec, "link:") }
	member := d.memberNames[wanted.Name.Value]
	return removes(wanted.Spec.Value) || slices.ContainsFunc(overrides, func(o js.Override) bool { return removes(o.Spec.Value) }) ||
		noLinks && member != nil && !strings.HasPrefix(wanted.Spec.Value, "workspace:") && member.Meets(wanted) ||
		wanted.Section == js.Peer && !d.root.Get("settings", "autoInstallPeers").True() ||
		wanted.Section == js.Optional && slices.ContainsFunc(d.root.Get("ignoredOptionalDependencies").Values(), ignored)
}
