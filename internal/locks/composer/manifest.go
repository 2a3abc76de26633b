package composer

import (
	"cmp"
	"crypto/md5"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/canonjson"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A manifest is one composer.json.
type manifest struct {
	file *engine.File
	// standsFor has its own name, and those that it replaces or provides.
	standsFor           []string
	require, requireDev []model.Requirement
	registries          []model.Registry
	contentHash         string
	// merged says that a plugin adds the requirements of other files.
	merged   bool
	lockless bool
}

var manifestParser = &engine.Parser[*manifest]{Parse: parseManifest}

// loadManifest reads a composer.json by itself. It returns nil if it cannot be read.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	m, ok := manifestParser.Get(s, f)
	if !ok {
		return nil
	}
	return m.model()
}

func (m *manifest) model() *model.Manifest {
	result := &model.Manifest{
		File: m.file, Ecosystem: model.Composer, Requirements: slices.Concat(m.require, m.requireDev), Registries: m.registries,
	}
	if len(result.Requirements) > 0 && !m.lockless {
		result.Lock = locks.In(m.file.Dir(), create)
	}
	return result
}

func parseManifest(r *engine.Reading) (*manifest, error) {
	root, err := tree.JSON(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	m := &manifest{
		file: r.File, standsFor: append(substitutes(root), strings.ToLower(root.Get("name").Value())),
		require: links(root.Get("require")), requireDev: links(root.Get("require-dev")), contentHash: contentHash(root),
		merged: root.Get("extra", "merge-plugin") != nil, lockless: root.Get("config", "lock").Value() == "false",
	}
	for _, repository := range slices.Concat(root.Get("repositories").Items(), root.Get("repositories").Members()) {
		if url := repository.Get("url"); url != nil {
			m.registries = append(m.registries, model.Registry{URL: url.Text(), Role: model.BoundRegistry})
		}
	}
	return m, cmp.Or(root.Want(tree.Map), wantMap(root.Get("require")), wantMap(root.Get("require-dev")))
}

// wantMap allows an empty list, which is how PHP writes an empty map.
func wantMap(node *tree.Node) error {
	if node.Kind() == tree.List && len(node.Items()) == 0 {
		return nil
	}
	return node.Want(tree.Map)
}

// links returns the packages that a map names. A name without a vendor is part of the platform, as "php" is.
func links(node *tree.Node) []model.Requirement {
	var all []model.Requirement
	for _, link := range node.Members() {
		if name := lower(link.Key()); strings.Contains(name.Value, "/") {
			all = append(all, model.Requirement{Name: name, Wanted: link.Text()})
		}
	}
	return all
}

// substitutes returns the names that a package replaces or provides.
func substitutes(pkg *tree.Node) []string {
	var names []string
	for _, link := range slices.Concat(pkg.Get("replace").Members(), pkg.Get("provide").Members()) {
		names = append(names, strings.ToLower(link.Key().Value))
	}
	return names
}

func lower(name model.Text) model.Text {
	name.Value = strings.ToLower(name.Value)
	return name
}

// contentHash follows Composer's Locker: only the top level is sorted.
func contentHash(root *tree.Node) string {
	members := canonjson.Pick(root, "name", "version", "require", "require-dev", "conflict", "replace", "provide",
		"minimum-stability", "prefer-stable", "repositories", "extra")
	if platform := root.Get("config", "platform"); platform != nil && platform.Kind() != tree.Null {
		members = append(members, canonjson.Member{Key: "config", Value: canonjson.Object(canonjson.Pick(root.Get("config"), "platform")...)})
	}
	slices.SortFunc(members, func(a, b canonjson.Member) int { return cmp.Compare(a.Key, b.Key) })
	sum := md5.Sum(canonjson.PHP(canonjson.Object(members...)))
	return hex.EncodeToString(sum[:])
}
