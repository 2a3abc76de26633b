// Package pixi reads pixi.lock, versions 4 to 7, and its manifest: pixi.toml or pyproject.toml.
package pixi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/conda"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

const oldestVersion, newestVersion = 4, 7

// A lockFile is a pixi.lock whose edges are still text.
type lockFile struct {
	entries      []entry
	environments []environment
	registries   []model.Registry
}

// An entry is a package with edges that are not yet resolved.
type entry struct {
	model.Package
	location string
	// provides are the PyPI names of a conda package.
	provides []string
	// tools are the packages that a source package is built with.
	tools []model.Text
}

type environment struct {
	name      model.Text
	channels  []string
	platforms []platform
}

// A platform lists the locations of the packages that an environment has there.
type platform struct {
	// subdir is conda's name for it. Since version 7, several may share one.
	subdir    model.Text
	locations []model.Text
}

var lockParser = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}

// load reads a pixi.lock and compares it with its manifest. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	parsed, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	m := manifestIn(s, f.Dir())
	g := link(parsed, m.overridden())
	lock := &model.Lock{
		File: f, Format: "pixi", Ecosystem: model.Conda, Packages: g.packages, Registries: parsed.registries, Relock: locks.In(f.Dir(), create), Tidy: true,
	}
	if m != nil {
		lock.Manifests = []*model.Manifest{m.model(compare(m, parsed, g))}
	}
	return lock
}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.YAML(r)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	version, err := python.Major(r, root.Get("version"), "version", newestVersion)
	if err == nil && version < oldestVersion {
		return nil, python.Older(root.Get("version").Span(), create)
	}
	entries, environments := root.Get("packages"), root.Get("environments")
	if err = cmp.Or(err, entries.Want(tree.List), environments.Want(tree.Map)); err != nil {
		return nil, err
	}
	l := &lockFile{entries: make([]entry, len(entries.Items()))}
	for i, node := range entries.Items() {
		if l.entries[i], err = parseEntry(node); err != nil {
			return nil, err
		}
	}
	subdirs := map[string]string{}
	for _, node := range root.Get("platforms").Items() {
		subdirs[node.Get("name").Value()] = node.Get("subdir").Value()
	}
	for _, node := range environments.Members() {
		if err := l.addEnvironment(node, subdirs); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (l *lockFile) addEnvironment(node *tree.Node, subdirs map[string]string) error {
	e := environment{name: node.Key()}
	for _, channel := range node.Get("channels").Items() {
		e.channels = append(e.channels, channel.Get("url").Value())
	}
	for _, key := range []string{"channels", "indexes", "find-links"} {
		for _, item := range node.Get(key).Items() {
			registry := model.Registry{URL: cmp.Or(item.Get("url"), item).Text(), Role: model.BoundRegistry}
			if key != "channels" {
				registry.Ecosystem = model.PyPI
			}
			l.registries = append(l.registries, registry)
		}
	}
	err := cmp.Or(node.Want(tree.Map), node.Get("packages").Want(tree.Map))
	for _, list := range node.Get("packages").Members() {
		p := platform{subdir: list.Key(), locations: locations(list)}
		p.subdir.Value = cmp.Or(subdirs[p.subdir.Value], p.subdir.Value)
		e.platforms, err = append(e.platforms, p), cmp.Or(err, list.Want(tree.List))
	}
	l.environments = append(l.environments, e)
	return err
}

// locationOf returns the URL or path by which a package is known.
func locationOf(node *tree.Node) *tree.Node {
	return cmp.Or(node.Get("conda"), node.Get("pypi"), node.Get("conda_source"), node.Get("url"), node.Get("path"))
}

func locations(list *tree.Node) []model.Text {
	all := make([]model.Text, len(list.Items()))
	for i, item := range list.Items() {
		all[i] = cmp.Or(locationOf(item), item).Text()
	}
	return all
}

func parseEntry(node *tree.Node) (entry, error) {
	location := locationOf(node).Text()
	if location.Value == "" {
		return entry{}, engine.Problemf(node.Span(), "the package has no location of a kind that pixi knows")
	}
	e := entry{location: location.Value, tools: slices.Concat(locations(node.Get("build_packages")), locations(node.Get("host_packages")))}
	e.Name, e.Version = node.Get("name").Text(), node.Get("version").Text()
	if node.Get("pypi") != nil || node.Get("kind").Value() == "pypi" {
		e.readPyPI(node, location)
	} else {
		e.readConda(node, location)
	}
	e.Name = model.Text{Value: cmp.Or(e.Name.Value, location.Value), Span: e.Name.Span.Or(location.Span)}
	switch e.Source.Kind {
	case model.FromRegistry, model.FromURL:
		e.Identity = location.Value
		e.Floating = e.Source.Kind == model.FromRegistry && !conda.IsExact(e.Version.Value)
		conda.AddFile(&e.Package, location, node)
	default: // one source tree has an entry for each variant, and its hash is that of its manifest
	}
	return e, cmp.Or(node.Get("depends").Want(tree.List), node.Get("requires_dist").Want(tree.List))
}

func (e *entry) readPyPI(node *tree.Node, location model.Text) {
	e.Ecosystem, e.Name, e.Source = model.PyPI, python.Name(e.Name), sourceAt(location)
	for _, item := range node.Get("requires_dist").Items() {
		if !strings.Contains(item.Value(), ";") { // whether a marker holds is not known
			e.Edges = append(e.Edges, model.Edge{Name: python.ParseDependency(item.Text()).Name, Kind: model.NeedsSome})
		}
	}
}

func (e *entry) readConda(node *tree.Node, location model.Text) {
	release, archive := conda.ReleaseAt(location.Value)
	if node.Get("conda_source") != nil {
		var label model.Text
		label, location, _ = location.Cut(" @ ")
		release.Name, _, _ = strings.Cut(label.Value, "[")
	}
	if e.Source = sourceAt(location); e.Source.Kind == model.FromRegistry && !archive {
		e.Source = model.Source{Kind: model.FromURL, URL: location}
	}
	e.Name.Value = strings.ToLower(cmp.Or(e.Name.Value, release.Name))
	e.Version = cmp.Or(e.Version, model.Text{Value: release.Version, Span: location.Span})
	for _, item := range node.Get("depends").Items() {
		if spec := conda.ParseSpec(item.Text()); !spec.Conditional && !conda.Implicit(e.Name.Value, spec.Name.Value) {
			e.Edges = append(e.Edges, model.Edge{Name: spec.Name, Kind: model.NeedsSome})
		}
	}
	for _, purl := range node.Get("purls").Values() {
		if name, ok := strings.CutPrefix(purl, "pkg:pypi/"); ok {
			name, _, _ = strings.Cut(python.FileName(name), "@")
			e.provides = append(e.provides, pep508.Name(name))
		}
	}
}

func sourceAt(location model.Text) model.Source {
	switch source := pip.Source(location); {
	case source.Kind == model.FromVCS && strings.ContainsAny(location.Value, "?#"):
		return python.GitSource(location)
	case source.Kind == model.FromURL && !strings.HasPrefix(location.Value, "direct+"):
		return model.Source{Kind: model.FromRegistry}
	default:
		return source
	}
}
