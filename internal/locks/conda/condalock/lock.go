// Package condalock reads conda-lock.yml, and compares it with the environment files that it names.
package condalock

import (
	"cmp"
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

const (
	newestVersion = 1
	usualName     = "conda-lock.yml"
	mainCategory  = "main"
)

type lockFile struct {
	packages []*model.Package
	// conda and pip hold each manager's packages.
	conda, pip         map[slot][]*model.Package
	platforms, sources []string
	categories         map[string]bool
	registries         []model.Registry
}

// A slot is one name on one platform.
type slot struct{ platform, name string }

var lockParser = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}

// load reads a conda-lock.yml and compares it with its sources. It returns nil if it is none, or
// cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	parsed, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{
		File: f, Format: "conda-lock", Ecosystem: model.Conda, Packages: parsed.packages, Registries: parsed.registries,
		Manifests: parsed.compare(s, f), Relock: locks.In(f.Dir(), conda.Create),
	}
	if f.Name() != usualName {
		lock.Relock += " --lockfile " + locks.Quote(f.Name())
	}
	return lock
}

func parseLock(r *engine.Reading) (*lockFile, error) {
	// The workflow that runs conda-lock is often named after it.
	if !strings.Contains(r.Text, "content_hash:") && !strings.Contains(r.Text, " manager: ") &&
		(r.File.Name() != usualName || strings.Contains("/"+r.File.Path, "/.")) {
		return nil, engine.ErrOtherFormat
	}
	root, err := tree.YAML(r)
	if err != nil {
		return nil, err
	}
	metadata, entries := root.Get("metadata"), root.Get("package")
	_, err = python.Major(r, root.Get("version"), "version", newestVersion)
	if err = cmp.Or(err, metadata.Want(tree.Map), entries.Want(tree.List)); err != nil {
		return nil, err
	}
	l := &lockFile{
		conda: map[slot][]*model.Package{}, pip: map[slot][]*model.Package{}, categories: map[string]bool{mainCategory: true},
		platforms: metadata.Get("platforms").Values(), sources: metadata.Get("sources").Values(),
	}
	for _, channel := range metadata.Get("channels").Items() {
		l.registries = append(l.registries, model.Registry{URL: cmp.Or(channel.Get("url"), channel).Text(), Role: model.BoundRegistry})
	}
	for _, node := range entries.Items() {
		if err := l.addEntry(node); err != nil {
			return nil, err
		}
	}
	for i, node := range entries.Items() {
		l.link(l.packages[i], node.Get("dependencies"))
	}
	return l, nil
}

func (l *lockFile) addEntry(node *tree.Node) error {
	name, location := node.Get("name"), node.Get("url").Text()
	if err := node.Want(tree.Map); err != nil {
		return err
	}
	if name.Value() == "" {
		return engine.Problemf(node.Span(), "the package has no name")
	}
	if dependencies := node.Get("dependencies"); dependencies.Kind() == tree.List {
		return dependencies.Want(tree.Map)
	}
	pkg := &model.Package{Name: name.Text(), Version: node.Get("version").Text(), Condition: node.Get("platform").Value()}
	pkg.Name.Value = strings.ToLower(pkg.Name.Value)
	index, manager := l.conda, node.Get("manager").Value()
	if manager == "pip" {
		index, pkg.Ecosystem, pkg.Name = l.pip, model.PyPI, python.Name(pkg.Name)
	}
	if source := pip.Source(location); source.Kind != model.FromURL || node.Get("source", "url") != nil {
		pkg.Source = source
	}
	pkg.Floating = pkg.Source.Kind == model.FromRegistry && !conda.IsExact(pkg.Version.Value)
	if pkg.Source.Kind != model.FromVCS { // for which the sha256 field holds the commit
		conda.AddFile(pkg, location, node.Get("hash"))
	}
	category := cmp.Or(node.Get("category").Value(), mainCategory)
	pkg.Identity = strings.Join([]string{manager, pkg.Name.Value, pkg.Condition, category}, " ")
	at := slot{pkg.Condition, pkg.Name.Value}
	l.packages, l.categories[category], index[at] = append(l.packages, pkg), true, append(index[at], pkg)
	return nil
}

func (l *lockFile) link(pkg *model.Package, dependencies *tree.Node) {
	for _, dependency := range dependencies.Members() {
		spec := conda.ParseSpec(dependency.Key())
		edge := model.Edge{Name: spec.Name, Targets: l.find(pkg.Condition, spec.Name.Value), Kind: model.NeedsSome}
		// For pip the lock drops markers, and a conda package of another name may do.
		if pkg.Ecosystem == model.PyPI || spec.Conditional || strings.Contains(dependency.Value(), "when") ||
			conda.Implicit(pkg.Name.Value, spec.Name.Value) {
			edge.Kind = model.MayDangle
		}
		pkg.Edges = append(pkg.Edges, edge)
	}
}

// find returns a platform's entries for a name. One from pip takes the place of a conda package.
func (l *lockFile) find(platform, name string) []*model.Package {
	if entries := l.conda[slot{platform, name}]; entries != nil {
		return entries
	}
	return l.pip[slot{platform, pep508.Name(name)}]
}
