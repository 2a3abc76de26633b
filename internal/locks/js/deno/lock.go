package deno

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

const newestVersion = 5

// A lockFile is one deno.lock of any version, with its edges still text.
type lockFile struct {
	version     int
	entries     []entry
	resolutions []resolution
	redirected  []string
	// records has what each project asked for, by its directory. It is nil in a lock from before Deno kept them.
	records map[string]record
}

type record struct{ imports, packageJSON []specifier }

type entry struct {
	model.Package
	// key is "jsr:NAME@VERSION", "npm:NAME@VERSION_PEERS" or a URL.
	key, registry  string
	needs, mayNeed []model.Text
}

// A resolution gives a specifier the key of its entry.
type resolution struct {
	specifier
	target string
}

var lockParser = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.JSON(r)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	l, version := &lockFile{}, root.Get("version")
	if l.version, err = strconv.Atoi(cmp.Or(version.Value(), "1")); err != nil || l.version < 1 {
		return nil, engine.Problemf(version.Span(), "%q is no version of the lock's format", version.Value())
	}
	if l.version > newestVersion {
		r.Newer(version.Span())
	}
	specifiers, jsr, npm, remote := root.Get("specifiers"), root.Get("jsr"), root.Get("npm"), root.Get("remote")
	switch l.version {
	case 1:
		remote = root
	case 2:
		specifiers, npm = npm.Get("specifiers"), npm.Get("packages")
	case 3:
		specifiers, jsr, npm = root.Get("packages", "specifiers"), root.Get("packages", "jsr"), root.Get("packages", "npm")
	}
	workspace := root.Get("workspace")
	l.readWorkspace(workspace)
	for _, redirect := range root.Get("redirects").Members() {
		l.redirected = append(l.redirected, redirect.Key().Value)
	}
	linked := cmp.Or(workspace.Get("links"), workspace.Get("patches"))
	return l, cmp.Or(root.Want(tree.Map), workspace.Want(tree.Map), root.Get("packages").Want(tree.Map), l.readRemote(remote),
		l.readSpecifiers(specifiers), l.readPackages("jsr:", jsr, linked), l.readPackages("npm:", npm, linked))
}

func (l *lockFile) readWorkspace(workspace *tree.Node) {
	if workspace == nil && l.version < 4 {
		return
	}
	read := func(project *tree.Node) record {
		return record{specifiersIn(project.Get("dependencies")), specifiersIn(project.Get("packageJson", "dependencies"))}
	}
	l.records = map[string]record{".": read(workspace)}
	for _, member := range workspace.Get("members").Members() {
		l.records[member.Key().Value] = read(member)
	}
}

func (l *lockFile) readSpecifiers(section *tree.Node) error {
	for _, node := range section.Members() {
		text, target := node.Key(), node.Value()
		if l.version == 2 {
			text.Value, target = "npm:"+text.Value, "npm:"+target
		}
		s, ok := parseSpecifier(text)
		if !ok || node.Kind() != tree.String {
			return engine.Problemf(text.Span, "expected a jsr: or npm: specifier and its version")
		}
		if l.version > 3 {
			target = s.id() + "@" + target
		}
		l.resolutions = append(l.resolutions, resolution{s, target})
	}
	return section.Want(tree.Map)
}

func (l *lockFile) readRemote(section *tree.Node) error {
	for _, node := range section.Members() {
		if err := node.Want(tree.String); err != nil {
			return err
		}
		e := entry{key: node.Key().Value}
		e.Name, e.Source, e.Root = node.Key(), model.Source{Kind: model.FromURL, URL: node.Key()}, true
		e.Artifacts = []model.Artifact{{ID: "module", Hashes: digest.OptionalHex("sha256", node.Text()), Unversioned: true}}
		l.entries = append(l.entries, e)
	}
	return section.Want(tree.Map)
}

func (l *lockFile) readPackages(registry string, section, linked *tree.Node) error {
	for _, node := range section.Members() {
		if err := node.Want(tree.Map); err != nil {
			return err
		}
		e := entry{key: registry + node.Key().Value, registry: registry}
		name, release := js.SplitText(node.Key())
		e.Name = name
		e.Version, _, _ = release.Cut("_") // the peers that it was resolved with
		e.needs, e.mayNeed = slices.Concat(edgesIn(node.Get("dependencies")), edgesIn(node.Get("optionalDependencies"))), edgesIn(node.Get("optionalPeers"))
		switch integrity := node.Get("integrity").Text(); {
		case integrity.Value == "" && linked.Get(registry+name.Value+"@"+e.Version.Value) != nil:
			e.Source.Kind = model.FromPath
		case registry == "jsr:":
			e.Floating, e.Source.Implied = !js.IsExact(e.Version.Value), true
			e.Artifacts = []model.Artifact{{ID: "manifest", Hashes: digest.OptionalHex("sha256", integrity), Unversioned: true}}
		default:
			hashes := digest.SRI(integrity)
			if len(integrity.Value) == 40 && !strings.Contains(integrity.Value, "-") { // all that the registry has of its oldest releases
				hashes = digest.OptionalHex("sha1", integrity)
			}
			js.Locate(&e.Package, node.Get("tarball").Text(), hashes, false)
			e.Ecosystem, e.Source.Implied = model.NPM, node.Get("tarball") == nil
		}
		l.entries = append(l.entries, e)
	}
	return section.Want(tree.Map)
}

// edgesIn reads a list, or the map that locks before version 4 have.
func edgesIn(edges *tree.Node) []model.Text {
	return tree.Texts(slices.Concat(edges.Items(), edges.Members()))
}
