// Package uv reads uv.lock, and compares it with the projects of its workspace.
package uv

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

const newestVersion = 1

// A lockFile is a uv.lock with its edges resolved.
type lockFile struct {
	packages []*model.Package
	index    python.Index
	// released holds the packages that were chosen by version, wherever their files are.
	released map[*model.Package]bool
	// projects are the packages that are directories, in the order of the file.
	projects []*project
	// members are named only where there is more than the root project.
	members []model.Text
	// top has the dependency groups of a root that is no project.
	top project
	// needs has what each part of a package depends on under no marker.
	needs map[part][]part

	revision                                 int
	constraints, overrides, buildConstraints []record
	excludes, conflicts                      []model.Text
	standIns                                 []standIn
	requiresPython                           model.Text
	environments, requiredEnvironments       []model.Text
	options                                  map[string][]choice
	target                                   string
	registries                               []model.Registry
}

// A project is the entry of a directory, with what uv remembers of its pyproject.toml.
type project struct {
	pkg   *model.Package
	edges map[slot][]model.Edge
	// records is nil if the lock keeps no requirements for it.
	records        []record
	extras, groups []model.Text
	form           string
}

// A part is one section of a package.
type part struct {
	pkg     *model.Package
	section python.Section
}

// A slot is one name in one section.
type slot struct {
	section python.Section
	name    string
}

var (
	lockParser     = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}
	settingsParser = &engine.Parser[*tree.Node]{Parse: tree.TOML}
)

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	if _, err := python.Major(r, root.Get("version"), "version", newestVersion); err != nil {
		return nil, err
	}
	entries, manifest := cmp.Or(root.Get("package"), root.Get("distribution")), root.Get("manifest")
	if err := cmp.Or(entries.Want(tree.List), manifest.Want(tree.Map)); err != nil {
		return nil, err
	}
	l := &lockFile{requiresPython: root.Get("requires-python").Text(), packages: make([]*model.Package, len(entries.Items()))}
	l.target = targetOf(root)
	l.revision, _ = strconv.Atoi(root.Get("revision").Value()) // the first has no number
	l.environments, l.requiredEnvironments = tree.Texts(root.Get("supported-markers").OneOrMany()), tree.Texts(root.Get("required-markers").OneOrMany())
	l.options, l.conflicts = readOptions(root.Get("options")), conflicts(root.Get("conflicts"), "")
	l.released = make(map[*model.Package]bool, len(l.packages))
	for i, node := range entries.Items() {
		if l.packages[i], err = parseEntry(node); err != nil {
			return nil, err
		}
		l.released[l.packages[i]] = node.Get("source", "registry") != nil
	}
	l.index = python.NewIndex(l.packages)
	l.readManifest(manifest)
	return l, l.link(entries.Items(), r.File)
}

// targetOf spells the settings by which uv leaves out some wheels of a release.
func targetOf(root *tree.Node) string {
	var words []string
	for _, key := range []string{"requires-python", "resolution-markers", "supported-markers", "required-markers", "options"} {
		for node := range root.Get(key).All() {
			words = append(words, node.Value())
		}
	}
	return strings.Join(words, "\n")
}

func parseEntry(node *tree.Node) (*model.Package, error) {
	table, wheels := node.Get("source"), node.Get("wheels")
	source, known := parseSource(table)
	pkg, err := python.Entry(node, source)
	if err = cmp.Or(err, wheels.Want(tree.List)); err != nil {
		return nil, err
	}
	if !known {
		return nil, engine.Problemf(table.Key().Span.Or(pkg.Name.Span), "%s has no source of a kind that uv knows", pkg.Name.Value)
	}
	pkg.Identity = identity(node)
	files := wheels.Items()
	if sdist := node.Get("sdist"); sdist != nil {
		files = append([]*tree.Node{sdist}, files...)
	}
	if err := python.AddFiles(pkg, files); err != nil {
		return nil, err
	}
	switch {
	case table.Get("path") != nil && (len(files) == 0 || pkg.Unhashed() != nil):
		pkg.Source.Kind = model.FromURL // uv refuses a local archive without its hash
	case source.Kind == model.FromRegistry && !isRemote(source.URL.Value) && !slices.ContainsFunc(pkg.Artifacts, isDownloaded):
		pkg.Source.Kind = model.FromPath // a directory of wheels
	}
	return pkg, nil
}

func isRemote(location string) bool {
	return strings.Contains(location, "://") && !strings.HasPrefix(location, "file:")
}

func isDownloaded(artifact model.Artifact) bool { return isRemote(artifact.URL.Value) }

// parseSource reads the source of an entry or of a recorded requirement.
func parseSource(table *tree.Node) (source model.Source, known bool) {
	for _, member := range table.Members() {
		switch member.Key().Value {
		case "registry", "index":
			return model.Source{Kind: model.FromRegistry, URL: member.Text()}, true
		case "git":
			return python.GitSource(member.Text()), true
		case "url":
			return model.Source{Kind: model.FromURL, URL: member.Text()}, true
		case "path", "directory", "editable", "virtual":
			return model.Source{Kind: model.FromPath, URL: member.Text()}, true
		}
	}
	return model.Source{}, false
}

// identity spells the name, version and source of an entry, or of an edge that gives all three.
func identity(node *tree.Node) string {
	parts := []string{pep508.Name(node.Get("name").Value()), node.Get("version").Value()}
	for _, member := range node.Get("source").Members() {
		parts = append(parts, member.Key().Value, member.Value())
	}
	return strings.Join(parts, " ")
}
