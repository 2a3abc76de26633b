//go:build integration

package integration_test

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

// tomlEntry matches a package in uv.lock or Cargo.lock, with the tables that belong to it.
var tomlEntry = regexp.MustCompile(`(?m)^\[\[package\]\]\n(name = .*)\n(version = .*)\n(?:.+\n)*(?:\n\[package\..*\n(?:.+\n)*)*`)

func uvDrift(t *testing.T, release string) driftTool {
	server := newPyServer(t)
	for _, name := range driftNames {
		for _, version := range driftVersions {
			r := pyRelease{name: name, version: version}
			for _, need := range driftNeeds[name] {
				r.requires = append(r.requires, need+">="+version[:1])
			}
			if name != "larch" {
				r.requires = append(r.requires, "larch; extra == 'more'")
			}
			for _, index := range []string{"simple", "other"} {
				server.add(index, r.wheel().at("202"+version[:1]+"-01-01T00:00:00Z"))
			}
		}
	}
	return driftTool{
		packageManager: packageManager{
			program: "uv", release: release, relock: "uv lock", lockFile: "uv.lock",
			locked: world{env: []string{"UV_PYTHON_DOWNLOADS=never", "UV_PYTHON=" + installed(t, "python-3.11")}},
		},
		frozen: "uv lock --check", entry: tomlEntry, invent: func(d dice) driftProject { return newUVProject(d, server.URL) },
	}
}

type uvManifest struct {
	Project struct {
		Name         string              `toml:"name"`
		Version      string              `toml:"version"`
		Description  string              `toml:"description,omitempty"`
		Python       string              `toml:"requires-python"`
		Dependencies []string            `toml:"dependencies"`
		Extras       map[string][]string `toml:"optional-dependencies,omitempty"`
	} `toml:"project"`
	Groups map[string][]string `toml:"dependency-groups,omitempty"`
	Tool   struct {
		UV uvSettings `toml:"uv"`
	} `toml:"tool"`
}

type uvSettings struct {
	Package      bool                `toml:"package,omitempty"`
	Resolution   string              `toml:"resolution,omitempty"`
	Prerelease   string              `toml:"prerelease,omitempty"`
	ForkStrategy string              `toml:"fork-strategy,omitempty"`
	ExcludeNewer string              `toml:"exclude-newer,omitempty"`
	LinkMode     string              `toml:"link-mode,omitempty"`
	Environments []string            `toml:"environments,omitempty"`
	Constraints  []string            `toml:"constraint-dependencies,omitempty"`
	Overrides    []string            `toml:"override-dependencies,omitempty"`
	Workspace    map[string][]string `toml:"workspace,omitempty"`
	Sources      map[string]uvSource `toml:"sources,omitempty"`
	Index        []uvIndex           `toml:"index,omitempty"`
}

type uvSource struct {
	Workspace bool   `toml:"workspace,omitempty"`
	Path      string `toml:"path,omitempty"`
	Editable  bool   `toml:"editable,omitempty"`
	Index     string `toml:"index,omitempty"`
}

type uvIndex struct {
	Name     string `toml:"name"`
	URL      string `toml:"url"`
	Default  bool   `toml:"default,omitempty"`
	Explicit bool   `toml:"explicit,omitempty"`
}

type uvProject struct {
	dice
	// manifests are by folder.
	manifests map[string]*uvManifest
	root      *uvManifest
	settings  *uvSettings
}

func newUVProject(d dice, server string) *uvProject {
	p := &uvProject{dice: d, manifests: map[string]*uvManifest{}}
	p.root = p.newManifest(".")
	p.settings = &p.root.Tool.UV
	p.settings.Index = []uvIndex{{Name: "other", URL: server + "/other", Explicit: true}, {Name: "main", URL: server + "/simple", Default: true}}
	if d.oneIn(2) {
		set(&p.settings.Workspace, "members", pick(d, []string{"libs/*"}, []string{"libs/one", "libs/two"}))
		p.depend(p.newManifest("libs/one"), uvSource{Workspace: true})
		p.newManifest("libs/two")
	}
	for _, feature := range []func(){p.addFolder, p.addConstraint, p.addOverride, p.addSetting, p.bindToIndex, p.addOwnExtra} {
		if d.oneIn(3) {
			feature()
		}
	}
	return p
}

func (p *uvProject) newManifest(dir string) *uvManifest {
	m := &uvManifest{}
	m.Project.Name, m.Project.Version = "own-"+strings.Replace(path.Base(dir), ".", "app", 1), "1.0.0"
	m.Project.Python = pick(p.dice, ">=3.9", ">=3.10", ">=3.9,<4", "~=3.10")
	for _, i := range p.Perm(len(driftNames))[:1+p.IntN(3)] {
		m.Project.Dependencies = append(m.Project.Dependencies, p.requirement(driftNames[i]))
	}
	if p.oneIn(2) {
		set(&m.Project.Extras, "Fast_Path", []string{p.anyRequirement()})
	}
	if p.oneIn(2) {
		set(&m.Groups, pick(p.dice, "dev", "lint"), []string{p.anyRequirement()})
	}
	p.manifests[dir] = m
	return m
}

var uvMarkers = []string{
	"sys_platform == 'win32'", "python_version < '3.11'", "python_version >= '3.8'", "platform_system != 'Linux'",
	"python_full_version >= '3.10.2' and os_name == 'posix'", "sys_platform == 'darwin' or python_version > '3.11'",
}

// requirement makes one up. Version 1.1.0 satisfies each, so that any number of them can be locked together.
func (p *uvProject) requirement(name string) string {
	text := name + pick(p.dice, "", "", "", "[more]") + pick(p.dice, "", ">=1", ">=1.0,<2", "~=1.0", "==1.1.0", "==1.*", "!=1.0.0")
	if p.oneIn(4) {
		text += "; " + pick(p.dice, uvMarkers...)
	}
	return text
}

func (p *uvProject) anyRequirement() string { return p.requirement(pick(p.dice, driftNames...)) }

func (p *uvProject) depend(on *uvManifest, source uvSource) {
	p.root.Project.Dependencies = append(p.root.Project.Dependencies, on.Project.Name)
	set(&p.settings.Sources, on.Project.Name, source)
}

func (p *uvProject) addFolder() {
	if p.manifests["local/kit"] == nil {
		kit := p.newManifest("local/kit")
		kit.Project.Python = ">=3.8" // it must run wherever the root does
		p.depend(kit, uvSource{Path: "local/kit", Editable: p.oneIn(2)})
	}
}

func (p *uvProject) addConstraint() {
	p.settings.Constraints = append(p.settings.Constraints, pick(p.dice, driftNames...)+pick(p.dice, "<2", "<3"))
}

func (p *uvProject) addOverride() {
	p.settings.Overrides = []string{pick(p.dice, driftNames...) + "==" + pick(p.dice, driftVersions...)}
}

func (p *uvProject) bindToIndex() {
	set(&p.settings.Sources, p.root.Project.Dependencies[0][:5], uvSource{Index: "other"})
}

func (p *uvProject) addOwnExtra() {
	set(&p.root.Project.Extras, "slow", []string{p.anyRequirement()})
	set(&p.root.Project.Extras, "all", []string{"own-app[slow]"})
}

func (p *uvProject) addSetting() {
	s := p.settings
	pick(p.dice,
		func() { s.Resolution = pick(p.dice, "lowest", "lowest-direct", "highest") },
		func() { s.Prerelease = "allow" },
		func() { s.ForkStrategy = "fewest" },
		func() { s.ExcludeNewer = pick(p.dice, "2021-06-01T00:00:00Z", "2023-01-01T00:00:00Z") },
		func() { s.LinkMode = "copy" },
		func() { s.Environments = []string{"sys_platform == 'linux'"} },
		func() { s.Package = true },
	)()
}

func (p *uvProject) files() tree {
	files := tree{}
	for dir, m := range p.manifests {
		files[path.Join(dir, "pyproject.toml")] = tomlText(m)
	}
	return files
}

func tomlText[T any](value T) string {
	text, _ := toml.Marshal(value) // plain data
	return string(text)
}

func (p *uvProject) edits(tree) map[string]func() {
	m, s := p.manifests[pickKey(p.dice, p.manifests)], p.settings
	// The first dependency is always from the index, and has a name of five letters.
	first := &m.Project.Dependencies[0]
	name := (*first)[:5]
	unmarked, _, _ := strings.Cut(*first, ";")
	edits := map[string]func(){
		"add":            func() { m.Project.Dependencies = append(m.Project.Dependencies, p.anyRequirement()) },
		"remove":         func() { m.Project.Dependencies = m.Project.Dependencies[1:] },
		"change-range":   func() { *first = pick(p.dice, p.requirement(name), name+">=2", name+"==1.0.0") },
		"respell":        func() { *first = strings.ToUpper(name) + " " + strings.ReplaceAll((*first)[5:], "'", `"`) },
		"reorder":        func() { slices.Reverse(m.Project.Dependencies) },
		"repeat":         func() { m.Project.Dependencies = append(m.Project.Dependencies, *first) },
		"set-marker":     func() { *first = unmarked + "; " + pick(p.dice, uvMarkers...) },
		"remove-marker":  func() { *first = unmarked },
		"ask-for-extra":  func() { *first = name + "[more]" + strings.TrimPrefix((*first)[5:], "[more]") },
		"add-extra":      func() { set(&m.Project.Extras, "new", pick(p.dice, []string{}, []string{*first})) },
		"rename-extra":   func() { rekey(m.Project.Extras, "Fast_Path", pick(p.dice, "fast-path", "quick")) },
		"add-own-extra":  p.addOwnExtra,
		"add-dev":        func() { set(&m.Groups, "dev", append(m.Groups["dev"], p.anyRequirement())) },
		"rename-group":   func() { rekey(m.Groups, pickKey(p.dice, m.Groups), "checks") },
		"remove-dev":     func() { clear(m.Groups) },
		"change-python":  func() { m.Project.Python = pick(p.dice, ">=3.8", ">=3.11", ">=3.10,<3.14", ">=3.10.0") },
		"describe":       func() { m.Project.Description = "It has no bearing on the lock." },
		"bump-member":    func() { m.Project.Version = "1.1.0" },
		"add-folder":     p.addFolder,
		"add-constraint": p.addConstraint,
		"add-override":   p.addOverride,
		"add-setting":    p.addSetting,
		"bind-to-index":  p.bindToIndex,
		"change-index":   func() { s.Index[1].URL = s.Index[0].URL },
		"new-member":     func() { p.newManifest("libs/three") },
		"delete-member":  func() { delete(p.manifests, "libs/two") },
		"move-member":    func() { rekey(p.manifests, "libs/two", "libs/second") },
		"remove-setting": func() { *s = uvSettings{Workspace: s.Workspace, Sources: s.Sources, Index: s.Index} },
		"unbind":         func() { maps.DeleteFunc(s.Sources, func(_ string, source uvSource) bool { return source.Index != "" }) },
	}
	if s.Workspace != nil {
		edits["unlist-member"] = func() { s.Workspace["exclude"] = []string{"libs/two"} }
	}
	if kit := p.manifests["local/kit"]; kit != nil {
		edits["folder-adds"] = func() { kit.Project.Dependencies = append(kit.Project.Dependencies, p.anyRequirement()) }
		edits["toggle-editable"] = func() { s.Sources["own-kit"] = uvSource{Path: "local/kit", Editable: !s.Sources["own-kit"].Editable} }
	}
	return edits
}
