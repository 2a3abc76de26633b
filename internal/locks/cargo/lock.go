// Package cargo reads Cargo.lock, versions 1 to 4, and the Cargo.toml files of its workspace.
package cargo

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

const (
	newestVersion = 4
	// defaultIndex is how a lock names crates.io, wherever Cargo really fetches from.
	defaultIndex    = "https://github.com/rust-lang/crates.io-index"
	defaultRegistry = "crates-io"
)

// An entry is a package whose edges are still text.
type entry struct {
	model.Package
	// source is as edges spell it: without the commit.
	source       string
	dependencies []model.Text
}

// A lockFile has the entries of a lock, and the patches that it lists as unused.
type lockFile struct{ entries, unused []entry }

var lockParser = &engine.Parser[lockFile]{Interim: true, Parse: parseLock}

// load reads a Cargo.lock and compares it with its workspace. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	config := loadConfig(s, f.Dir())
	lock := &model.Lock{
		File: f, Format: "cargo", Ecosystem: model.Cargo, Packages: link(file.entries),
		Registries: config.registries, Relock: locks.In(f.Dir(), "cargo update --workspace"), Tidy: true,
	}
	compare(s, lock, file, config)
	return lock
}

func parseLock(r *engine.Reading) (lockFile, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return lockFile{}, err
	}
	defer root.Release()
	version, checksums := root.Get("version"), root.Get("metadata")
	if err := version.Want(tree.Number); err != nil {
		return lockFile{}, err
	}
	if number, _ := strconv.Atoi(version.Value()); number > newestVersion {
		r.Newer(version.Span())
	}
	if err := cmp.Or(root.Get("package").Want(tree.List), checksums.Want(tree.Map)); err != nil {
		return lockFile{}, err
	}
	nodes := root.Get("package").Items()
	if project := root.Get("root"); project != nil { // the first locks kept the project apart
		nodes = append(slices.Clone(nodes), project)
	}
	entries, err := parseEntries(nodes, checksums)
	unused, unusedErr := parseEntries(root.Get("patch", "unused").Items(), nil)
	return lockFile{entries, unused}, cmp.Or(err, unusedErr)
}

func parseEntries(nodes []*tree.Node, checksums *tree.Node) (entries []entry, err error) {
	entries = make([]entry, len(nodes))
	for i, node := range nodes {
		if entries[i], err = parseEntry(node, checksums); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func parseEntry(node, checksums *tree.Node) (entry, error) {
	name, version, source := node.Get("name"), node.Get("version"), node.Get("source")
	checksum, dependencies, replacement := node.Get("checksum"), node.Get("dependencies"), node.Get("replace")
	if err := cmp.Or(node.Want(tree.Map), name.Want(tree.String), version.Want(tree.String), source.Want(tree.String),
		checksum.Want(tree.String), dependencies.Want(tree.List), replacement.Want(tree.String)); err != nil {
		return entry{}, err
	}
	if name.Value() == "" {
		return entry{}, engine.Problemf(node.Span(), "the package has no name")
	}
	e := entry{Package: model.Package{Name: name.Text(), Version: version.Text(), Floating: !isExact(version.Value())}}
	e.source, _, _ = strings.Cut(source.Value(), "#")
	e.Identity = spell(name.Value(), version.Value(), e.source)
	var err error
	if e.Source, err = parseSource(source.Text()); err != nil {
		return entry{}, err
	}
	if checksum == nil && checksums != nil { // version 1
		checksum = checksums.Get("checksum " + e.Identity)
	}
	if sum := checksum.Value(); sum != "" && sum != "<none>" {
		hash := digest.Hex("sha256", checksum.Text())
		e.Artifacts = []model.Artifact{{ID: "crate", Hashes: []model.Hash{hash}}}
	}
	for _, dependency := range dependencies.Items() {
		if err := dependency.Want(tree.String); err != nil {
			return entry{}, err
		}
		e.dependencies = append(e.dependencies, dependency.Text())
	}
	if replacement != nil {
		e.dependencies = append(e.dependencies, replacement.Text())
	}
	return e, nil
}

func isExact(version string) bool {
	release, _, _ := strings.Cut("v"+version, "+")
	return semver.Canonical(release) == release
}

func parseSource(text model.Text) (model.Source, error) {
	switch kind, url, _ := text.Cut("+"); kind.Value {
	case "", "path":
		return model.Source{Kind: model.FromPath}, nil
	case "registry", "sparse":
		return model.Source{Kind: model.FromRegistry, URL: url, Implied: url.Value == defaultIndex}, nil
	case "git":
		url, commit, _ := url.Cut("#")
		url, query, _ := url.Cut("?")
		if commit.Value == "" {
			_, commit, _ = query.Cut("=")
		}
		return model.Source{Kind: model.FromVCS, URL: url, Revision: commit}, nil
	}
	return model.Source{}, engine.Problemf(text.Span, "a source must start with registry+, sparse+ or git+")
}

// spell returns the longest way in which an edge can name a package.
func spell(name, version, source string) string {
	if source == "" {
		return name + " " + version
	}
	return name + " " + version + " (" + source + ")"
}

// link makes a package of each entry, in the same order, and resolves their edges.
func link(entries []entry) []*model.Package {
	packages := make([]*model.Package, len(entries))
	exactly, loosely := map[string][]*model.Package{}, make(map[string][]*model.Package, len(entries))
	versioned := askedByVersion(entries)
	for i := range entries {
		pkg := new(entries[i].Package)
		packages[i] = pkg
		name := pkg.Name.Value
		loosely[name] = append(loosely[name], pkg)
		if versioned[name] {
			release := spell(name, pkg.Version.Value, "")
			exactly[pkg.Identity], loosely[release] = append(exactly[pkg.Identity], pkg), append(loosely[release], pkg)
		}
	}
	for i, pkg := range packages {
		pkg.Edges = make([]model.Edge, len(entries[i].dependencies))
		for j, name := range entries[i].dependencies {
			// A path package has no source to spell, so "name version" means it if there is one.
			key, _, hasCommit := strings.Cut(name.Value, "#")
			if hasCommit {
				key += ")"
			}
			pkg.Edges[j] = model.Edge{Name: name, Targets: exactly[key]}
			if pkg.Edges[j].Targets == nil {
				pkg.Edges[j].Targets = loosely[key]
			}
		}
	}
	return packages
}

// askedByVersion returns the few crates for which some edge gives more than the name.
func askedByVersion(entries []entry) map[string]bool {
	names := map[string]bool{}
	for i := range entries {
		for _, dependency := range entries[i].dependencies {
			if name, _, more := strings.Cut(dependency.Value, " "); more {
				names[name] = true
			}
		}
	}
	return names
}
