package pnpm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

var workspaceParser = &engine.Parser[*tree.Node]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) (*tree.Node, error) {
	root, err := tree.LossyYAML(r)
	if err != nil {
		return nil, err
	}
	return root, wantMaps(root, "catalog", "catalogs", "overrides", "patchedDependencies")
}}

// A drift compares the project's document with the manifests and the settings.
type drift struct {
	*document
	s    *engine.Snapshot
	lock *model.Lock
	// manifest is the root's, and workspace is pnpm-workspace.yaml. Either may be nil.
	manifest  *js.Manifest
	workspace *tree.Node
	// members has the manifests of the workspace by their folders, and memberNames by their names.
	members, memberNames map[string]*js.Manifest
	// overrides are those that the lock was made with.
	overrides  js.Overrides
	extensions js.Extensions
	// major is the release of pnpm that the project asks for, or 0. mayBeOld and mayBeNew say on
	// which sides of [firstNew] it may be.
	major              int
	mayBeOld, mayBeNew bool
	// locksItself says that the file has a document for pnpm itself, as only new releases write one.
	locksItself bool
}

// load reads a pnpm-lock.yaml and compares it with its workspace. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	documents, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{
		File: f, Format: "pnpm", Ecosystem: model.NPM, Relock: locks.In(f.Dir(), "pnpm install --lockfile-only"),
		OneRegistry: true,
	}
	for _, d := range documents {
		lock.Packages = append(lock.Packages, d.packages...)
	}
	d := &drift{document: documents[len(documents)-1], locksItself: len(documents) > 1, s: s, lock: lock, manifest: js.ManifestIn(s, f.Dir())}
	workspaceFile := s.Beside(f, workspaceName)
	d.workspace, ok = workspaceParser.Get(s, workspaceFile)
	lock.Registries = append(registries(d.workspace), js.Npmrc(s, f.Dir())...).Registries()
	if ok || workspaceFile == nil {
		d.compare()
	}
	lock.Tidy = true
	return lock
}

// registries returns those of pnpm-workspace.yaml as .npmrc would have them.
func registries(workspace *tree.Node) js.Options {
	var options js.Options
	add := func(key string, node *tree.Node) {
		if node.Kind() == tree.String {
			options = append(options, js.Option{Key: key, Value: node.Text()})
		}
	}
	add("registry", workspace.Get("registry"))
	add("registry", workspace.Get("registries", "default"))
	for _, node := range slices.Concat(workspace.Get("registries").Members(), workspace.Get("namedRegistries").Members()) {
		if key := node.Key(); strings.Contains(key.Value, "://") { // the registry's address, with its scopes below it
			names := append(node.Get("scopes").Values(), cmp.Or(node.Get("prefix").Value(), key.Value))
			for _, name := range names {
				if name == "@" { // every package with no scope of its own
					options = append(options, js.Option{Key: "registry", Value: key})
				} else {
					options = append(options, js.Option{Key: name + ":registry", Value: key})
				}
			}
		} else if key.Value != "default" {
			add(key.Value+":registry", node)
		}
	}
	return options
}
