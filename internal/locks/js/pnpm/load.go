package pnpm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

var workspaceParser = &engine.Parser[*tree.Node]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) (*tree.Node, error) {
	root, err := tree.LossyYAML(r)
	if err != nil {
		return nil, err
	}
	return root, wantMaps(root, "catalog", "catalogs", "overrides", "patchedDependencies")
}}

// A drift compares the project's document with the manifests and the settings.
type drift struct {
	*document
	s    *engine.Snapshot
	lock *model.Lock
	// manifest is the root's, and workspace is pnpm-workspace.yaml. Either may be nil.
	manifest  *js.Manifest
	workspace *tree.Node
	// overrides has the specs that the lock's overrides give to each name.
	overrides map[string][]string
}

// load reads a pnpm-lock.yaml and compares it with its workspace. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	documents, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{
		File: f, Format: "pnpm", Ecosystem: model.NPM, Relock: "pnpm install --lockfile-only",
		OneRegistry: true,
	}
	for _, d := range documents {
		lock.Packages = append(lock.Packages, d.packages...)
	}
	d := &drift{document: documents[len(documents)-1], s: s, lock: lock, manifest: js.ManifestIn(s, f.Dir())}
	workspaceFile := s.Beside(f, workspaceName)
	d.workspace, ok = workspaceParser.Get(s, workspaceFile)
	lock.Registries = append(registries(d.workspace), js.Npmrc(s, f.Dir())...).Registries()
	if ok || workspaceFile == nil {
		d.compare()
	}
	lock.Tidy = true
	return lock
}

// registries returns those of pnpm-workspace.yaml as .npmrc would have them.
func registries(workspace *tree.Node) js.Options {
	var options js.Options
	add := func(key string, node *tree.Node) {
		if node.Kind() == tree.String {
			options = append(options, js.Option{Key: key, Value: node.Text()})
		}
	}
	add("registry", workspace.Get("registry"))
	add("registry", workspace.Get("registries", "default"))
	for _, node := range slices.Concat(workspace.Get("registries").Members(), workspace.Get("namedRegistries").Members()) {
		if key := node.Key(); strings.Contains(key.Value, "://") { // the registry's address, with its scopes below it
			names := append(node.Get("scopes").Values(), cmp.Or(node.Get("prefix").Value(), key.Value))
			for _, name := range names {
				if name == "@" { // every package with no scope of its own
					options = append(options, js.Option{Key: "registry", Value: key})
				} else {
					options = append(options, js.Option{Key: name + ":registry", Value: key})
				}
			}
		} else if key.Value != "default" {
			add(key.Value+":registry", node)
		}
	}
	return options
}

func (d *drift) compare() {
	d.overrides = map[string][]string{}
	for _, override := range d.root.Get("overrides").Members() {
		name := js.OverrideTarget(override.Key().Value)
		d.overrides[name] = append(d.overrides[name], override.Value())
	}
	root, known := d.lock.File.Dir(), map[string]bool{}
	var gone []model.Text
	for _, im := range d.importers {
		known[im.dir.Value] = true
		if m := js.ManifestIn(d.s, path.Join(root, im.dir.Value)); m != nil {
			d.lock.Manifests = append(d.lock.Manifests, d.compareProject(m, im))
			d.stampProject(m, im)
		} else {
			gone = append(gone, im.dir)
		}
	}
	for _, dir := range gone {
		js.Depart(d.s, d.lock, dir)
	}
	for _, project := range js.Projects(d.s, root, d.workspace.Get("packages").Values()) {
		// Without a shared lock, each member has its own.
		own := project.Dir != "." && d.s.File(path.Join(root, project.Dir, d.lock.File.Name())) != nil
		if !known[project.Dir] && !own && project.Manifest != nil {
			d.lock.Manifests = append(d.lock.Manifests, d.compareProject(project.Manifest, importer{}))
		}
	}
	// A member's own lock takes its settings from a root that it does not name.
	if d.workspace != nil && !d.s.Absent(path.Join(root, js.ManifestName)) || d.manifest != nil && !d.insideWorkspace() {
		d.stampOverrides()
		d.stampPatches()
	}
}

func (d *drift) insideWorkspace() bool {
	for dir := range format.Upward(d.lock.File.Dir()) {
		if d.s.Listed(path.Join(dir, workspaceName)) {
			return true
		}
	}
	return false
}

// hooked reports whether code or package extensions may have changed a manifest before pnpm read it.
func (d *drift) hooked() bool {
	return d.root.Get("pnpmfileChecksum") != nil || d.root.Get("packageExtensionsChecksum") != nil ||
		d.s.Beside(d.lock.File, ".pnpmfile.cjs") != nil
}

func (d *drift) compareProject(m *js.Manifest, im importer) *model.Manifest {
	comparison := js.Drift{Manifest: m, Soft: d.hooked(), Overridden: map[string]bool{}}
	recorded := make(map[string]string, len(im.records))
	for _, record := range im.records {
		if strings.HasPrefix(record.Spec.Value, "runtime:") {
			continue // from `engines` or `devEngines`
		}
		recorded[record.Name.Value] = record.Spec.Value
		if d.workspace != nil {
			record.Dependency = js.Catalogs{Holder: d.root}.Expand(record.Dependency)
		}
		comparison.Records = append(comparison.Records, record)
	}
	for _, wanted := range m.Dependencies {
		spec, isRecorded := recorded[wanted.Name.Value]
		switch overrides := d.overrides[wanted.Name.Value]; {
		case strings.HasPrefix(wanted.Spec.Value, "runtime:"), !isRecorded && d.leftOut(wanted):
			continue
		case slices.ContainsFunc(overrides, func(override string) bool { return replaces(override, spec) }):
			wanted.Spec.Value = spec
		default:
			wanted = js.Catalogs{Holder: d.workspace}.Expand(wanted)
		}
		comparison.Wanted = append(comparison.Wanted, wanted)
	}
	return comparison.Compare()
}

// replaces reports whether a recorded spec comes from an override. A path is made relative to the member.
func replaces(override, recorded string) bool {
	return override == recorded || js.ParseSpec(override).Kind == js.Path && js.ParseSpec(recorded).Kind == js.Path
}

// leftOut reports whether the lock's settings keep a dependency out of it.
func (d *drift) leftOut(wanted js.Dependency) bool {
	ignored := func(glob string) bool {
		matched, _ := path.Match(strings.ReplaceAll(glob, "/", " "), strings.ReplaceAll(wanted.Name.Value, "/", " "))
		return matched
	}
	return slices.Contains(d.overrides[wanted.Name.Value], "-") ||
		wanted.Section == js.Peer && (wanted.Optional || !d.root.Get("settings", "autoInstallPeers").True()) ||
		wanted.Optional && slices.ContainsFunc(d.root.Get("ignoredOptionalDependencies").Values(), ignored) ||
		strings.HasPrefix(wanted.Spec.Value, "link:") && d.root.Get("settings", "excludeLinksFromLockfile").True()
}
