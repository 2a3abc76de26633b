// Package bun reads bun.lock and the registries of bunfig.toml.
package bun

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

const (
	newestVersion = 3
	// strictVersion is the first that only releases of Bun which hash tarballs write.
	strictVersion = 2
	// maxKey is the longest chain of names, and is the longest path that Linux allows.
	maxKey = 4096
	// shortCommit is how much of a commit GitHub puts in the name of an archive.
	shortCommit = 7
)

// A lockFile is a lock whose edges are still text.
type lockFile struct {
	document *tree.Node
	version  int
	// projects are the entries of `workspaces`, and entries those of `packages`.
	projects, entries []entry
}

type entry struct {
	model.Package
	// key is a project's directory, or the chain of names under which a package is installed.
	key   model.Text
	needs []js.Dependency
	// workspace is the directory of the project that the entry links to, if it does.
	workspace string
	bundled   bool
}

var lockParser = &engine.Parser[lockFile]{Interim: true, Parse: parseLock}

func parseLock(r *engine.Reading) (lockFile, error) {
	root, err := tree.JSONC(r)
	if err != nil {
		return lockFile{}, err
	}
	version, projects, packages := root.Get("lockfileVersion"), root.Get("workspaces"), root.Get("packages")
	number, _ := strconv.Atoi(version.Value())
	if number > newestVersion {
		r.Newer(version.Span())
	}
	if err := cmp.Or(root.Want(tree.Map), version.Want(tree.Number), projects.Want(tree.Map), packages.Want(tree.Map)); err != nil {
		return lockFile{}, err
	}
	file := lockFile{document: root, version: number, projects: make([]entry, len(projects.Members())), entries: make([]entry, len(packages.Members()))}
	for i, node := range projects.Members() {
		e := &file.projects[i]
		e.key, e.Root, e.Version = node.Key(), true, node.Get("version").Text()
		e.Name = model.Text{Value: cmp.Or(node.Get("name").Value(), e.key.Value, js.RootName), Span: e.key.Span}
		e.Source = model.Source{Kind: model.FromPath, URL: e.key}
		if err := e.readInfo(node); err != nil {
			return lockFile{}, err
		}
	}
	for i, node := range packages.Members() {
		if err := file.entries[i].read(node); err != nil {
			return lockFile{}, err
		}
	}
	if number < strictVersion {
		file.excuseTarballs()
	}
	return file, nil
}

// excuseTarballs is for a lock that may be from before Bun hashed tarballs. One hash on anything but
// a release shows that it is not.
func (l lockFile) excuseTarballs() {
	if slices.ContainsFunc(l.entries, func(e entry) bool { return e.Source.Kind != model.FromRegistry && e.Pin() == model.PinnedByHash }) {
		return
	}
	for i := range l.entries {
		l.entries[i].HashOptional = l.entries[i].Source.Kind == model.FromURL
	}
}

func (e *entry) readInfo(info *tree.Node) error {
	var err error
	e.bundled, e.Binaries = info.Get("bundled").True(), js.Binaries(info)
	e.needs, err = js.Dependencies(info)
	return cmp.Or(info.Want(tree.Map), err)
}

// read takes a tuple, whose layout depends on the kind of its first item:
//
//	release  [id, URL or "", info, integrity]
//	git      [id, info, tag, integrity?]
//	other    [id, info?, integrity?]
func (e *entry) read(tuple *tree.Node) error {
	if err := cmp.Or(tuple.Want(tree.List), tuple.Item(0).Want(tree.String)); err != nil {
		return err
	}
	e.key, e.Identity = tuple.Key(), tuple.Key().Value
	name, reference := js.SplitText(tuple.Item(0).Text())
	switch {
	case reference.Value == "":
		return engine.Problemf(e.key.Span, `the entry must start with "name@version"`)
	case len(e.key.Value) > maxKey:
		return engine.Problemf(e.key.Span, "the key is longer than the limit of %d bytes", maxKey)
	}
	e.Name = name
	switch kind := js.ParseSpec(reference.Value).Kind; {
	case kind == js.Release:
		e.Version = reference
		js.Locate(&e.Package, tuple.Item(1).Text(), digest.SRI(tuple.Item(3).Text()), false)
		e.Source.Implied = e.Source.URL.Value == ""
		return cmp.Or(tuple.Item(1).Want(tree.String), e.readInfo(tuple.Item(2)))
	case kind == js.Workspace, reference.Value == "root:":
		e.Source.Kind, e.workspace = model.FromPath, "./"+strings.TrimPrefix(strings.TrimPrefix(reference.Value, "workspace:"), "root:")
		return nil
	case kind == js.Git:
		js.Locate(&e.Package, reference, nil, true)
		if hashes := digest.SRI(tuple.Item(3).Text()); len(hashes) > 0 {
			e.Artifacts = []model.Artifact{{ID: "tarball", Hashes: hashes}}
		} else if commit := e.Source.Revision.Value; len(commit) >= shortCommit && !model.IsCommit(commit) && model.IsHex(commit) {
			e.Source.Kind = model.FromParent // Bun shortens the commit itself, whatever was asked for
		}
	default:
		js.Locate(&e.Package, reference, digest.SRI(tuple.Item(2).Text()), true)
	}
	return e.readInfo(tuple.Item(1))
}
