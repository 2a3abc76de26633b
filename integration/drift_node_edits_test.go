//go:build integration

package integration_test

import (
	"maps"
	"slices"
	"strings"
)

func (p *nodeProject) edits(tree) map[string]func() {
	edits := p.dependencyEdits()
	maps.Copy(edits, p.memberEdits())
	maps.Copy(edits, map[string]func(){
		"add-override":     p.addOverride,
		"change-override":  func() { p.changeRange(p.overrides) },
		"remove-override":  func() { delete(p.overrides, pickKey(p.dice, p.overrides)) },
		"use-catalog":      p.useCatalog,
		"change-catalog":   func() { p.changeRange(p.catalog) },
		"add-extension":    p.addExtension,
		"remove-extension": func() { clear(p.extensions) },
		"add-setting":      p.addSetting,
		"remove-setting":   func() { clear(p.settings) },
		"describe":         func() { p.anyManifest().Description = "It has no bearing on the lock." },
		"add-bin":          func() { set(&p.anyManifest().Bin, "run-it", "run.js") },
		"rename-root":      func() { p.manifests["."].Name = "own-renamed" },
		"bump-root":        func() { p.manifests["."].Version = "1.1.0" },
	})
	return edits
}

// fromRegistry picks a dependency that is given as a plain range. It is empty if there is none.
func (p *nodeProject) fromRegistry(section map[string]string) string {
	return pick(p.dice, slices.DeleteFunc(slices.Sorted(maps.Keys(section)), func(name string) bool {
		return strings.HasPrefix(name, "own-") || strings.Contains(section[name], ":")
	})...)
}

func (p *nodeProject) changeRange(section map[string]string) { p.respecify(section, p.anyRange()) }

func (p *nodeProject) respecify(section map[string]string, spec string) {
	if name := p.fromRegistry(section); name != "" {
		section[name] = spec
	}
}

func (p *nodeProject) dependencyEdits() map[string]func() {
	m := p.anyManifest()
	move := func(from map[string]string, to *map[string]string) {
		if name := p.fromRegistry(from); name != "" {
			set(to, name, from[name])
			delete(from, name)
		}
	}
	return map[string]func(){
		"add":              func() { p.add(m, &m.Main) },
		"add-dev":          func() { p.add(m, &m.Dev) },
		"add-optional":     func() { p.add(m, &m.Optional) },
		"add-peer":         p.addPeer,
		"add-alias":        p.addAlias,
		"remove":           func() { delete(m.Main, pickKey(p.dice, m.Main)) },
		"remove-dev":       func() { delete(m.Dev, pickKey(p.dice, m.Dev)) },
		"remove-optional":  func() { delete(m.Optional, pickKey(p.dice, m.Optional)) },
		"remove-peer":      func() { m.Peer, m.PeerMeta = nil, nil },
		"change-range":     func() { p.changeRange(m.Main) },
		"change-dev-range": func() { p.changeRange(m.Dev) },
		"change-peer":      func() { p.changeRange(m.Peer) },
		"widen":            func() { p.respecify(m.Main, ">=0.1.0") },
		"to-tag":           func() { p.respecify(m.Main, "latest") },
		otherPackage: func() {
			if name := pickKey(p.dice, m.Main); name != "" && p.overrides[name] == "" {
				m.Main[name] = "npm:" + spareName + "@^1.0.0"
			}
		},
		"rename-alias":     func() { rekey(m.Main, "nickname", "byname") },
		"move-to-dev":      func() { move(m.Main, &m.Dev) },
		"move-to-optional": func() { move(m.Main, &m.Optional) },
		"move-to-main":     func() { move(m.Dev, &m.Main) },
	}
}

func (p *nodeProject) memberEdits() map[string]func() {
	edits := map[string]func(){
		"add-folder": p.addFolder,
		"new-member": func() { p.newManifest(pick(p.dice, "packages/three", "packages/one/inner")) },
		"new-empty-member": func() {
			p.manifests["packages/three"] = &nodeManifest{Name: "own-three", Version: "1.0.0"}
		},
	}
	if kit := p.manifests["local/kit"]; kit != nil {
		edits["folder-adds"] = func() { p.add(kit, &kit.Main) }
		edits["bump-folder"] = func() { kit.Version = "2.0.0" }
	}
	if one := p.manifests["packages/one"]; one != nil {
		edits["bump-member"] = func() { one.Version = pick(p.dice, "1.1.0", "2.0.0") }
		edits["rename-member"] = func() { p.manifests["packages/two"].Name = "own-second" }
		edits["move-member"] = func() { rekey(p.manifests, "packages/one", "packages/first") }
		edits["delete-member"] = func() { delete(p.manifests, pick(p.dice, "packages/one", "packages/two")) }
		edits["unlist-member"] = func() { p.globs = []string{"packages/one"} }
		edits["link-member"] = func() { p.link(p.manifests["."], one) }
	}
	return edits
}
