// Package poetry reads poetry.lock, versions 1.0 to 2.1, and Poetry's tables in pyproject.toml.
package poetry

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

const newestVersion = 2

// A lockFile is a poetry.lock whose edges are still names.
type lockFile struct {
	packages    []*model.Package
	contentHash model.Text
	major       int
	// marked says that entries carry their markers, as they do since Poetry 2.
	marked bool
	// groups says that the Poetry that wrote it knew [dependency-groups].
	groups bool
}

var lockParser = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}

// load reads a poetry.lock and compares it with its project. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	parsed, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	p := python.ProjectIn(s, f.Dir())
	packages, index := python.Link(parsed.packages, func(name string) bool {
		return p != nil && name == projectName(p) || parsed.major < 2 && python.IsInstaller(name)
	})
	lock := &model.Lock{File: f, Format: "poetry", Ecosystem: model.PyPI, Packages: packages, Relock: locks.In(f.Dir(), create)}
	if !parsed.marked {
		lock.Relock += " --no-update" // Poetry 1 would otherwise upgrade everything
	}
	if p == nil {
		return lock
	}
	wanted := parsed.dependencies(p)
	index.MarkRoots(wanted)
	var requirements []model.Requirement
	for _, d := range wanted {
		requirements = append(requirements, d.Against(index[d.Name.Value]))
	}
	stamp := python.Stamp("content-hash", parsed.contentHash, p.File, contentHashes(p)...)
	stamp.Soft = parsed.major < 2 // some releases of that time had recipes of their own
	lock.Manifests, lock.Stamps = []*model.Manifest{p.Manifest(requirements)}, []model.Stamp{stamp}
	lock.Registries = python.Registries(p.Tool("poetry"))
	lock.Tidy = parsed.major >= 2
	return lock
}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	metadata, entries := root.Get("metadata"), root.Get("package")
	if err := cmp.Or(metadata.Want(tree.Map), entries.Want(tree.List)); err != nil {
		return nil, err
	}
	l := &lockFile{contentHash: metadata.Get("content-hash").Text(), major: 1, groups: knowsGroups(r.Text)}
	if version := metadata.Get("lock-version"); version != nil || metadata == nil { // the first locks had no version
		if l.major, err = python.Major(r, version, "metadata.lock-version", newestVersion); err != nil {
			return nil, err
		}
		l.marked = l.major >= 2 && version.Value() != "2.0"
	}
	files := map[string]*tree.Node{}
	for _, list := range cmp.Or(metadata.Get("files"), metadata.Get("hashes")).Members() {
		files[pep508.Name(list.Key().Value)] = list
	}
	for _, node := range entries.Items() {
		pkg, err := l.parseEntry(node, files)
		if err != nil {
			return nil, err
		}
		l.packages = append(l.packages, pkg)
	}
	return l, nil
}

// knowsGroups reads the version of Poetry from the lock's first line.
func knowsGroups(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	_, rest, _ := strings.Cut(line, "by Poetry ")
	word, _, _ := strings.Cut(rest, " ")
	writer, ok := pep440.Parse(word)
	first, _ := pep440.Parse("2.2")
	return ok && writer.Compare(first) >= 0
}

func (l *lockFile) parseEntry(node *tree.Node, shared map[string]*tree.Node) (*model.Package, error) {
	source, dependencies := node.Get("source"), node.Get("dependencies")
	pkg, err := python.Entry(node, parseSource(source))
	if err = cmp.Or(err, source.Want(tree.Map), dependencies.Want(tree.Map), node.Get("files").Want(tree.List)); err != nil {
		return nil, err
	}
	pkg.HashOptional = l.major < 2 && pkg.Source.Kind == model.FromURL
	pkg.Identity, pkg.Condition = pkg.Name.Value, node.Get("markers").Value()
	if !l.marked || node.Get("markers") != nil {
		pkg.Identity = strings.Join([]string{pkg.String(), pkg.Source.URL.Value, pkg.Source.Revision.Value, pkg.Condition}, " ")
	}
	for _, dependency := range dependencies.Members() {
		edge := model.Edge{Name: python.Name(dependency.Key()), Kind: model.NeedsSome}
		if dependency.Kind() == tree.List || isConditional(dependency) || dependency.Get("optional").True() {
			edge.Kind = model.MayDangle
		}
		pkg.Edges = append(pkg.Edges, edge)
	}
	if own := node.Get("files"); own != nil {
		return pkg, python.AddFiles(pkg, own.Items())
	}
	return pkg, addSharedFiles(pkg, shared[pkg.Name.Value].Items())
}

// addSharedFiles reads the list in which version 1 keeps the files of all releases of a name.
func addSharedFiles(pkg *model.Package, files []*tree.Node) error {
	if len(files) > 0 && files[0].Kind() == tree.String { // bare digests, before Poetry 1.0
		pkg.Artifacts = []model.Artifact{{}}
		for _, file := range files {
			hash := digest.Hex("sha256", file.Text())
			if strings.Contains(file.Value(), ":") {
				hash = digest.Prefixed(file.Text(), ":")
			}
			pkg.Artifacts[0].Hashes = append(pkg.Artifacts[0].Hashes, hash)
		}
		return nil
	}
	err := python.AddFiles(pkg, files)
	foreign := func(artifact model.Artifact) bool { return strings.HasPrefix(artifact.Mismatch, pkg.Name.Value+" ") }
	if own := slices.DeleteFunc(slices.Clone(pkg.Artifacts), foreign); len(own) > 0 {
		pkg.Artifacts = own
	}
	return err
}

func parseSource(table *tree.Node) model.Source {
	source := model.Source{URL: table.Get("url").Text()}
	switch table.Get("type").Value() {
	case "git":
		source.Kind, source.Revision = model.FromVCS, cmp.Or(table.Get("resolved_reference"), table.Get("reference")).Text()
	case "file", "directory":
		source.Kind = model.FromPath
	case "url":
		source.Kind = model.FromURL
	}
	return source
}
