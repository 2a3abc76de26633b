package ion

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

var (
	depClauses = model.Clauses{
		"exact-pin": "lock-groundness", "closure-complete": "lock-requires-resolvable", "stray-entry": "lock-dep-liveness",
	}
	fetchClauses = model.Clauses{"stray-entry": "lock-fetch-liveness"}
)

// load presents a lock and its manifest to the general rules. It returns nil if the lock cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	l, ok := Parser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{File: f, Format: "ion", Ecosystem: model.Ion, Tidy: !l.gapped}
	anchors := make(map[string]string, len(l.Sets))
	for _, set := range l.Sets {
		anchors[set.Alias.Value] = set.Anchor.Value
		lock.Anchors = append(lock.Anchors, set.anchors()...)
		lock.Registries = append(lock.Registries, hints(set.Mirrors)...)
	}

	// The manifest holds the roots. Without it, any dep may be one.
	manifest, rooted := manifestOf(s, f)
	byEdge := make(map[string]*model.Package, len(l.Deps)+len(l.Fetches))
	add := func(pkg *model.Package, root bool) {
		pkg.Root, byEdge[pkg.Name.Value] = root, pkg
		lock.Packages = append(lock.Packages, pkg)
	}
	for _, dep := range l.Deps {
		add(dep.asPackage(anchors[dep.Set.Value]), !rooted)
	}
	required := l.Required()
	for _, fetch := range l.Fetches {
		add(fetch.asPackage(), required[fetch.Edge()]) // any edge keeps it live, even that of a stray dep
	}
	for i, dep := range l.Deps {
		for _, name := range dep.Requires {
			edge := model.Edge{Name: name}
			if target := byEdge[name.Value]; target != nil {
				edge.Targets = []*model.Package{target}
			}
			lock.Packages[i].Edges = append(lock.Packages[i].Edges, edge)
		}
	}
	if rooted {
		lock.Manifests = []*model.Manifest{answer(manifest.Manifest, byEdge)}
	}
	return lock
}

func (s Set) anchors() []model.Anchor {
	var anchors []model.Anchor
	add := func(field digestField, text model.Text) {
		if text.Span.File != nil {
			anchors = append(anchors, model.Anchor{Source: "set " + s.Alias.Value, Hash: field.read(text)})
		}
	}
	add(anchorField, s.Anchor)
	add(headField, s.CharterHead)
	add(snapshotField, s.Snapshot)
	return anchors
}

func hints(mirrors []model.Text) []model.Registry {
	registries := make([]model.Registry, len(mirrors))
	for i, mirror := range mirrors {
		registries[i] = model.Registry{URL: mirror, Role: model.HintedRegistry}
	}
	return registries
}

func (d Dep) asPackage(anchor string) *model.Package {
	return &model.Package{
		Name:     model.Text{Value: d.Edge(), Span: d.Label.Span},
		Version:  d.Version,
		Floating: d.Version.Span.File != nil && isRange(d.Version.Value),
		// An alias means something only in its own lock. The anchor says which set it is.
		Source:     model.Source{Kind: model.FromRegistry, Revision: model.Text{Value: anchor}, Hint: true},
		Artifacts:  artifacts("publish", publishField.read(d.Publish)),
		UnhashedBy: "schema-keys",
		Clauses:    depClauses,
	}
}

func (f Fetch) asPackage() *model.Package {
	return &model.Package{
		Name:       model.Text{Value: f.Edge(), Span: f.Name.Span},
		Source:     model.Source{Kind: model.FromURL, URL: f.URL, Hint: true},
		Artifacts:  artifacts("", f.Hash()), // neither its name nor its URL names the bytes
		UnhashedBy: "schema-keys",
		Discard:    "require it from the dep that needs it, or run `lockcheck ion purge`",
		Clauses:    fetchClauses,
	}
}

func artifacts(id string, hash model.Hash) []model.Artifact {
	if hash.Span.File == nil {
		return nil
	}
	return []model.Artifact{{ID: id, Hashes: []model.Hash{hash}}}
}
