package cargo

import "strings"

// A feature is one of a local package, or with the prefix "dep:" its optional dependency.
type feature struct{ dir, name string }

// everything stands for all that a package needs whatever its features.
const everything = ""

// activate turns on what the members ask of the local packages outside the workspace. A lock
// is made as if every feature of every member were on.
func (d *drift) activate(members []visit) {
	a := activation{drift: d, byKey: map[feature][]dependency{}}
	for _, member := range members {
		m := manifestIn(d.s, member.dir)
		if m == nil {
			continue
		}
		for _, dep := range m.dependencies {
			a.use(d.shared.resolve(dep))
		}
		for name := range m.features {
			a.turnOn(member.dir, name)
		}
	}
	for i := 0; i < len(a.pending); i++ {
		a.follow(a.pending[i])
	}
}

type activation struct {
	*drift
	pending []feature
	// byKey has the dependencies of each package that has been reached.
	byKey map[feature][]dependency
}

func (a *activation) turnOn(dir, name string) {
	for _, f := range []feature{{dir, everything}, {dir, name}} {
		if dir != "" && !a.active[f] {
			a.active[f], a.pending = true, append(a.pending, f)
		}
	}
}

func (a *activation) use(dep dependency) {
	a.turnOn(dep.dir, everything)
	if !dep.bare {
		a.turnOn(dep.dir, "default")
	}
	for _, name := range dep.features {
		a.turnOn(dep.dir, name)
	}
}

func (a *activation) follow(f feature) {
	m := manifestIn(a.s, f.dir)
	if m == nil {
		a.unknownFeatures = true
		return
	}
	key, optional := strings.CutPrefix(f.name, "dep:")
	switch owner, inner, passed := strings.Cut(f.name, "/"); {
	case f.name == everything:
		a.reach(m)
	case optional:
		for _, dep := range a.byKey[feature{f.dir, key}] {
			a.use(dep)
		}
	case passed: // for the lock, "NAME?/FEATURE" turns NAME on too
		owner = strings.TrimSuffix(owner, "?")
		a.turnOn(f.dir, "dep:"+owner)
		if owner+"/"+inner == f.name && m.features[owner] != nil && a.byKey[feature{f.dir, owner}] != nil && a.byKey[feature{f.dir, owner}][0].optional {
			a.turnOn(f.dir, owner)
		}
		for _, dep := range a.byKey[feature{f.dir, owner}] {
			a.turnOn(dep.dir, inner)
		}
	default:
		implied, declared := m.features[f.name]
		if !declared {
			implied = []string{"dep:" + f.name}
		}
		for _, name := range implied {
			a.turnOn(f.dir, name)
		}
	}
}

func (a *activation) reach(m *manifest) {
	shared := workspaceOf(a.s, m)
	for _, dep := range m.dependencies {
		dep = shared.resolve(dep)
		at := feature{m.file.Dir(), dep.key.Value}
		if !dep.dev || a.isMember[at.dir] {
			a.byKey[at] = append(a.byKey[at], dep)
		}
		if !dep.optional && !dep.dev {
			a.use(dep)
		}
	}
}
