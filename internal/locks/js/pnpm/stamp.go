package pnpm

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// stamp records a setting of which the lock keeps a copy. Versions of pnpm read different files,
// so the copy may equal any of several.
func (d *drift) stamp(what string, recorded *tree.Node, source engine.Span, copied map[string]string, actual ...map[string]string) {
	stamp := model.Stamp{
		What: what, Recorded: model.Text{Value: fmt.Sprint(copied), Span: recorded.Key().Span}, Source: source,
		// A plugin can add settings.
		Soft: d.root.Get("pnpmfileChecksum") != nil || d.workspace.Get("configDependencies") != nil,
	}
	stamp.Actual = fmt.Sprint(actual[max(0, slices.IndexFunc(actual, func(m map[string]string) bool { return maps.Equal(m, copied) }))])
	d.lock.Stamps = append(d.lock.Stamps, stamp)
}

// settingsSpan returns the first of the settings that is there, or else the file that would have it.
func (d *drift) settingsSpan(settings ...*tree.Node) engine.Span {
	if setting := cmp.Or(settings...); setting != nil {
		return setting.Key().Span
	}
	return cmp.Or(d.s.Beside(d.lock.File, workspaceName), d.s.Beside(d.lock.File, js.ManifestName)).Whole()
}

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
	// pnpm 10 prefers package.json, and pnpm 11 no longer reads it.
	inManifest := merge(d.expandOverride, resolutions, own)
	if len(inManifest) == 0 {
		inManifest = merge(d.expandOverride, shared)
	}
	d.stamp("overrides", recorded, d.settingsSpan(own, resolutions, shared), merge((*tree.Node).Value, recorded),
		inManifest, merge(d.expandOverride, cmp.Or(shared, own)), merge(d.expandOverride, resolutions, own, shared))
}

// expandOverride replaces "$NAME" with the root's spec for that dependency, and a catalog with its spec.
func (d *drift) expandOverride(override *tree.Node) string {
	dependency := js.Dependency{Name: model.Text{Value: js.OverrideTarget(override.Key().Value)}, Spec: override.Text()}
	if name, refers := strings.CutPrefix(override.Value(), "$"); refers {
		for _, section := range []js.Section{js.Dev, js.Prod, js.Optional} {
			dependency.Spec = cmp.Or(d.manifest.Setting(section.String(), name).Text(), dependency.Spec)
		}
	}
	return js.Catalogs{Holder: d.workspace}.Expand(dependency).Spec.Value
}

func (d *drift) stampPatches() {
	recorded, shared := d.root.Get("patchedDependencies"), d.workspace.Get("patchedDependencies")
	own := d.manifest.Setting("pnpm", "patchedDependencies")
	named := func(*tree.Node) string { return "patched" }
	d.stamp("patchedDependencies", recorded, d.settingsSpan(shared, own), merge(named, recorded),
		merge(named, cmp.Or(own, shared)), merge(named, cmp.Or(shared, own)), merge(named, own, shared))
	for _, patch := range recorded.Members() {
		key, hash := patch.Key().Value, cmp.Or(patch.Get("hash"), patch).Text()
		file := d.s.Beside(d.lock.File, cmp.Or(shared.Get(key), own.Get(key)).Value())
		if len(hash.Value) != hex.EncodedLen(sha256.Size) { // pnpm 9 and before used MD5
			continue
		}
		if actual, ok := patchParser.Get(d.s, file); ok {
			d.lock.Stamps = append(d.lock.Stamps, model.Stamp{What: "hash for " + key, Recorded: hash, Actual: actual, Source: file.Whole()})
		}
	}
}

var patchParser = &engine.Parser[string]{Parse: func(r *engine.Reading) (string, error) {
	stored, err := r.File.Raw()
	sum := sha256.Sum256([]byte(strings.ReplaceAll(stored, "\r\n", "\n")))
	return hex.EncodeToString(sum[:]), err
}}

// stampProject covers what an importer copies from its manifest besides dependencies.
func (d *drift) stampProject(m *js.Manifest, im importer) {
	injected := func(meta *tree.Node) map[string]string {
		names := merge(func(n *tree.Node) string { return n.Get("injected").Value() }, meta)
		maps.DeleteFunc(names, func(_, value string) bool { return value != "true" })
		return names
	}
	recorded, actual := im.node.Get("dependenciesMeta"), m.Setting("dependenciesMeta")
	if recorded != nil || actual != nil {
		d.stamp("dependenciesMeta", recorded, actual.Key().Span.Or(m.File.Whole()), injected(recorded), injected(actual))
	}
	recorded, actual = im.node.Get("publishDirectory"), m.Setting("publishConfig", "directory")
	if recorded != nil || actual != nil {
		d.lock.Stamps = append(d.lock.Stamps, model.Stamp{
			What: "publishDirectory", Recorded: recorded.Text(), Actual: actual.Value(), Source: actual.Span().Or(m.File.Whole()), Soft: d.hooked(),
		})
	}
}
