// Package pipenv reads Pipfile.lock and its Pipfile.
package pipenv

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/canonjson"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python"
)

const (
	newestVersion = 6
	mainCategory  = "default"
)

// A lockFile is a Pipfile.lock. It records no edges.
type lockFile struct {
	packages   []*model.Package
	categories map[string]python.Index
	hash       model.Text
	sources    canonjson.Value
	registries []model.Registry
}

var lockParser = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}

// load reads a Pipfile.lock and compares it with its Pipfile. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	parsed, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{
		File: f, Format: "pipenv", Ecosystem: model.PyPI, Packages: parsed.packages, Registries: parsed.registries, Relock: locks.In(f.Dir(), create),
	}
	if p, ok := pipfileParser.Get(s, s.Beside(f, manifestName)); ok {
		m := p.manifest()
		for i, d := range p.dependencies {
			m.Requirements[i] = parsed.fit(d)
		}
		lock.Manifests = []*model.Manifest{m}
		lock.Stamps = []model.Stamp{python.Stamp("hash", parsed.hash, p.file, p.hashes(parsed.sources)...)}
	}
	return lock
}

func (l *lockFile) fit(d python.Dependency) model.Requirement {
	name, category := d.Name.Value, l.categories[d.Section.Group]
	main := l.categories[mainCategory][name]
	entries := category[name]
	if len(entries) == 0 {
		entries = main
	}
	// The key of a path or URL may be made up, and the lock then has the real name.
	d.Conditional = d.Conditional || len(entries) == 0 && (d.Source.Kind != model.FromRegistry || python.IsInstaller(name))
	r := d.Against(entries)
	// Pipenv can lock only some categories, and lets the main one's version win in the others.
	r.Soft = d.Section.Group != mainCategory && (len(category) == 0 || len(main) > 0)
	return r
}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.JSON(r)
	if err = cmp.Or(err, root.Want(tree.Map)); err != nil {
		return nil, err
	}
	meta := root.Get("_meta")
	if version := meta.Get("pipfile-spec"); version != nil || meta == nil { // the first locks had no version
		if _, err := python.Major(r, version, "_meta.pipfile-spec", newestVersion); err != nil {
			return nil, err
		}
	}
	l := &lockFile{
		categories: map[string]python.Index{}, hash: meta.Get("hash", "sha256").Text(),
		sources: canonjson.Of(meta.Get("sources")), registries: python.Registries(meta),
	}
	if len(l.registries) > 0 {
		l.registries[0].Role = model.MainRegistry // Pipenv uses no index but those of the lock
	}
	for _, category := range root.Members() {
		if category == meta {
			continue
		}
		if err := category.Want(tree.Map); err != nil {
			return nil, err
		}
		first := len(l.packages)
		for _, node := range category.Members() {
			pkg, err := parseEntry(node, category.Key().Value)
			if err != nil {
				return nil, err
			}
			l.packages = append(l.packages, pkg)
		}
		l.categories[category.Key().Value] = python.NewIndex(l.packages[first:])
	}
	return l, nil
}

func parseEntry(node *tree.Node, category string) (*model.Package, error) {
	version, hashes := node.Get("version"), node.Get("hashes")
	if err := cmp.Or(node.Want(tree.Map), version.Want(tree.String), hashes.Want(tree.List)); err != nil {
		return nil, err
	}
	pkg := &model.Package{
		Name: python.Name(node.Key()), Version: version.Text(), Condition: node.Get("markers").Value(),
		Source: python.TableSource(node), Artifacts: []model.Artifact{{}},
	}
	pkg.Identity = category + " " + pkg.Name.Value
	if number := strings.TrimLeft(version.Value(), "="); python.IsExact(number) {
		pkg.Version = pkg.Version.Slice(len(version.Value())-len(number), len(version.Value()))
	} else {
		pkg.Floating = pkg.Source.Kind == model.FromRegistry
	}
	if pkg.Source.Kind == model.FromVCS {
		return pkg, nil // Pipenv may list the hashes of the index's release, which say nothing of the repository
	}
	for _, hash := range hashes.Items() {
		pkg.Artifacts[0].Hashes = append(pkg.Artifacts[0].Hashes, digest.Prefixed(hash.Text(), ":"))
	}
	if _, fragment, _ := pkg.Source.URL.Cut("#"); strings.HasPrefix(fragment.Value, "sha256=") {
		fragment, _, _ = fragment.Cut("&")
		pkg.Artifacts[0].Hashes = append(pkg.Artifacts[0].Hashes, digest.Prefixed(fragment, "="))
	}
	return pkg, nil
}
