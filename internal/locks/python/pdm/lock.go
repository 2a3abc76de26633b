// Package pdm reads pdm.lock, versions 2 to 4, and PDM's tables in pyproject.toml.
package pdm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

const oldestVersion, newestVersion = 2, 4

// A lockFile is a pdm.lock whose edges are still names.
type lockFile struct {
	packages []*model.Package
	// contentHash is empty where PDM does not judge the lock by it, or made it by a recipe of version 1.
	contentHash model.Text
	// groups are those that were locked. Older locks do not say, and hold them all.
	groups []string
	// old says that it is from before 2023, when recipes for the content hash came and went.
	old bool
	// merged says that it joins resolutions for several targets.
	merged bool
}

var lockParser = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}

// load reads a pdm.lock and compares it with its project. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	parsed, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	p := python.ProjectIn(s, f.Dir())
	excused := omitted(p)
	packages, index := python.Link(parsed.packages, func(name string) bool { return excused[name] || parsed.old && python.IsInstaller(name) })
	lock := &model.Lock{File: f, Format: "pdm", Ecosystem: model.PyPI, Packages: packages, Relock: locks.In(f.Dir(), "pdm lock --update-reuse")}
	if p == nil {
		return lock
	}
	wanted := append(slices.Clone(p.Dependencies), devDependencies(p)...)
	index.MarkRoots(wanted)
	lock.Manifests = []*model.Manifest{p.Manifest(append(parsed.compare(p, wanted, index), p.Computed()...))}
	for _, dir := range memberDirs(s, p) {
		if member := python.ProjectIn(s, dir); member != nil {
			lock.Manifests = append(lock.Manifests, member.Manifest(nil)) // the content hash covers it
		}
	}
	if lock.Registries = python.Registries(p.Tool("pdm")); len(lock.Registries) > 0 {
		forgetFileNames(packages)
	}
	if slices.ContainsFunc(p.Tool("pdm").Get("source").Items(), func(source *tree.Node) bool { return source.Get("name").Value() == "pypi" }) {
		lock.Registries = append(lock.Registries, model.Registry{Role: model.MainRegistry}) // that source takes the place of PyPI
	}
	if stamp, ok := Stamp(s, p, parsed.contentHash); ok {
		stamp.Soft = parsed.old
		lock.Stamps = []model.Stamp{stamp}
		lock.Tidy = !parsed.old && !parsed.merged && len(lock.Manifests) == 1 && p.Dynamic() == nil
	}
	return lock
}

// forgetFileNames is for a project with several indexes. The lock does not say which one a file is
// from, so two files of one name need not be the same.
func forgetFileNames(packages []*model.Package) {
	for _, pkg := range packages {
		pkg.Artifacts = slices.Clone(pkg.Artifacts)
		for i, artifact := range pkg.Artifacts {
			if artifact.URL.Value == "" && len(artifact.Hashes) > 0 {
				pkg.Artifacts[i].ID = ""
			}
		}
	}
}

func (l *lockFile) compare(p *python.Project, wanted []python.Dependency, index python.Index) []model.Requirement {
	excused, overridden, locked := omitted(p), map[string]bool{}, map[string]bool{}
	for _, override := range overrides(p).Members() {
		overridden[pep508.Name(override.Key().Value)] = true
	}
	for _, group := range l.groups {
		locked[pep508.Name(group)] = true
	}
	var requirements []model.Requirement
	for _, d := range wanted {
		name := d.Name.Value
		if excused[name] || l.old && python.IsInstaller(name) || l.groups != nil && !locked[cmp.Or(d.Section.Extra, d.Section.Group, "default")] {
			continue
		}
		if overridden[name] {
			d.Specifiers, d.Source = nil, model.Source{}
		}
		// An editable copy in a development group takes the place of any other.
		d.Conditional = d.Conditional || slices.ContainsFunc(index[name], func(pkg *model.Package) bool { return pkg.Source.Kind == model.FromPath })
		requirements = append(requirements, d.Against(index[name]))
	}
	return requirements
}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	metadata, entries := root.Get("metadata"), root.Get("package")
	major, err := python.Major(r, metadata.Get("lock_version"), "metadata.lock_version", newestVersion)
	if root.Get("root") != nil || err == nil && major < oldestVersion {
		return nil, python.Older(metadata.Get("lock_version").Span().Or(r.File.Whole()), create)
	}
	if err = cmp.Or(err, entries.Want(tree.List)); err != nil {
		return nil, err
	}
	l := &lockFile{groups: metadata.Get("groups").Values(), merged: len(metadata.Get("targets").Items()) > 1}
	l.old = major < newestVersion || l.groups == nil && metadata.Get("files") != nil
	algorithm, sum, _ := metadata.Get("content_hash").Text().Cut(":")
	if algorithm.Value == "sha256" && major == newestVersion && metadata.Get("lock_inputs") == nil {
		l.contentHash = sum
	}
	shared := map[string]*tree.Node{}
	for _, list := range metadata.Get("files").Members() {
		name, version, _ := strings.Cut(list.Key().Value, " ")
		shared[pep508.Name(name)+" "+version] = list
	}
	for _, node := range entries.Items() {
		pkg, err := l.parseEntry(node, shared)
		if err != nil {
			return nil, err
		}
		l.packages = append(l.packages, pkg)
	}
	return l, nil
}

func (l *lockFile) parseEntry(node *tree.Node, shared map[string]*tree.Node) (*model.Package, error) {
	dependencies, extras := node.Get("dependencies"), node.Get("extras").Values()
	pkg, err := python.Entry(node, python.TableSource(node))
	if err = cmp.Or(err, dependencies.Want(tree.List), node.Get("files").Want(tree.List)); err != nil {
		return nil, err
	}
	pkg.Condition = node.Get("marker").Value()
	pkg.Identity = pkg.Name.Value + "[" + strings.Join(extras, ",") + "];" + pkg.Condition
	if l.merged {
		pkg.Identity += ";" + pkg.Version.Value + ";" + pkg.Source.URL.Value
	}
	for _, d := range python.Dependencies(dependencies, python.Section{}) {
		edge := model.Edge{Name: d.Name, Kind: model.NeedsSome}
		if d.Conditional || d.Name.Value == "" {
			edge.Kind = model.MayDangle
		}
		pkg.Edges = append(pkg.Edges, edge)
	}
	files := cmp.Or(node.Get("files"), shared[pkg.String()]).Items()
	if len(files) == 0 && len(extras) > 0 && pkg.Source.Kind == model.FromRegistry {
		pkg.Source.Kind = model.FromParent // the entry without extras has the files
	}
	return pkg, python.AddFiles(pkg, files)
}
