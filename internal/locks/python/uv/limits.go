package uv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// compareLimits compares the root's constraints, overrides and exclusions with their records.
func (d *drift) compareLimits() []model.Requirement {
	settings := d.root.Tool("uv")
	return slices.Concat(
		d.fitLimits(settings.Get("constraint-dependencies"), d.lock.constraints, constraint),
		d.fitLimits(settings.Get("override-dependencies"), d.lock.overrides, override),
		d.fitLimits(settings.Get("build-constraint-dependencies"), d.lock.buildConstraints, buildConstraint),
		differences("the exclusion of ", d.locked(names(settings.Get("exclude-dependencies")), d.lock.excludes), d.lock.excludes),
	)
}

// locked drops from a setting the new names that the lock has no package for, since uv does not write it again for those.
func (d *drift) locked(wanted, recorded []model.Text) []model.Text {
	known := valuesOf(recorded)
	return slices.DeleteFunc(wanted, func(name model.Text) bool { return !known[name.Value] && d.lock.index[name.Value] == nil })
}

// A limitKind is one of the lists that limit packages without asking for them.
type limitKind int

const (
	constraint limitKind = iota
	override
	buildConstraint
)

func (d *drift) fitLimits(list *tree.Node, records []record, kind limitKind) []model.Requirement {
	limits := python.Dependencies(list, python.Section{})
	scoped := map[string]bool{}
	for _, item := range list.Items() {
		for _, limit := range python.Dependencies(item.Get("dependencies"), python.Section{}) {
			limits, scoped[limit.Name.Value] = append(limits, limit), true // it holds for one parent only
		}
	}
	var requirements []model.Requirement
	recorded, matched, explained := bySlot(records), map[engine.Span]bool{}, map[string]bool{}
	for _, limit := range limits {
		name := limit.Name.Value
		was, entries := recorded[slot{name: name}], d.lock.index[name]
		r := limit.Model()
		binds := !scoped[name] && (kind == override || kind == constraint && !d.overridden[name])
		if len(entries) > 0 && d.lock.released[entries[0]] && binds {
			r = limit.Against(entries)
		}
		// A source may split one limit into several, each under a marker of its own.
		when := pep508.ParseCondition(limit.Marker)
		same := slices.DeleteFunc(slices.Clone(was), func(r record) bool { return !r.restates(limit) || !d.solver.Implies(r.when, when) })
		for _, r := range same {
			matched[r.Name.Span] = true
		}
		idle := entries == nil && kind != buildConstraint // uv does not write the lock again for that
		if r.Fit == model.Met && !limit.Unknown && !idle && !d.solver.Implies(when, anyOf(same)) {
			r = restated(limit, was)
			if len(was) > 0 {
				r.Help = refreshHelp(d.file) // the two may add up to the same
			}
		}
		explained[name] = explained[name] || isDrift(r) || limit.Unknown
		requirements = append(requirements, r)
	}
	for _, r := range records {
		if !matched[r.Name.Span] && !explained[r.Name.Value] {
			requirements = append(requirements, model.Requirement{Name: r.Name, Fit: model.Withdrawn, Help: refreshHelp(d.file)})
		}
	}
	return requirements
}

// A standIn is an item of dependency-metadata, which takes the place of what a package declares.
type standIn struct {
	name            model.Text
	version, python string
	extras          []string
	needs           []python.Dependency
}

func readStandIns(list *tree.Node) []standIn {
	var all []standIn
	for _, item := range list.Items() {
		all = append(all, standIn{
			name: python.Name(item.Get("name").Text()), version: item.Get("version").Value(), python: item.Get("requires-python").Value(),
			extras: extras(strings.Join(cmp.Or(item.Get("provides-extra"), item.Get("provides-extras")).Values(), ",")),
			needs:  python.Dependencies(item.Get("requires-dist"), python.Section{}),
		})
	}
	return all
}

func (m standIn) isFor(pkg *model.Package) bool {
	return m.name.Value == pkg.Name.Value && (m.version == "" || pep440.Equal(m.version, pkg.Version.Value))
}

func (d *drift) sameStandIn(a, b standIn) bool {
	sameNeed := func(x, y python.Dependency) bool {
		return x.Name.Value == y.Name.Value && record{Dependency: x}.restates(y) &&
			d.solver.Same(pep508.ParseCondition(x.Marker), pep508.ParseCondition(y.Marker))
	}
	return (a.version == b.version || pep440.Equal(a.version, b.version)) && slices.Equal(a.extras, b.extras) &&
		new(pep508.Solver).Same(pep508.Python(a.python), pep508.Python(b.python)) && slices.EqualFunc(a.needs, b.needs, sameNeed)
}

func (d *drift) compareStandIns() []model.Requirement {
	const setting, prefix = "dependency-metadata", "the dependency-metadata of "
	if d.settings.Get(setting) == nil && d.nearby.Get(setting) != nil {
		return nil
	}
	recorded := map[string][]standIn{}
	var wantedNames, recordedNames []model.Text
	for _, was := range d.lock.standIns {
		recorded[was.name.Value], recordedNames = append(recorded[was.name.Value], was), append(recordedNames, was.name)
	}
	var requirements []model.Requirement
	for _, wanted := range readStandIns(d.settings.Get(setting)) {
		wantedNames = append(wantedNames, wanted.name)
		was := recorded[wanted.name.Value]
		if len(was) > 0 && !slices.ContainsFunc(was, func(other standIn) bool { return d.sameStandIn(wanted, other) }) {
			name := model.Text{Value: prefix + wanted.name.Value, Span: wanted.name.Span}
			requirements = append(requirements, model.Requirement{
				Name: name, Fit: model.Restated, Recorded: was[0].name, Message: name.Value + " has changed since the lock recorded it",
			})
		}
	}
	return append(requirements, differences(prefix, d.locked(wantedNames, recordedNames), recordedNames)...)
}
