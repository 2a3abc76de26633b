package mise

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// load reads a lock and compares it with the configuration files of its directory and environment.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	entries, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{File: f, Format: "mise", Ecosystem: model.Mise, Relock: lockCommand(f)}
	locked := map[string][]model.Text{}
	for _, e := range entries {
		e.HashDeferred, e.AddHash = true, lock.RelockHelp()+"; if the publisher gives no checksum, `mise install` on that platform records one"
		lock.Packages = append(lock.Packages, &e.Package)
		locked[shortName(e.Name.Value)] = append(locked[shortName(e.Name.Value)], e.Version)
		if e.backend != e.Name.Value {
			locked[e.backend] = append(locked[e.backend], e.Version)
		}
	}
	own, below := configsOf(s, f)
	askers := map[string]*config{} // nil for a tool that several files ask for, of which only one counts
	for _, c := range own {
		for _, r := range c.requests {
			if first, asked := askers[r.Name.Value]; !asked {
				askers[r.Name.Value] = c
			} else if first != c {
				askers[r.Name.Value] = nil
			}
		}
	}
	for _, c := range slices.Concat(own, below) {
		compared := &model.Manifest{File: c.file, Ecosystem: model.Mise}
		for _, r := range c.requests {
			r.Soft = r.Soft || askers[r.Name.Value] != c
			compared.Requirements = append(compared.Requirements, r.fit(locked[r.Name.Value]))
		}
		lock.Manifests = append(lock.Manifests, compared)
	}
	return lock
}

// configsOf returns the files whose tools go to a lock: those of its own project, and those of a monorepo's others.
func configsOf(s *engine.Snapshot, lock *engine.File) (own, below []*config) {
	suffix := strings.TrimSuffix(strings.TrimPrefix(lock.Name(), "mise"), "lock") + "toml"
	at := func(name string) *config {
		c, _ := configParser.Get(s, s.File(path.Join(lock.Dir(), name)))
		return c
	}
	own = []*config{at("mise" + suffix), at(".mise" + suffix)}
	if folder := path.Base(lock.Dir()); folder == "mise" || folder == ".mise" {
		own = append(own, at("config"+suffix))
		for _, name := range s.Glob(lock.Dir(), "conf.d/*.toml") {
			if lock.Name() == lockName {
				own = append(own, at(path.Join("conf.d", path.Base(name))))
			}
		}
	}
	own = slices.DeleteFunc(own, func(c *config) bool { return c == nil || c.lockless })
	if slices.ContainsFunc([]*config{at("mise.toml"), at(".mise.toml")}, func(c *config) bool { return c != nil && c.monorepo }) {
		for _, name := range s.Glob(lock.Dir(), "*/**/{mise,.mise}*.toml") {
			if c, ok := configParser.Get(s, s.File(name)); ok && environment(c.file) == environment(lock) {
				below = append(below, c)
			}
		}
	}
	return own, below
}

// fit looks, as mise does, for a locked version that starts with the request.
func (r request) fit(locked []model.Text) model.Requirement {
	wanted := strings.TrimLeft(strings.TrimPrefix(r.Wanted.Value, "prefix:"), "vV")
	named := r.aliased || !strings.ContainsAny(wanted, "0123456789") || strings.Contains(wanted, ":") || strings.HasPrefix(wanted, "lts")
	switch {
	case len(locked) == 0:
		r.Fit = model.Absent
	case strings.Contains(wanted, "{{"):
		r.Fit = model.Undecided
	case named, slices.ContainsFunc(locked, func(v model.Text) bool { return strings.HasPrefix(strings.TrimLeft(v.Value, "vV"), wanted) }):
	default:
		r.Fit, r.Locked = model.Unsatisfied, locked[0]
	}
	return r.Requirement
}
