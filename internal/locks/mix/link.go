package mix

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A graph holds the entries of a lock, and what its manifests say of them, by application.
type graph struct {
	entries map[string]*entry
	// local come from folders, and overridden need not suit what depends on them.
	local, overridden map[string]bool
	// used has the entries that the manifests surely lead to. Mix keeps others, and lets them go stale.
	used map[*entry]bool
	// open says that more may be used: the lock does not list what a folder or a repository depends on.
	open bool
}

// load reads a mix.lock and compares it with its mix.exs, and with those of an umbrella's applications.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	entries, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{File: f, Format: "mix", Ecosystem: model.Hex, Relock: locks.In(f.Dir(), create)}
	manifests := manifestsOf(s, f)
	g := &graph{entries: map[string]*entry{}, local: map[string]bool{}, overridden: map[string]bool{}, used: map[*entry]bool{}, open: manifests == nil}
	entries = slices.Clone(entries)
	for i := range entries {
		g.entries[entries[i].Identity], lock.Packages = &entries[i], append(lock.Packages, &entries[i].Package)
	}
	lock.Hashless = locks.Hashless(lock.Packages)
	lock.AddHashes = lock.RelockHelp() + " with a current Hex"
	for _, m := range manifests {
		g.note(m)
	}
	for _, m := range manifests {
		lock.Manifests = append(lock.Manifests, g.compare(m))
	}
	for i := range entries {
		for _, d := range entries[i].needs {
			entries[i].Edges = append(entries[i].Edges, g.edge(&entries[i], d))
		}
	}
	return lock
}

func manifestsOf(s *engine.Snapshot, lock *engine.File) []*manifest {
	root, ok := manifestParser.Get(s, s.Beside(lock, manifestName))
	if !ok {
		return nil
	}
	if named := root.lockfile.text().Value; named != "" && path.Join(lock.Dir(), named) != lock.Path {
		return nil
	}
	all := []*manifest{root}
	if root.apps != "" {
		for _, name := range s.Glob(path.Join(lock.Dir(), root.apps), "*/"+manifestName) {
			if m, ok := manifestParser.Get(s, s.File(name)); ok {
				all = append(all, m)
			}
		}
	}
	return all
}

func (g *graph) note(m *manifest) {
	g.open = g.open || m.unread.File != nil
	for _, d := range m.dependencies {
		app := d.app.Value
		g.local[app] = g.local[app] || d.local()
		g.overridden[app] = g.overridden[app] || d.options["override"] != nil || d.computed
		g.open = g.open || d.local() || d.fromGit() || d.conditional
	}
}

// compare judges the literal dependencies. Whatever code decides, and the lock does not plainly meet, is one unknown.
func (g *graph) compare(m *manifest) *model.Manifest {
	result := &model.Manifest{File: m.file, Ecosystem: model.Hex}
	var doubtful []model.Requirement
	met := map[string]bool{}
	for _, d := range m.dependencies {
		if d.local() {
			continue
		}
		r := g.fit(d)
		if r.Fit == model.Undecided || r.Fit != model.Met && (d.conditional || d.computed) {
			doubtful = append(doubtful, r)
			continue
		}
		met[d.app.Value], result.Requirements = true, append(result.Requirements, r)
	}
	if m.unread.File != nil {
		doubtful = append(doubtful, model.Requirement{
			Name: model.Text{Value: "deps", Span: m.unread}, Message: "code gives these dependencies, so they cannot be compared with the lock",
		})
	}
	if i := slices.IndexFunc(doubtful, func(r model.Requirement) bool { return !met[r.Name.Value] }); i >= 0 {
		doubtful[i].Fit = model.Undecided
		result.Requirements = append(result.Requirements, doubtful[i])
	}
	return result
}

func (g *graph) fit(d dependency) model.Requirement {
	r, e := d.model(), g.entries[d.app.Value]
	// In an umbrella, one application may override what another asks for.
	yields := d.options["override"] == nil && !d.computed && g.overridden[d.app.Value]
	if e != nil {
		e.Root, r.Locked = true, e.Version
		g.use(e)
	}
	switch {
	case yields:
	case d.computed && d.requirement.Value == "", e != nil && e.Source.Kind == model.FromPlugin:
		r.Fit = model.Undecided
	case e == nil:
		r.Fit = model.Absent
	default:
		r.Fit, r.Locked.Value = e.answer(d)
	}
	return r
}

// answer says how an entry fits a dependency, and what it has in its place.
func (e *entry) answer(d dependency) (model.Fit, string) {
	fromGit, commit := e.Source.Kind == model.FromVCS, e.Source.Revision.Value
	switch allowed, read := allows(d.requirement.Value, e.Version.Value); {
	case fromGit && gitSource(e.Source.URL.Value, e.options) != gitSource(d.url(), d.options):
		return model.Unsatisfied, gitSource(e.Source.URL.Value, e.options)
	case fromGit && model.IsCommit(d.option("ref")) && model.IsCommit(commit) && !strings.EqualFold(d.option("ref"), commit):
		return model.Unsatisfied, commit
	case fromGit:
	case d.fromGit(), e.Name.Value != cmp.Or(d.option("hex"), d.app.Value), e.repo != d.repo():
		return model.Unsatisfied, e.String() + " from " + e.repo
	case !read:
		return model.Undecided, e.Version.Value
	case !allowed:
		return model.Unsatisfied, e.Version.Value
	}
	return model.Met, e.Version.Value
}

func (g *graph) use(e *entry) {
	if e == nil || g.used[e] || g.local[e.Identity] {
		return
	}
	g.used[e] = true
	for _, d := range e.needs {
		if !isTrue(d.options["optional"]) {
			g.use(g.entries[d.app.Value])
		}
	}
}

func (g *graph) edge(from *entry, d dependency) model.Edge {
	edge, target := model.Edge{Name: d.app}, g.entries[d.app.Value]
	stale := !g.used[from] && (!g.open || g.local[from.Identity])
	if isTrue(d.options["optional"]) || g.local[d.app.Value] || stale {
		edge.Kind = model.MayDangle
	}
	if target == nil {
		return edge
	}
	allowed, read := allows(d.requirement.Value, target.Version.Value)
	if read && !allowed && edge.Kind != model.MayDangle && g.used[from] && !g.overridden[d.app.Value] && target.Source.Kind == model.FromRegistry {
		edge.Name.Value, edge.Refused = d.app.Value+" "+d.requirement.Value, &target.Package
	} else {
		edge.Targets = []*model.Package{&target.Package}
	}
	return edge
}
