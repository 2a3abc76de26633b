// Package pylock reads pylock.toml, the lock format of PEP 751.
package pylock

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/python/pdm"
)

const newestVersion = 1

type lockFile struct {
	packages []*model.Package
	// pdmHash is the content hash that PDM adds. The standard has no link to a manifest.
	pdmHash model.Text
}

var lockParser = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}

// load reads a pylock.toml. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	parsed, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{File: f, Format: "pylock", Ecosystem: model.PyPI, Packages: parsed.packages}
	if p := python.ProjectIn(s, f.Dir()); p != nil {
		lock.Manifests = []*model.Manifest{p.Manifest(nil)}
		if stamp, ok := pdm.Stamp(s, p, parsed.pdmHash); ok {
			lock.Stamps = []model.Stamp{stamp}
		}
	}
	return lock
}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	entries := root.Get("packages")
	_, err = python.Major(r, root.Get("lock-version"), "lock-version", newestVersion)
	if err = cmp.Or(err, entries.Want(tree.List)); err != nil {
		return nil, err
	}
	l := &lockFile{packages: make([]*model.Package, len(entries.Items()))}
	if settings := root.Get("tool", "pdm"); settings.Get("lock_inputs") == nil {
		l.pdmHash = settings.Get("hashes", "sha256").Text()
	}
	for i, node := range entries.Items() {
		if l.packages[i], err = parseEntry(node); err != nil {
			return nil, err
		}
	}
	index := python.NewIndex(l.packages)
	for i, node := range entries.Items() {
		for _, dependency := range node.Get("dependencies").Items() {
			if name := python.Name(dependency.Get("name").Text()); name.Value != "" {
				l.packages[i].Edges = append(l.packages[i].Edges, model.Edge{Name: name, Targets: index[name.Value], Kind: model.NeedsSome})
			}
		}
	}
	return l, nil
}

func parseEntry(node *tree.Node) (*model.Package, error) {
	pkg, err := python.Entry(node, parseSource(node))
	if err = cmp.Or(err, node.Get("wheels").Want(tree.List), node.Get("vcs").Want(tree.Map)); err != nil {
		return nil, err
	}
	pkg.Floating = pkg.Floating && node.Get("version") != nil // the files fix it
	pkg.Condition = node.Get("marker").Value()
	pkg.Identity = pkg.Name.Value + ";" + pkg.Condition
	for _, file := range slices.Concat([]*tree.Node{node.Get("archive"), node.Get("sdist")}, node.Get("wheels").Items()) {
		if err := cmp.Or(file.Want(tree.Map), file.Get("hashes").Want(tree.Map)); err != nil {
			return nil, err
		}
		if file != nil {
			pkg.Artifacts = append(pkg.Artifacts, parseFile(file))
		}
	}
	python.CheckFileNames(pkg)
	return pkg, nil
}

func parseSource(node *tree.Node) model.Source {
	switch vcs, archive := node.Get("vcs"), node.Get("archive"); {
	case vcs != nil:
		source := model.Source{Kind: model.FromVCS, URL: cmp.Or(vcs.Get("url"), vcs.Get("path")).Text()}
		source.Revision = cmp.Or(vcs.Get("commit-id"), vcs.Get("requested-revision")).Text()
		if system := vcs.Get("type").Value(); (system == "svn" || system == "bzr") && vcs.Get("commit-id") != nil {
			source.Kind = model.FromParent // these name a revision by no hash
		}
		return source
	case node.Get("directory") != nil:
		return model.Source{Kind: model.FromPath, URL: node.Get("directory", "path").Text()}
	case archive != nil && archive.Get("url") == nil && len(archive.Get("hashes").Members()) > 0:
		return model.Source{Kind: model.FromPath, URL: archive.Get("path").Text()}
	case archive != nil:
		return model.Source{Kind: model.FromURL, URL: archive.Get("url").Text()}
	}
	return model.Source{Kind: model.FromRegistry, URL: node.Get("index").Text()}
}

func parseFile(file *tree.Node) model.Artifact {
	// What is downloaded counts for more than what it is called, if its URL shows that.
	name := file.Get("url")
	if id := python.FileName(name.Value()); !strings.HasSuffix(id, ".whl") && !strings.HasSuffix(id, ".tar.gz") {
		name = cmp.Or(file.Get("name"), file.Get("path"), name, file)
	}
	artifact := model.Artifact{ID: python.FileName(name.Value()), URL: file.Get("url").Text(), Span: name.Span()}
	var exotic []model.Hash
	for _, node := range file.Get("hashes").Members() {
		algorithm := strings.ToLower(node.Key().Value)
		if hash := digest.Hex(algorithm, node.Text()); strings.HasPrefix(algorithm, "sha") || algorithm == "md5" || hash.Fault == "" {
			artifact.Hashes = append(artifact.Hashes, hash)
		} else {
			exotic = append(exotic, hash)
		}
	}
	if len(artifact.Hashes) == 0 {
		artifact.Hashes = exotic // any algorithm is allowed beside a common one
	}
	return artifact
}
