// Package npm reads package-lock.json and npm-shrinkwrap.json, versions 1 to 4.
package npm

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

const (
	newestVersion = 4
	modules       = "node_modules/"
	// maxPath is the longest install path, and is what Linux allows.
	maxPath = 4096
)

// A lockFile is a lock whose edges are still text.
type lockFile struct {
	// version is 0 for a shrinkwrap from before npm 5, which has neither hashes nor edges.
	version int
	entries []entry
	// hasPeers says that some entry is there as a peer, so that npm was not told to leave peers out.
	hasPeers bool
	// hasRequires says that a lock of version 1 has edges, as those of npm 5.0 do not.
	hasRequires bool
	// extensionsHash is of the package extensions that it was made with.
	extensionsHash model.Text
}

// An entry is one folder of the installed tree.
type entry struct {
	// path is the install path. It is "" for the project.
	path model.Text
	// folder is the name under which it is installed, and is empty outside node_modules. name is
	// what the entry says that it really is.
	folder, name                 model.Text
	version, resolved, integrity model.Text
	needs                        []js.Dependency
	binaries                     []string
	// loose has the dependencies that it bundles, or accepts in further versions.
	loose map[string]bool
	patch *patch

	link, bundled, shrinkwrapped, extraneous, peer bool
}

// A patch is what the lock records of one that is applied to an entry.
type patch struct {
	path      string
	integrity model.Text
}

func (e *entry) local() bool { return e.folder.Value == "" }

var lockParser = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.JSONSkipping(r, unread)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	version, packages, nested := root.Get("lockfileVersion"), root.Get("packages"), root.Get("dependencies")
	if err := cmp.Or(root.Want(tree.Map), version.Want(tree.Number), packages.Want(tree.Map), nested.Want(tree.Map)); err != nil {
		return nil, err
	}
	lock := &lockFile{}
	if lock.version, _ = strconv.Atoi(version.Value()); lock.version > newestVersion {
		r.Newer(version.Span())
	}
	if packages == nil {
		lock.version, lock.hasRequires = min(lock.version, 1), root.Get("requires").True()
		return lock, lock.readNested(nested, "")
	}
	lock.version, lock.extensionsHash.Value = max(lock.version, 2), packages.Get("", "packageExtensionsHash").Value()
	lock.entries = make([]entry, len(packages.Members()))
	errs := make([]error, len(lock.entries))
	inParallel(len(errs), func(i int) { errs[i] = lock.entries[i].read(packages.Members()[i]) })
	for i := range lock.entries {
		lock.hasPeers = lock.hasPeers || lock.entries[i].peer
	}
	return lock, cmp.Or(errs...)
}

// unread names the bulky fields of an entry that say nothing about pins.
func unread(key string, depth int) bool {
	return depth == 3 && (key == "engines" || key == "funding" || key == "cpu" || key == "os")
}

func (e *entry) read(node *tree.Node) error {
	if err := cmp.Or(e.readCommon(node), node.Get("name").Want(tree.String)); err != nil {
		return err
	}
	e.path, e.name, e.binaries = node.Key(), node.Get("name").Text(), js.Binaries(node)
	if len(e.path.Value) > maxPath {
		return tooLong(node)
	}
	if at := strings.LastIndex("/"+e.path.Value, "/"+modules); at >= 0 {
		e.folder = e.path.Slice(at+len(modules), len(e.path.Value))
	}
	e.link, e.bundled = node.Get("link").True(), node.Get("inBundle").True()
	e.shrinkwrapped, e.extraneous = node.Get("hasShrinkwrap").True(), node.Get("extraneous").True()
	if bundles, accepts := node.Get("bundleDependencies"), node.Get("acceptDependencies"); bundles != nil || accepts != nil {
		e.loose = map[string]bool{}
		for _, name := range bundles.Values() {
			e.loose[name] = true
		}
		for _, accepted := range accepts.Members() {
			e.loose[accepted.Key().Value] = true
		}
	}
	if patched := node.Get("patched"); patched != nil {
		e.patch = &patch{patched.Get("path").Value(), patched.Get("integrity").Text()}
	}
	var err error
	e.needs, err = js.Dependencies(node)
	return err
}

func (e *entry) readCommon(node *tree.Node) error {
	version, resolved, integrity := node.Get("version"), node.Get("resolved"), node.Get("integrity")
	if resolved.Kind() <= tree.Bool { // npm 6 writes false
		resolved = nil
	}
	if integrity.Kind() == tree.Null {
		integrity = nil
	}
	e.version, e.resolved, e.integrity, e.peer = version.Text(), resolved.Text(), integrity.Text(), node.Get("peer").True()
	return cmp.Or(node.Want(tree.Map), version.Want(tree.String), resolved.Want(tree.String), integrity.Want(tree.String))
}

// readNested reads version 1, giving each entry the install path that later versions spell out.
func (l *lockFile) readNested(dependencies *tree.Node, parent string) error {
	for _, node := range dependencies.Members() {
		e := entry{folder: node.Key(), bundled: node.Get("bundled").True()}
		e.path = model.Text{Value: path.Join(parent, modules) + "/" + e.folder.Value, Span: e.folder.Span}
		if len(e.path.Value) > maxPath {
			return tooLong(node)
		}
		var err error
		if requires := node.Get("requires"); requires.Kind() != tree.Bool {
			e.needs, err = js.AppendSection(nil, requires, js.Prod)
		}
		if err := cmp.Or(e.readCommon(node), err, node.Get("dependencies").Want(tree.Map)); err != nil {
			return err
		}
		// The version doubles as the spec of anything that is not a plain release.
		if spec := js.ParseSpec(e.version.Value); spec.Alias != "" {
			e.name, e.version = js.SplitText(e.version.Slice(len("npm:"), len(e.version.Value)))
		} else if spec.Kind != js.Release {
			e.resolved, e.version = e.version, model.Text{}
		}
		l.entries = append(l.entries, e)
		if err := l.readNested(node.Get("dependencies"), e.path.Value); err != nil {
			return err
		}
	}
	return nil
}

func tooLong(node *tree.Node) error {
	return engine.Problemf(node.Key().Span, "the install path is longer than the limit of %d bytes", maxPath)
}
