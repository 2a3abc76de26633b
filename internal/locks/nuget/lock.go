package nuget

import (
	"cmp"
	"crypto/sha512"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A section is what a lock holds for one framework, or adds for one runtime of it.
type section struct {
	name               model.Text
	framework, runtime string
	entries            map[string]*entry
}

type entry struct {
	model.Package
	kind      string
	requested model.Text
	// wants has the range of each edge.
	wants map[string]model.Text
}

type lockFile struct {
	sections []*section
	packages []*model.Package
}

var lockParser = &engine.Parser[*lockFile]{Interim: true, Parse: parseLock}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.JSON(r)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	version, targets := root.Get("version"), root.Get("dependencies")
	switch {
	case version.Kind() != tree.Number:
		return nil, engine.Problemf(r.File.Whole(), `the lock has no "version"`)
	case len(version.Value()) > 1 || version.Value() > "3":
		r.Newer(version.Span())
	case targets == nil && version.Value() != "3":
		return nil, engine.Problemf(r.File.Whole(), `the lock has no "dependencies"`)
	}
	if err := targets.Want(tree.Map); err != nil {
		return nil, err
	}
	l := &lockFile{}
	for _, target := range cmp.Or(targets, root).Members() {
		entries := target
		if target == version {
			continue
		} else if target.Get("framework").Kind() == tree.String { // version 3 names a target by its alias
			entries = target.Get("dependencies")
		}
		if err := l.readSection(target.Key(), entries); err != nil {
			return nil, err
		}
	}
	l.link()
	return l, nil
}

func (l *lockFile) readSection(name model.Text, entries *tree.Node) error {
	if err := entries.Want(tree.Map); err != nil {
		return err
	}
	s := &section{name: name, entries: map[string]*entry{}}
	s.framework, s.runtime, _ = strings.Cut(name.Value, "/")
	for _, node := range entries.Members() {
		if err := cmp.Or(node.Want(tree.Map), node.Get("dependencies").Want(tree.Map), node.Get("contentHash").WantOrNull(tree.String)); err != nil {
			return err
		}
		e := readEntry(node)
		e.Identity, e.Condition = name.Value+" "+e.Name.Value, name.Value
		s.entries[e.Name.Value], l.packages = e, append(l.packages, &e.Package)
	}
	l.sections = append(l.sections, s)
	return nil
}

func readEntry(node *tree.Node) *entry {
	e := &entry{kind: strings.ToLower(node.Get("type").Value()), requested: node.Get("requested").Text()}
	e.Name, e.Version = lower(node.Key()), node.Get("resolved").Text()
	e.Root = e.kind == "direct" || e.kind == "project"
	if e.kind == "project" {
		e.Source.Kind, e.wants = model.FromPath, map[string]model.Text{}
	} else {
		e.Floating = e.Version.Value == "" || strings.ContainsAny(e.Version.Value, "*[(,")
		e.Artifacts = []model.Artifact{{ID: "nupkg"}}
	}
	if hash := node.Get("contentHash").Text(); hash.Value != "" {
		e.Artifacts = []model.Artifact{{ID: "nupkg", Hashes: []model.Hash{digest.Base64("sha512", sha512.Size, hash)}}}
	}
	for _, edge := range node.Get("dependencies").Members() {
		name := lower(edge.Key())
		if e.Edges = append(e.Edges, model.Edge{Name: name}); e.wants != nil {
			e.wants[name.Value] = edge.Text()
		}
	}
	return e
}

// link looks for each dependency in its own section, and then in that of the framework.
func (l *lockFile) link() {
	frameworks := map[string]section{}
	for _, s := range l.sections {
		frameworks[s.name.Value] = *s
	}
	for _, s := range l.sections {
		for _, e := range s.entries {
			for i, edge := range e.Edges {
				if target := cmp.Or(s.entries[edge.Name.Value], frameworks[s.framework].entries[edge.Name.Value]); target != nil {
					e.Edges[i].Targets = []*model.Package{&target.Package}
				}
			}
		}
	}
}

// loadLock reads a lock and compares it with its project. It returns nil if it cannot be read.
func loadLock(s *engine.Snapshot, f *engine.File) *model.Lock {
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	const relock = "dotnet restore --force-evaluate"
	lock := &model.Lock{File: f, Packages: file.packages, Relock: relock + " " + locks.Quote(f.Dir())}
	w := projects.Get(s)
	if p := w.byLock[f.Path]; p != nil {
		lock.Relock = command(relock, p.file)
		lock.Manifests = []*model.Manifest{w.compare(p, file)}
	}
	return lock
}
