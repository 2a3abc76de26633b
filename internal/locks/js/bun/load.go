package bun

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

var settingsParser = &engine.Parser[*tree.Node]{Parse: tree.TOML}

// loadBinary reports a bun.lockb as not checked, unless a bun.lock takes its place. It returns nil.
func loadBinary(s *engine.Snapshot, f *engine.File) *model.Lock {
	if s.Beside(f, lockName) == nil {
		s.Reject(&engine.Problem{
			Span: f.Whole(), Kind: engine.Unsupported, Message: "bun.lockb is binary, so the file is not checked",
			Help: locks.Run(f.Dir(), "bun install --save-text-lockfile --frozen-lockfile --lockfile-only") + ", and delete " + f.Path,
		})
	}
	return nil
}

// A graph is the installed tree.
type graph struct {
	lockFile
	lock *model.Lock
	// installed has the package for each chain of names.
	installed map[string]*model.Package
	root      *js.Manifest
	overrides js.Overrides
}

// load reads a bun.lock and compares it with its workspace. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	if f.Name() == binaryName {
		return loadBinary(s, f)
	}
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	g := &graph{lockFile: file, installed: make(map[string]*model.Package, len(file.entries)), root: js.ManifestIn(s, f.Dir())}
	g.lock = &model.Lock{
		File: f, Format: "bun", Ecosystem: model.NPM, Registries: append(registries(s, f), js.Npmrc(s, f.Dir())...).Registries(),
		Relock: locks.In(f.Dir(), "bun install --lockfile-only"), AddPlatforms: "delete " + f.Path + " and " + locks.Run(f.Dir(), "bun install"),
		OneRegistry: true,
	}
	// Those that the lock was made with explain its entries, and the manifest's are compared with them.
	g.overrides = js.ReadOverrides(file.document.Get("overrides"), g.root)
	g.link()
	if g.root != nil {
		g.compare(s)
		g.compareExtensions()
		g.stampOverrides()
		g.stampCatalogs()
		g.findPatches(s)
	}
	g.lock.Tidy = len(file.projects) > 0
	return g.lock
}

// registries returns those of bunfig.toml as .npmrc would have them.
func registries(s *engine.Snapshot, lock *engine.File) js.Options {
	settings, _ := settingsParser.Get(s, format.Listed(s, lock.Dir(), Settings.Name))
	option := func(key string, registry *tree.Node) js.Option {
		return js.Option{Key: key, Value: cmp.Or(registry.Get("url"), registry).Text()}
	}
	options := js.Options{option("registry", settings.Get("install", "registry"))}
	for _, scope := range settings.Get("install", "scopes").Members() {
		options = append(options, option("@"+strings.TrimPrefix(scope.Key().Value, "@")+":registry", scope))
	}
	return options
}
