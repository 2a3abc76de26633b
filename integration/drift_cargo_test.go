//go:build integration

package integration_test

import (
	"path"
	"strings"
	"testing"
)

func cargoDrift(t *testing.T, release string) driftTool {
	var crates []crate
	for _, name := range driftNames {
		for _, version := range driftVersions {
			c := crate{Name: name, Version: version, files: tree{"Cargo.toml": crateManifest(name, version, ""), "src/lib.rs": ""}}
			for _, need := range driftNeeds[name] {
				c.Needs = append(c.Needs, crateNeed{Name: need, Range: "^" + version[:1]})
			}
			c.Features = map[string][]string{"more": {}}
			if name == "hazel" {
				c.Needs, c.Features["more"] = []crateNeed{{"larch", "^1", true}}, []string{"larch"}
			}
			crates = append(crates, c)
		}
	}
	return driftTool{
		packageManager: packageManager{
			program: "cargo", release: release, relock: "cargo update --workspace", lockFile: "Cargo.lock",
			locked: world{files: tree{cargoConfig: newCrateRegistry(t, crates...)}},
		},
		frozen: "cargo fetch --locked", entry: tomlEntry, invent: func(d dice) driftProject { return newCargoProject(d) },
	}
}

type cargoManifest struct {
	Package struct {
		Name        string `toml:"name"`
		Version     string `toml:"version"`
		Edition     string `toml:"edition"`
		Description string `toml:"description,omitempty"`
	} `toml:"package"`
	Main      cargoNeeds             `toml:"dependencies,omitempty"`
	Dev       cargoNeeds             `toml:"dev-dependencies,omitempty"`
	Build     cargoNeeds             `toml:"build-dependencies,omitempty"`
	Target    map[string]cargoTarget `toml:"target,omitempty"`
	Features  map[string][]string    `toml:"features,omitempty"`
	Workspace *cargoWorkspace        `toml:"workspace,omitempty"`
	Patch     map[string]cargoNeeds  `toml:"patch,omitempty"`
}

type cargoNeeds = map[string]*cargoNeed

type cargoNeed struct {
	Version   string   `toml:"version,omitempty"`
	Package   string   `toml:"package,omitempty"`
	Path      string   `toml:"path,omitempty"`
	Workspace bool     `toml:"workspace,omitempty"`
	Optional  bool     `toml:"optional,omitempty"`
	Features  []string `toml:"features,omitempty"`
}

type cargoTarget struct {
	Main cargoNeeds `toml:"dependencies"`
}

type cargoWorkspace struct {
	Members []string   `toml:"members"`
	Exclude []string   `toml:"exclude,omitempty"`
	Shared  cargoNeeds `toml:"dependencies,omitempty"`
}

type cargoProject struct {
	dice
	// manifests are by folder.
	manifests map[string]*cargoManifest
	root      *cargoManifest
}

func newCargoProject(d dice) *cargoProject {
	p := &cargoProject{dice: d, manifests: map[string]*cargoManifest{}}
	p.root = p.newManifest(".")
	if !d.oneIn(3) {
		// A folder that the root depends on is a member unless it is excluded.
		p.root.Workspace = &cargoWorkspace{Members: pick(d, []string{"crates/*"}, []string{"crates/one", "crates/two"}), Exclude: pick(d, nil, []string{"local"})}
		p.root.Main[p.newManifest("crates/one").Package.Name] = &cargoNeed{Path: "crates/one", Version: pick(d, "", "1")}
		p.newManifest("crates/two")
	}
	for _, feature := range []func(){p.addFolder, p.addAlias, p.addPatch, p.addForTarget, p.inherit} {
		if d.oneIn(3) {
			feature()
		}
	}
	return p
}

func (p *cargoProject) newManifest(dir string) *cargoManifest {
	m := &cargoManifest{}
	m.Package.Name, m.Package.Version, m.Package.Edition = "own-"+strings.Replace(path.Base(dir), ".", "app", 1), "1.0.0", "2021"
	p.add(&m.Main).Optional = p.oneIn(4)
	for range p.IntN(3) {
		p.add(pick(p.dice, &m.Main, &m.Dev, &m.Build))
	}
	p.manifests[dir] = m
	return m
}

func (p *cargoProject) anyRange() string {
	return pick(p.dice, "1", "1.0.0", "1.1", "~1.1", "2", ">=1", "*", ">=1, <2")
}

func (p *cargoProject) add(section *cargoNeeds) *cargoNeed {
	need := &cargoNeed{Version: p.anyRange(), Features: pick(p.dice, nil, nil, []string{"more"})}
	set(section, pick(p.dice, driftNames...), need)
	return need
}

func (p *cargoProject) addFolder() {
	if p.manifests["local/kit"] == nil {
		p.root.Main[p.newManifest("local/kit").Package.Name] = &cargoNeed{Path: "local/kit"}
	}
}

func (p *cargoProject) addAlias() {
	p.root.Main["nickname"] = &cargoNeed{Package: pick(p.dice, driftNames...), Version: pick(p.dice, "1", "2")}
}

func (p *cargoProject) addPatch() {
	m := &cargoManifest{Package: p.root.Package}
	m.Package.Name, m.Package.Version, m.Features = "rowan", "1.1.0", map[string][]string{"more": {}}
	p.manifests["local/rowan"] = m
	set(&p.root.Patch, "crates-io", cargoNeeds{"rowan": {Path: "local/rowan"}})
}

func (p *cargoProject) addForTarget() {
	var target cargoTarget
	p.add(&target.Main)
	set(&p.root.Target, "cfg(windows)", target)
}

func (p *cargoProject) inherit() {
	if workspace := p.root.Workspace; workspace != nil {
		name := pick(p.dice, driftNames...)
		set(&workspace.Shared, name, &cargoNeed{Version: p.anyRange()})
		p.manifests["crates/two"].Main[name] = &cargoNeed{Workspace: true}
	}
}

func (p *cargoProject) files() tree {
	files := tree{}
	for dir, m := range p.manifests {
		files[path.Join(dir, "Cargo.toml")], files[path.Join(dir, "src/lib.rs")] = tomlText(m), "\n"
	}
	return files
}

func (p *cargoProject) edits(tree) map[string]func() {
	m := p.manifests[pickKey(p.dice, p.manifests)]
	// change applies to a dependency on the registry.
	change := func(section cargoNeeds, edit func(*cargoNeed)) func() {
		return func() {
			if need := section[pickKey(p.dice, section)]; need != nil && need.Path == "" && !need.Workspace {
				edit(need)
			}
		}
	}
	newRange := func(need *cargoNeed) { need.Version = pick(p.dice, p.anyRange(), "=1.0.0") }
	edits := map[string]func(){
		"add":              func() { p.add(&m.Main) },
		"add-dev":          func() { p.add(&m.Dev) },
		"add-build":        func() { p.add(&m.Build) },
		"add-optional":     func() { p.add(&m.Main).Optional = true },
		"add-for-target":   p.addForTarget,
		"add-alias":        p.addAlias,
		"add-folder":       p.addFolder,
		"add-patch":        p.addPatch,
		"remove-patch":     func() { p.root.Patch = nil },
		"remove":           func() { delete(m.Main, pickKey(p.dice, m.Main)) },
		"remove-dev":       func() { m.Dev = nil },
		"move-to-build":    func() { m.Build, m.Dev = m.Dev, m.Build },
		"rename-alias":     func() { rekey(p.root.Main, "nickname", "byname") },
		"change-range":     change(m.Main, newRange),
		"change-dev-range": change(m.Dev, newRange),
		"widen":            change(m.Main, func(need *cargoNeed) { need.Version = ">=0.1" }),
		"ask-for-feature":  change(m.Main, func(need *cargoNeed) { need.Features = []string{"more"} }),
		"toggle-optional":  change(m.Main, func(need *cargoNeed) { need.Optional = !need.Optional }),
		"add-feature":      func() { set(&m.Features, "quiet", []string{}) },
		"describe":         func() { m.Package.Description = "It has no bearing on the lock." },
		"bump-member":      func() { m.Package.Version = "1.2.0" },
		"rename-root":      func() { p.root.Package.Name = "own-renamed" },
	}
	if workspace := p.root.Workspace; workspace != nil {
		edits["inherit"] = p.inherit
		edits["change-inherited"] = change(workspace.Shared, newRange)
		edits["new-member"] = func() { p.newManifest("crates/three") }
		edits["delete-member"] = func() { delete(p.manifests, "crates/two") }
		edits["move-member"] = func() { rekey(p.manifests, "crates/two", "crates/second") }
		edits["unlist-member"] = func() { workspace.Exclude = append(workspace.Exclude, "crates/two") }
	}
	if kit := p.manifests["local/kit"]; kit != nil {
		edits["folder-adds"] = func() { p.add(pick(p.dice, &kit.Main, &kit.Dev)) }
	}
	return edits
}
