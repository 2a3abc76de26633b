package lockpolicy

import (
	"maps"
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

// link presents a member as a lock, tied to its manifests and to the members made before it.
func (f *Family) link(m *Member) *model.Lock {
	lock := m.File.Lock()
	lock.Mandate = &model.Mandate{DirectURLs: f.DirectURLs}
	drift := pip.NewDrift(m.File)
	drift.Serves(f.Targets(m.Output))
	if f.Compiler != "" {
		lock.Relock, lock.AddHashes = WriteCommand, "run `"+WriteCommand+"`"
		drift.Verbatim()
	}
	for _, name := range slices.Sorted(maps.Keys(f.Index)) {
		index := f.Index[name]
		lock.Registries = append(lock.Registries, model.Registry{URL: model.Text{Value: index.URL, Span: index.At("url")}, Role: model.BoundRegistry})
	}
	if f.DefaultIndex != "" {
		lock.Registries = append(lock.Registries, model.Registry{Role: model.MainRegistry})
	}
	if m.Incomplete {
		drift.Incomplete()
	}
	asked := map[string]bool{}
	outdated, holdsUnnamed := f.outdated(m), slices.ContainsFunc(m.File.Entries, isUnnamed)
	for _, input := range m.Inputs {
		manifest := drift.Compare(input.File, input.Constraint)
		manifest.Inherited, manifest.Outdated = input.Inherited, outdated[input.Path()]
		for _, entry := range input.Entries {
			asked[entry.Name.Value] = asked[entry.Name.Value] || !input.Constraint
			if isUnnamed(entry) && !holdsUnnamed && !input.Inherited {
				lock.Mandate.Dropped = append(lock.Mandate.Dropped, entry.Package())
			}
		}
	}
	lock.Manifests = drift.Manifests()
	lock.Layers = append(f.layers(m, "extends", m.Lock.Extends), f.layers(m, "agrees-with", m.Lock.AgreesWith)...)

	if lock.Tidy = m.Lock.Closed && !m.Incomplete; lock.Tidy {
		for _, pkg := range lock.Packages {
			pkg.Root = asked[pkg.Name.Value]
		}
	}
	return lock
}

// isUnnamed reports whether an entry is a path or URL that no pin of a lock can be matched with.
func isUnnamed(e *pip.Entry) bool {
	return e.Name.Value == "" || e.Editable && pip.Source(e.URL).Kind != model.FromVCS
}

// outdated returns the inputs that a member's header does not record as they are now.
func (f *Family) outdated(m *Member) map[string]bool {
	header, _ := ReadHeader(m.File.File)
	if header == nil || f.Compiler == "" {
		return nil
	}
	recorded, outdated := header.Digests(), map[string]bool{}
	for _, input := range m.Inputs {
		outdated[input.Path()] = recorded[input.Path()].Value != Digest(input.File.File)
	}
	return outdated
}

func (f *Family) layers(m *Member, key string, names []string) []model.Layer {
	var layers []model.Layer
	for i, name := range names {
		if lower := f.members[f.Lock(name).On(m.Platform)]; lower.Linked != nil {
			layers = append(layers, model.Layer{
				Lower: lower.Linked, Cumulative: key == "extends", AllHashes: lower.Platform == nil, Span: m.Lock.Item(key, i),
			})
		}
	}
	return layers
}

// Linked returns the members that can be read, as locks. It accepts a nil family.
func (f *Family) Linked() []*model.Lock {
	if f == nil {
		return nil
	}
	var locks []*model.Lock
	for _, member := range f.Members {
		if member.Linked != nil {
			locks = append(locks, member.Linked)
		}
	}
	return locks
}
