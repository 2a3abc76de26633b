package nuget

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// compare does what locked mode does, as far as no condition and no SDK decides it.
func (w workspace) compare(p *project, l *lockFile) *model.Manifest {
	m := p.manifest()
	frameworks := slices.DeleteFunc(slices.Clone(l.sections), func(s *section) bool { return s.runtime != "" })
	repeats := map[string]int{}
	for _, r := range p.references {
		repeats[r.name.Value]++
	}
	for i, r := range p.references {
		for _, s := range frameworks {
			if !r.conditional && repeats[r.name.Value] == 1 && !strings.ContainsAny(r.name.Value, "$@%") {
				judge(&m.Requirements[i], s.entries[r.name.Value], r.version)
			}
		}
		if r.conditional && r.version.known() && repeats[r.name.Value] == 1 {
			judgeWhereLocked(&m.Requirements[i], frameworks, r.version)
		}
	}
	m.Requirements = slices.Concat(m.Requirements, p.transitivePins(frameworks), p.targets(l), w.projectNeeds(p, frameworks))
	for i := range m.Requirements {
		m.Requirements[i].Soft = m.Requirements[i].Soft || p.open
	}
	return m
}

// judge compares a reference with its entry for one framework. Locked mode refuses any other range, even a wider one.
func judge(r *model.Requirement, e *entry, version value) {
	switch {
	case r.Fit != model.Met:
	case e == nil:
		r.Fit = model.Absent
	case e.kind == "project":
	case e.kind != "direct":
		r.Fit, r.Locked = model.Absent, e.Version
		r.Message = r.Name.Value + " is required, but " + e.Name.Span.File.Path + " has it only as a dependency of others"
	default:
		judgeRange(r, e, version)
	}
}

func judgeRange(r *model.Requirement, e *entry, version value) {
	switch wanted := parseRange(version.Value); {
	case !version.known() || version.Value == "":
		r.Locked = e.Version
	case wanted != parseRange(e.requested.Value):
		r.Fit, r.Locked = model.Unsatisfied, model.Text{Value: e.Version.Value + " for " + e.requested.Value, Span: e.requested.Span}
	case e.kind == "direct" && !e.Floating && wanted.refuses(e.Version.Value):
		r.Fit, r.Locked = model.Unsatisfied, e.Version
	default:
		r.Locked = e.Version
	}
}

// judgeWhereLocked is for a reference under a condition, which says nothing where the lock lacks it.
// Something else may add the package for the other frameworks, so one entry that fits is enough.
func judgeWhereLocked(r *model.Requirement, frameworks []*section, version value) {
	for _, s := range frameworks {
		if e := s.entries[r.Name.Value]; e != nil && e.kind == "direct" {
			r.Fit = model.Met
			if judgeRange(r, e, version); r.Fit == model.Met {
				return
			}
			r.Soft = true
		}
	}
}

// transitivePins returns the central versions that the lock recorded otherwise for an indirect dependency.
func (p *project) transitivePins(frameworks []*section) (drifted []model.Requirement) {
	for _, s := range frameworks {
		for name, e := range s.entries {
			if version := p.central[name]; e.kind == "centraltransitive" {
				r := model.Requirement{Name: model.Text{Value: name, Span: version.Span}, Wanted: version.Text}
				if judgeRange(&r, e, version); r.Fit != model.Met {
					drifted = append(drifted, r)
				}
			}
		}
	}
	slices.SortStableFunc(drifted, func(a, b model.Requirement) int { return cmp.Compare(a.Name.Value, b.Name.Value) })
	return drifted
}

// targets returns the frameworks and runtimes for which the lock has no section.
func (p *project) targets(l *lockFile) (absent []model.Requirement) {
	locked := map[string]bool{}
	for _, s := range l.sections {
		locked[shortFramework(s.framework)], locked[s.runtime] = true, true
	}
	need := func(kind, name string, written model.Text) {
		if !locked[name] {
			absent = append(absent, model.Requirement{Name: model.Text{Value: kind + " " + written.Value, Span: written.Span}, Fit: model.Absent})
		}
	}
	one, many := p.properties["targetframework"], p.properties["targetframeworks"]
	if frameworks := cmp.Or(one, many); frameworks.known() && (one.Value == "" || many.Value == "") {
		for _, name := range split(frameworks.Text) {
			if usualFramework(name.Value) {
				need("framework", shortFramework(name.Value), name)
			}
		}
	}
	for _, runtimes := range []value{p.properties["runtimeidentifier"], p.properties["runtimeidentifiers"]} {
		for _, name := range split(runtimes.Text) {
			if runtimes.known() {
				need("runtime", name.Value, name)
			}
		}
	}
	return absent
}

// usualFramework leaves out aliases, profiles and the other names of which a lock has its own spelling.
func usualFramework(name string) bool {
	name, _, platform := strings.Cut(strings.ToLower(name), "-")
	family := strings.TrimRight(name, "0123456789.")
	if family == "net" && !platform && strings.HasPrefix(name, "net4") {
		return !strings.Contains(name, ".")
	}
	return (family == "net" || family == "netstandard" || family == "netcoreapp") && strings.Count(name, ".") == 1 && !strings.HasPrefix(name, "net4")
}

// projectNeeds returns the projects that the lock lacks, or has recorded with other requirements than theirs.
func (w workspace) projectNeeds(p *project, frameworks []*section) (drifted []model.Requirement) {
	for _, n := range p.needs {
		other := w.byPath[n.path]
		if other == nil || !n.sure || len(frameworks) == 0 {
			continue
		}
		r := model.Requirement{Name: model.Text{Value: "project " + stem(other.file), Span: n.at}}
		switch e, sure := other.entryIn(frameworks[0]); {
		case e == nil && sure:
			r.Fit = model.Absent
		case e != nil:
			other.judgeRecord(&r, e)
		}
		if r.Fit != model.Met {
			drifted = append(drifted, r)
		}
	}
	return drifted
}

// entryIn finds a project in another's lock, and reports whether the name under which it would be there is certain.
func (p *project) entryIn(s *section) (e *entry, sure bool) {
	sure = !p.open
	for _, name := range []value{p.properties["packageid"], p.properties["assemblyname"], p.properties["msbuildprojectname"]} {
		e, sure = cmp.Or(e, s.entries[strings.ToLower(name.Value)]), sure && name.known()
	}
	return e, sure
}

// judgeRecord compares a project's references with what another's lock remembers of them. Private ones are not there.
func (p *project) judgeRecord(r *model.Requirement, e *entry) {
	seen := map[string]bool{}
	for _, ref := range slices.Backward(p.references) {
		recorded, found := e.wants[ref.name.Value]
		if found && !seen[ref.name.Value] && !ref.conditional && ref.version.known() && ref.version.Value != "" && parseRange(recorded.Value) != parseRange(ref.version.Value) {
			r.Wanted.Value, r.Soft = "with "+ref.name.Value+" "+ref.version.Value, p.open
			r.Fit, r.Locked = model.Unsatisfied, model.Text{Value: "it with " + recorded.Value, Span: recorded.Span}
		}
		seen[ref.name.Value] = true
	}
}
