package pnpm

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// merge returns the members of some maps, of which later ones win.
func merge(value func(*tree.Node) string, nodes ...*tree.Node) map[string]string {
	merged := map[string]string{}
	for _, node := range nodes {
		for _, member := range node.Members() {
			merged[member.Key().Value] = value(member)
		}
	}
	return merged
}

func (d *drift) stampOverrides() {
	recorded, shared := d.root.Get("overrides"), d.workspace.Get("overrides")
	resolutions, own := d.manifest.Setting("resolutions"), d.manifest.Setting("pnpm", "overrides")
	value := func(nodes ...*tree.Node) string { return fmt.Sprint(merge(d.expandOverride, nodes...)) }
	// pnpm 10 prefers package.json, or merges the two.
	older := []string{value(resolutions, own, shared)}
	if len(resolutions.Members())+len(own.Members()) > 0 || d.before10() {
		older = append([]string{value(resolutions, own)}, older...)
	}
	d.stamp(reading{
		what: "overrides", recorded: model.Text{Value: fmt.Sprint(merge((*tree.Node).Value, recorded)), Span: recorded.Key().Span},
		modern: value(shared), older: older, source: d.settingsSpan(own, resolutions, shared),
	})
}

// expandOverride replaces "$NAME" with the root's spec for that dependency, and a catalog with its spec.
func (d *drift) expandOverride(override *tree.Node) string {
	dependency := js.Dependency{Name: model.Text{Value: js.OverrideTarget(override.Key().Value)}, Spec: d.manifest.Dereference(override.Text())}
	return js.Catalogs{d.workspace}.Expand(dependency).Spec.Value
}

func (d *drift) stampPatches() {
	const key = "patchedDependencies"
	recorded := d.root.Get(key)
	named := func(nodes ...*tree.Node) string {
		return fmt.Sprint(merge(func(*tree.Node) string { return "patched" }, nodes...))
	}
	d.stampField(key, model.Text{Value: named(recorded), Span: recorded.Key().Span}, named)
	for _, patch := range recorded.Members() {
		name, hash := patch.Key().Value, cmp.Or(patch.Get("hash"), patch).Text()
		file, content := js.Patch(d.s, d.lock, cmp.Or(d.workspace.Get(key, name), d.manifest.Setting("pnpm", key, name)).Text())
		if file != nil && len(hash.Value) == hex.EncodedLen(sha256.Size) { // pnpm 9 and before used MD5
			d.lock.Stamps = append(d.lock.Stamps, model.Stamp{What: "hash for " + name, Recorded: hash, Actual: hex.EncodeToString(sum(content)), Source: file.Whole()})
		}
	}
}

// sum hashes a text as pnpm does, whatever its line ends.
func sum(content string) []byte {
	digest := sha256.Sum256([]byte(strings.ReplaceAll(content, "\r\n", "\n")))
	return digest[:]
}

// recordedSettings are those under `settings` in the lock. It leaves out an optional one that has its usual value.
var recordedSettings = []struct {
	key, option, usual string
	optional           bool
}{
	{"autoInstallPeers", "auto-install-peers", "true", false},
	{"excludeLinksFromLockfile", "exclude-links-from-lockfile", "false", false},
	{"peersSuffixMaxLength", "peers-suffix-max-length", "1000", true},
	{"injectWorkspacePackages", "inject-workspace-packages", "false", true},
	{"dedupePeers", "dedupe-peers", "false", true},
}

func (d *drift) stampSettings() {
	npmrc := js.Npmrc(d.s, d.lock.File.Dir())
	for _, setting := range recordedSettings {
		recorded, shared, option := d.root.Get("settings", setting.key), d.workspace.Get(setting.key), npmrc.Text(setting.option)
		unset := shared == nil && option.Value == ""
		// pnpm 7 writes version 6 too, with other usual values.
		if recorded == nil && !setting.optional || d.prefix != "" && (unset || setting.optional) || strings.Contains(shared.Value()+option.Value, "$") {
			continue
		}
		older := cmp.Or(shared.Value(), option.Value, setting.usual)
		if d.before10() {
			older = cmp.Or(option.Value, setting.usual)
		}
		d.stamp(reading{
			what: setting.key, recorded: model.Text{Value: cmp.Or(recorded.Value(), setting.usual)},
			modern: cmp.Or(shared.Value(), setting.usual), older: []string{older},
			source: shared.Key().Span.Or(option.Span).Or(d.settingsSpan()),
			soft:   unset, // it may be set outside the repository
		})
	}
	const ignored = "ignoredOptionalDependencies"
	sorted := func(lists ...*tree.Node) string {
		return fmt.Sprint(slices.Sorted(slices.Values(cmp.Or(lists...).Values())))
	}
	if d.prefix == "" {
		d.stampField(ignored, model.Text{Value: sorted(d.root.Get(ignored))}, sorted)
	}
}

// stampProject covers what an importer copies from its manifest besides dependencies.
func (d *drift) stampProject(m *js.Manifest, im importer) {
	injected := func(meta *tree.Node) string {
		names := merge(func(n *tree.Node) string { return n.Get("injected").Value() }, meta)
		maps.DeleteFunc(names, func(_, value string) bool { return value != "true" })
		return fmt.Sprint(names)
	}
	recorded, actual := im.node.Get("dependenciesMeta"), m.Setting("dependenciesMeta")
	if recorded != nil || actual != nil {
		d.lock.Stamps = append(d.lock.Stamps, model.Stamp{
			What: "dependenciesMeta", Recorded: model.Text{Value: injected(recorded), Span: recorded.Key().Span}, Actual: injected(actual),
			Source: actual.Key().Span.Or(m.File.Whole()), Soft: d.pluggedIn(),
		})
	}
	recorded, actual = im.node.Get("publishDirectory"), m.Setting("publishConfig", "directory")
	if recorded != nil || actual != nil {
		d.lock.Stamps = append(d.lock.Stamps, model.Stamp{
			What: "publishDirectory", Recorded: recorded.Text(), Actual: actual.Value(), Source: actual.Span().Or(m.File.Whole()), Soft: d.hooked(),
		})
	}
}
