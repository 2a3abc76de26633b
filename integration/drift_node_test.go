//go:build integration

package integration_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// spareName is a package that no project has until an edit asks for it.
const spareName = "willow"

func nodeDrift(t *testing.T, release string) driftTool {
	var releases []npmRelease
	for _, name := range append([]string{"@wood/aspen", spareName}, driftNames...) {
		for _, version := range driftVersions {
			r := npmRelease{Name: name, Version: version}
			for _, need := range driftNeeds[name] {
				set(&r.Dependencies, need, "^"+version[:1]+".0.0")
			}
			switch name {
			case "hazel":
				r.OptionalDependencies = map[string]string{"larch": "^1.0.0"}
			case "maple":
				r.PeerDependencies = map[string]string{"larch": ">=1.0.0"}
			}
			releases = append(releases, r)
		}
	}
	program, _, _ := strings.Cut(release, "-")
	tool := driftTool{packageManager: packageManager{program: program, release: release}}
	tool.locked.env = append(nodeEnv(release, newNPMRegistry(t, releases...)), "NODE_COMPILE_CACHE="+t.TempDir())
	tool.invent = func(d dice) driftProject { return newNodeProject(d, release) }
	var entry string
	switch release {
	case npmRelease12:
		tool.lockFile, tool.relock, tool.frozen = "package-lock.json", "npm install --package-lock-only", "npm ci --dry-run"
		entry = `^    ".*node_modules/(.+)": \{\n(?:      "name".*\n)?      ("version": ".*"|"resolved": ".*").*\n(?:      .*\n)*    \},?\n`
	case pnpmRelease10, pnpmRelease12:
		tool.lockFile, tool.relock, tool.frozen = "pnpm-lock.yaml", "pnpm install --lockfile-only", "pnpm install --frozen-lockfile"
		entry = `^  ('?@?[^@\s]+@[^(\s]+?)(?:\(.*\))?'?:(?: \{\})?\n(?:    .*\n)*`
	case yarnRelease1:
		tool.lockFile, tool.relock, tool.frozen = "yarn.lock", "yarn install", "yarn install --frozen-lockfile"
		entry = `^"?(@?[^@\s]+)@.*:\n  (version .*)\n(?:  .*\n)*`
	case yarnRelease4:
		tool.lockFile, tool.relock, tool.frozen = "yarn.lock", "yarn install --mode update-lockfile", "yarn install --immutable"
		entry = `^".*:\n  version: .*\n  (resolution: .*)\n(?:  .*\n)*`
	case bunRelease:
		tool.lockFile, tool.relock, tool.frozen = "bun.lock", "bun install --lockfile-only", "bun install --frozen-lockfile"
		entry = `^    "(?:[^"]+/)?([^"/]+)": \[("[^"]+").*\n`
	}
	tool.entry = regexp.MustCompile("(?m)" + entry)
	return tool
}

type nodeManifest struct {
	Name        string                  `json:"name"`
	Version     string                  `json:"version"`
	Private     bool                    `json:"private"`
	Description string                  `json:"description,omitempty"`
	Bin         map[string]string       `json:"bin,omitempty"`
	Workspaces  []string                `json:"workspaces,omitempty"`
	Catalog     map[string]string       `json:"catalog,omitempty"`
	Main        map[string]string       `json:"dependencies,omitempty"`
	Dev         map[string]string       `json:"devDependencies,omitempty"`
	Optional    map[string]string       `json:"optionalDependencies,omitempty"`
	Peer        map[string]string       `json:"peerDependencies,omitempty"`
	PeerMeta    map[string]nodePeerMeta `json:"peerDependenciesMeta,omitempty"`
	Overrides   map[string]string       `json:"overrides,omitempty"`
	Resolutions map[string]string       `json:"resolutions,omitempty"`
}

func (m *nodeManifest) needs(name string) bool {
	return m.Main[name]+m.Dev[name]+m.Optional[name]+m.Peer[name] != ""
}

type nodePeerMeta struct {
	Optional bool `json:"optional"`
}

// A nodeProject is for any of the JavaScript tools. What a tool does not have stays out of its files.
type nodeProject struct {
	dice
	release string
	// manifests are by folder.
	manifests map[string]*nodeManifest
	globs     []string
	overrides map[string]string
	catalog   map[string]string
	// extensions give a package one more dependency.
	extensions map[string]string
	// settings are lines for the tool's own file.
	settings map[string]bool
}

func newNodeProject(d dice, release string) *nodeProject {
	p := &nodeProject{dice: d, release: release, manifests: map[string]*nodeManifest{}}
	p.add(p.newManifest("."), &p.manifests["."].Main)
	if !d.oneIn(3) {
		p.globs = pick(d, []string{"packages/*"}, []string{"packages/**"}, []string{"./packages/*"}, []string{"packages/one", "packages/two"},
			[]string{"packages/*", "!packages/two"}, []string{"packages/{one,two}"})
		one := p.newManifest("packages/one")
		p.newManifest("packages/two")
		if d.oneIn(2) {
			p.link(p.manifests[pick(d, ".", "packages/two")], one)
		}
	}
	for _, feature := range []func(){p.addFolder, p.addAlias, p.addOverride, p.addPeer, p.useCatalog, p.addExtension, p.addSetting} {
		if d.oneIn(3) {
			feature()
		}
	}
	return p
}

func (p *nodeProject) is(program string) bool { return strings.HasPrefix(p.release, program) }

func (p *nodeProject) newManifest(dir string) *nodeManifest {
	m := &nodeManifest{Name: "own-" + strings.Replace(path.Base(dir), ".", "app", 1), Version: "1.0.0", Private: true}
	p.manifests[dir] = m
	for range 1 + p.IntN(3) {
		p.add(m, pick(p.dice, &m.Main, &m.Main, &m.Dev, &m.Optional))
	}
	return m
}

func (p *nodeProject) anyManifest() *nodeManifest { return p.manifests[pickKey(p.dice, p.manifests)] }

func (p *nodeProject) anyRange() string {
	return pick(p.dice, "^1.0.0", "^1.0.0", "~1.0.0", "1.1.0", "^2.0.0", ">=1.0.0", "1.x", "*", "^1.1.0 || ^2.0.0")
}

// add gives a manifest a dependency that it does not have, and returns its name.
func (p *nodeProject) add(m *nodeManifest, section *map[string]string) string {
	name := pick(p.dice, slices.DeleteFunc(append([]string{"@wood/aspen"}, driftNames...), m.needs)...)
	set(section, name, p.anyRange())
	return name
}

func (p *nodeProject) link(from, to *nodeManifest) {
	spec := pick(p.dice, "workspace:*", "workspace:^", "workspace:^1.0.0")
	if p.is("npm") || p.is(yarnRelease1) {
		spec = pick(p.dice, "*", "^1.0.0")
	}
	set(&from.Main, to.Name, spec)
}

func (p *nodeProject) addFolder() {
	if p.manifests["local/kit"] != nil {
		return
	}
	protocol := "file:"
	if !p.is("npm") && !p.is("bun") {
		protocol = pick(p.dice, "file:", "link:")
	}
	set(&p.manifests["."].Main, p.newManifest("local/kit").Name, protocol+pick(p.dice, "", "./")+"local/kit")
}

func (p *nodeProject) addAlias() {
	if m := p.anyManifest(); !m.needs("nickname") {
		set(&m.Main, "nickname", "npm:"+pick(p.dice, driftNames...)+"@"+pick(p.dice, "^1.0.0", "2.0.0"))
	}
}

func (p *nodeProject) addOverride() {
	set(&p.overrides, pick(p.dice, "birch", "rowan", "larch"), pick(p.dice, "1.0.0", "^1.0.0", "2.0.0"))
}

func (p *nodeProject) addPeer() {
	m := p.anyManifest()
	switch name := p.add(m, &m.Peer); p.IntN(3) {
	case 0:
		set(&m.PeerMeta, name, nodePeerMeta{true})
	case 1:
		set(&m.Dev, name, m.Peer[name])
	}
}

func (p *nodeProject) useCatalog() {
	if root := p.manifests["."]; p.is("pnpm") || p.is(yarnRelease4) || p.is("bun") && p.globs != nil {
		name := p.add(root, &root.Main)
		set(&p.catalog, name, root.Main[name])
		root.Main[name] = "catalog:"
	}
}

func (p *nodeProject) addExtension() {
	set(&p.extensions, pick(p.dice, "alder", "birch", "rowan"), "larch")
}

func (p *nodeProject) addSetting() {
	var choices []string
	switch {
	case p.is("npm"):
		choices = []string{"legacy-peer-deps=true", "install-links=true", "save-exact=true", "install-strategy=nested"}
	case p.is("pnpm"):
		choices = []string{
			"autoInstallPeers: false", "excludeLinksFromLockfile: true", "peersSuffixMaxLength: 50", "nodeLinker: hoisted",
			"ignoredOptionalDependencies: [larch]", "injectWorkspacePackages: true", "linkWorkspacePackages: true",
		}
	case p.is(yarnRelease4):
		choices = []string{"nmHoistingLimits: workspaces", "defaultSemverRangePrefix: '~'"}
	case p.is("bun"):
		choices = []string{"peer = false", "exact = true", `linker = "hoisted"`}
	default:
		return
	}
	set(&p.settings, pick(p.dice, choices...), true)
}

func (p *nodeProject) files() tree {
	files, root := tree{}, *p.manifests["."]
	settings := strings.Join(append(slices.Sorted(maps.Keys(p.settings)), ""), "\n")
	// The sections that pnpm and Yarn spell alike.
	yaml := settings + yamlSection("catalog", "%q: %q", p.catalog) + yamlSection("packageExtensions", `"%s@*": {dependencies: {%s: ^1.0.0}}`, p.extensions)
	root.Workspaces = p.globs
	switch {
	case p.is("npm"):
		root.Overrides, files[".npmrc"] = maps.Clone(p.overrides), settings
		for name := range p.overrides {
			if root.needs(name) { // npm forbids an override that contradicts the root
				root.Overrides[name] = "$" + name
			}
		}
	case p.is("pnpm"):
		root.Workspaces = nil
		files["pnpm-workspace.yaml"] = "packages: " + indentedJSON(append([]string{}, p.globs...), "") + yaml + yamlSection("overrides", "%q: %q", p.overrides)
	case p.is(yarnRelease1):
		root.Resolutions = p.overrides
	case p.is(yarnRelease4):
		root.Resolutions, files[".yarnrc.yml"] = p.overrides, "enableGlobalCache: true\n"+yaml
	case p.is("bun"):
		root.Overrides, root.Catalog, files["bunfig.toml"] = p.overrides, p.catalog, "[install]\n"+settings
	}
	for dir, m := range p.manifests {
		files[path.Join(dir, "package.json")] = indentedJSON(m, "  ")
	}
	files["package.json"] = indentedJSON(root, "  ")
	return files
}

func indentedJSON[T any](value T, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // plain data, written to memory
	return text.String()
}

func yamlSection(name, format string, entries map[string]string) string {
	if len(entries) == 0 {
		return ""
	}
	text := name + ":\n"
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		text += "  " + fmt.Sprintf(format, key, entries[key]) + "\n"
	}
	return text
}
