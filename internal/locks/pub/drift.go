package pub

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// load reads a pubspec.lock and compares it with the manifests of its workspace.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	entries, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	root := manifestOf(s, s.Beside(f, manifestName))
	lock := &model.Lock{File: f, Format: "pub", Ecosystem: model.Pub, Relock: locks.In(f.Dir(), root.relock()), OneRegistry: true}
	c := &comparison{snapshot: s, dir: f.Dir(), locked: map[string]*entry{}, members: map[string]bool{}, overridden: map[string]bool{}}
	entries = slices.Clone(entries)
	for i := range entries {
		c.locked[entries[i].Name.Value], lock.Packages = &entries[i], append(lock.Packages, &entries[i].Package)
	}
	lock.Hashless = locks.Hashless(lock.Packages)
	lock.AddHashes = lock.RelockHelp() + " with Dart 2.19 or later"
	if root != nil {
		c.compare(lock, workspace(s, root))
	}
	if root != nil && root.member {
		format.Soften(lock.Manifests)
	}
	return lock
}

// workspace returns a manifest and its members, which may have members of their own.
func workspace(s *engine.Snapshot, root *manifest) []*manifest {
	all, seen := []*manifest{root}, map[string]bool{root.file.Dir(): true}
	for i := 0; i < len(all); i++ {
		for _, glob := range all[i].workspace {
			for _, dir := range (format.Members{Manifest: manifestName}).Dirs(s, all[i].file.Dir(), glob) {
				if m := manifestOf(s, s.File(path.Join(dir, manifestName))); m != nil && !seen[dir] {
					seen[dir], all = true, append(all, m)
				}
			}
		}
	}
	return all
}

// A comparison holds what decides the fit of a dependency, by the names of packages.
type comparison struct {
	snapshot *engine.Snapshot
	dir      string
	locked   map[string]*entry
	// members need no entry: those of the workspace, and the folders that have been compared.
	members, overridden map[string]bool
}

func (c *comparison) compare(lock *model.Lock, manifests []*manifest) {
	for _, m := range manifests {
		c.members[m.name] = true
		for _, d := range m.overrides {
			c.overridden[d.name.Value] = true
		}
	}
	for _, m := range manifests {
		compared := &model.Manifest{File: m.file, Ecosystem: model.Pub, Registries: m.registries()}
		c.judge(compared, m, slices.Concat(c.notOverridden(m.dependencies), c.notOverridden(m.dev), m.overrides))
		lock.Manifests, lock.Registries = append(lock.Manifests, compared), append(lock.Registries, compared.Registries...)
	}
}

func (c *comparison) notOverridden(all []dependency) []dependency {
	return slices.DeleteFunc(slices.Clone(all), func(d dependency) bool { return c.overridden[d.name.Value] })
}

// judge adds the fit of a manifest's dependencies, and of what those in folders depend on in turn.
func (c *comparison) judge(into *model.Manifest, m *manifest, dependencies []dependency) {
	for _, d := range dependencies {
		if c.members[d.name.Value] {
			continue
		}
		r := c.fit(d, m.file.Dir())
		into.Requirements = append(into.Requirements, r)
		if d.kind != "path" || r.Fit != model.Met || path.IsAbs(d.address.Value) {
			continue
		}
		c.members[d.name.Value] = true
		if folder := manifestOf(c.snapshot, c.snapshot.File(path.Join(m.file.Dir(), d.address.Value, manifestName))); folder != nil {
			c.judge(into, folder, c.notOverridden(folder.dependencies))
		}
	}
}

func (c *comparison) fit(d dependency, dir string) model.Requirement {
	r, e := d.requirement(), c.locked[d.name.Value]
	if e == nil {
		r.Fit = model.Absent
		return r
	}
	// An overrides file is often kept out of the repository, and mostly points to folders.
	e.Root, r.Locked, r.Soft = true, e.Version, !c.overridden[d.name.Value] && (e.overridden || e.kind == "path" && d.kind != "path")
	switch allowed, read := allows(d.constraint.Value, e.Version.Value); {
	case !c.sameOrigin(d, dir, e):
		r.Fit, r.Locked = model.Unsatisfied, model.Text{Value: "it from " + e.origin.String(), Span: e.address.Span}
		r.Wanted = model.Text{Value: "from " + d.String(), Span: d.address.Span}
	case model.IsCommit(d.ref) && model.IsCommit(e.Source.Revision.Value) && !strings.EqualFold(d.ref, e.Source.Revision.Value):
		r.Fit, r.Locked = model.Unsatisfied, e.Source.Revision
	case !read:
		r.Fit = model.Undecided
	case !allowed:
		r.Fit, r.Wanted = model.Unsatisfied, d.constraint
	}
	return r
}

func (c *comparison) sameOrigin(d dependency, dir string, e *entry) bool {
	wanted, locked := d.address.Value, e.address.Value
	switch {
	case d.kind != e.kind:
		return false
	case d.kind == "hosted": // with no address, PUB_HOSTED_URL decides
		return wanted == "" || locked == "" || server(wanted) == server(locked)
	case d.kind == "git":
		relative := !strings.Contains(wanted, ":")
		return (relative || format.BareAddress(wanted) == format.BareAddress(locked)) &&
			cmp.Or(d.ref, "HEAD") == cmp.Or(e.ref, "HEAD") && path.Clean(d.dir) == path.Clean(e.dir)
	case d.kind == "path":
		return strings.ContainsAny(wanted+locked, `\:`) || path.IsAbs(wanted) || path.Join(dir, wanted) == path.Join(c.dir, locked)
	}
	return wanted == locked
}

// server returns the address of a registry. The public one has two names.
func server(address string) string {
	return strings.Replace(format.BareAddress(address), "pub.dartlang.org", "pub.dev", 1)
}
