package deno

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/bun"
	"github.com/lockcheck/lockcheck/internal/locks/js/npm"
	"github.com/lockcheck/lockcheck/internal/locks/js/pnpm"
	"github.com/lockcheck/lockcheck/internal/locks/js/yarn"
)

// A project is the root of a workspace or a member. Either of its files may be nil.
type project struct {
	// dir is relative to the lock.
	dir    string
	config *config
	node   *js.Manifest
}

// A comparison holds a lock against its workspace.
type comparison struct {
	*graph
	// needless has the [specifier.id] of each package that is a folder, and the URLs that lead to others.
	needless map[string]bool
	// overrides says that the root's package.json may put another version in place of any.
	overrides bool
}

func (g *graph) compare(s *engine.Snapshot, dir string) (manifests []*model.Manifest) {
	projects, links := workspace(s, dir)
	c := comparison{graph: g, needless: map[string]bool{}}
	for _, url := range g.redirected {
		c.needless[url] = true
	}
	for _, p := range slices.Concat(projects, links) {
		if p.config != nil {
			c.needless["jsr:"+p.config.name] = true
		}
		if p.node != nil {
			c.needless["npm:"+p.node.Name.Value] = true
			c.overrides = c.overrides || p.dir == "." && p.node.Setting("overrides") != nil
		}
	}
	// Tools that embed Deno leave its lock in projects whose package.json another tool installs.
	shared := slices.ContainsFunc(slices.Concat(npm.Tool.Locks, pnpm.Tool.Locks, yarn.Tool.Locks, bun.Tool.Locks),
		func(name string) bool { return s.Listed(path.Join(dir, name)) })
	for _, p := range projects {
		if p.config != nil {
			manifests = append(manifests, c.compareConfig(s, p.config, g.records[p.dir].imports))
		}
		if p.node != nil && !shared {
			manifests = append(manifests, c.compareNode(p.node, g.records[p.dir].packageJSON))
		}
	}
	return manifests
}

// workspace returns the projects that share a directory's lock, and the folders that stand in for packages.
func workspace(s *engine.Snapshot, dir string) (projects, links []project) {
	at := func(relative string) project {
		c, _ := configIn(s, path.Join(dir, relative))
		return project{relative, c, js.ManifestIn(s, path.Join(dir, relative))}
	}
	root := at(".")
	own := cmp.Or(root.config, &config{})
	if own.lockless || own.lockPath.Value != "" {
		return nil, nil
	}
	var dirs, excluded []string
	for _, glob := range slices.Concat(own.members, root.node.Workspaces()) {
		glob, negated := strings.CutPrefix(glob, "!")
		for _, name := range slices.Concat(configNames, []string{js.ManifestName}) {
			found := slices.DeleteFunc(format.Members{Manifest: name}.Dirs(s, dir, glob), func(member string) bool {
				return strings.Contains(glob, "*") && strings.HasPrefix(path.Base(member), ".")
			})
			if negated {
				excluded = append(excluded, found...)
			} else {
				dirs = append(dirs, found...)
			}
		}
	}
	slices.Sort(dirs)
	slices.Sort(excluded)
	projects = []project{root}
	for _, member := range slices.Compact(dirs) {
		if _, out := slices.BinarySearch(excluded, member); !out && member != dir {
			projects = append(projects, at(strings.TrimPrefix(member, dir+"/")))
		}
	}
	for _, link := range own.links {
		links = append(links, at(link))
	}
	return projects, links
}

func (c comparison) compareConfig(s *engine.Snapshot, own *config, recorded []specifier) *model.Manifest {
	result := &model.Manifest{File: own.file, Ecosystem: model.Deno}
	if imports, ok := own.wanted(s); ok {
		result.Requirements = c.judge(imports, own.typed, recorded)
	} else {
		result.Requirements = []model.Requirement{{Name: own.importMap, Fit: model.Undecided, Message: "this import map cannot be read, so it is not compared with the lock"}}
	}
	return result
}

func (c comparison) compareNode(m *js.Manifest, recorded []specifier) *model.Manifest {
	var wanted, others []specifier
	result := &model.Manifest{File: m.File, Ecosystem: model.NPM}
	for _, d := range m.Dependencies {
		s, spec := specifier{"npm:", d.Name, d.Spec}, js.ParseSpec(d.Spec.Value)
		s.name.Value, s.wanted.Value = cmp.Or(spec.Alias, d.Name.Value), spec.Value
		switch {
		case d.Section != js.Prod && d.Section != js.Dev, spec.Kind == js.Path, spec.Kind == js.Workspace:
			others = append(others, s)
		case spec.Kind == js.Release:
			wanted = append(wanted, s)
		default:
			if others = append(others, s); result.Requirements == nil {
				result.Requirements = []model.Requirement{{Name: d.Name, Wanted: d.Spec, Fit: model.Undecided}}
			}
		}
	}
	if result.Requirements != nil { // what was not understood may be recorded under any name
		others = recorded
	}
	result.Requirements = append(result.Requirements, c.judge(wanted, others, recorded)...)
	return result
}

// judge returns the fit of what is wanted, and what is recorded although neither that nor the others name it.
func (c comparison) judge(wanted, others, recorded []specifier) (all []model.Requirement) {
	records, named, judged := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, s := range recorded {
		records[s.key()] = true
	}
	for _, s := range slices.Concat(wanted, others) {
		named[s.id()] = true
	}
	for _, s := range wanted {
		if key := s.key(); !judged[key] && !c.needless[s.id()] {
			judged[key], all = true, append(all, c.fit(s, records[key] || c.records == nil))
		}
	}
	for _, s := range recorded {
		if !named[s.id()] {
			all = append(all, model.Requirement{Name: s.name, Fit: model.Withdrawn})
		}
	}
	return all
}

// fit judges one specifier. `deno run` records all of them but locks only those that are imported, so a gap there is soft.
func (c comparison) fit(s specifier, recorded bool) model.Requirement {
	r := s.requirement()
	if s.registry == "" {
		if !strings.HasSuffix(s.name.Value, "/") && c.byKey[s.name.Value] == nil {
			r.Fit, r.Soft = model.Absent, true
		}
		return r
	}
	exact, candidates := c.resolved[s.key()], c.alike[s.id()]
	if exact != nil {
		candidates = []*resolution{exact}
	} else if r.Fit, r.Soft = model.Absent, recorded; recorded && s.plain() {
		return r
	}
	for _, candidate := range candidates {
		_, release := js.SplitDescriptor(strings.TrimPrefix(candidate.target, s.registry))
		release, _, _ = strings.Cut(release, "_")
		r.Fit, r.Locked, r.Recorded = model.Unsatisfied, model.Text{Value: release, Span: candidate.name.Span}, candidate.wanted
		if !js.Satisfies(release, s.wanted.Value) && (exact == nil || !c.overrides) {
			continue
		}
		if r.Fit = model.Met; !recorded && s.plain() {
			r.Fit = model.Restated
		}
		if exact != nil {
			r.Recorded.Value = "a manifest without it"
		}
		break
	}
	return r
}
