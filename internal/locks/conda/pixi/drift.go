package pixi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/conda"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A drift compares a lock with its manifest. The lock records no requirements, so each is held
// against what every environment that asks for it installs on every platform.
type drift struct {
	*manifest
	conda.Verdicts
	overridden map[string]bool
	// standard holds the dependencies of a pyproject.toml by feature: each extra and group is one.
	standard map[string][]python.Dependency
}

func compare(m *manifest, l *lockFile, g *graph) []model.Requirement {
	d := &drift{manifest: m, overridden: m.overridden(), standard: map[string][]python.Dependency{}}
	if m.project != nil {
		for _, dep := range m.project.Dependencies {
			if feature := cmp.Or(dep.Section.Extra, dep.Section.Group); dep.Name.Value != m.project.Name.Value {
				d.standard[feature] = append(d.standard[feature], dep)
			}
		}
	}
	defined := map[string]bool{}
	for _, wanted := range m.selections() {
		defined[wanted.name.Value] = true
		d.compareEnvironment(wanted, g.prefixes[wanted.name.Value])
	}
	for _, e := range l.environments {
		if !defined[e.name.Value] {
			d.Add(model.Requirement{Name: called("environment", e.name), Fit: model.Withdrawn})
		} else if e.name.Value == defaultName && m.root.Get("environments", defaultName, "no-default-feature") == nil {
			d.compareChannels(e.channels)
		}
	}
	return d.Requirements
}

func called(kind string, name model.Text) model.Text {
	return model.Text{Value: "the " + kind + " " + name.Value, Span: name.Span}
}

// compareChannels looks for each channel of the workspace. The manifest has names where the lock has URLs.
func (d *drift) compareChannels(locked []string) {
	for _, item := range d.workspace.Get("channels").Items() {
		name := cmp.Or(item.Get("channel"), item).Text()
		found := func(address string) bool { return strings.HasSuffix(strings.TrimRight(address, "/"), "/"+name.Value) }
		if !strings.ContainsAny(name.Value, `/\.$`) && !slices.ContainsFunc(locked, found) {
			d.Add(model.Requirement{Name: called("channel", name), Fit: model.Absent, Soft: true}) // a setting may give it any URL
		}
	}
}

func (d *drift) compareEnvironment(wanted selection, prefixes []prefix) {
	platforms, certain := d.platforms(wanted)
	locked := map[string]bool{}
	for _, p := range prefixes {
		locked[p.subdir.Value] = true
		if _, asked := platforms[p.subdir.Value]; certain && !asked {
			d.Add(model.Requirement{Name: called("platform", p.subdir), Fit: model.Withdrawn})
		} else if !p.damaged {
			d.comparePrefix(wanted, p, d.Add)
		}
	}
	for _, item := range d.workspace.Get("platforms").Items() {
		subdir := cmp.Or(item.Get("platform"), item).Text()
		if _, asked := platforms[subdir.Value]; !asked || !certain || locked[subdir.Value] {
			continue
		}
		missing := model.Requirement{Name: called("platform", subdir), Fit: model.Absent}
		if len(prefixes) == 0 && wanted.name.Value != defaultName {
			missing.Name = called("environment", wanted.name)
		}
		// A platform with nothing to install is left out of the lock.
		d.comparePrefix(wanted, prefix{subdir: subdir}, func(r model.Requirement) {
			if r.Fit == model.Absent {
				d.Add(missing)
			}
		})
	}
}

// platforms returns the subdirs that all features of an environment allow. It is not certain of
// them where features have platforms of their own that are not plain subdirs of the workspace.
func (d *drift) platforms(wanted selection) (subdirs map[string]bool, certain bool) {
	subdirs, certain = map[string]bool{}, true
	for _, item := range d.workspace.Get("platforms").Items() {
		subdirs[cmp.Or(item.Get("platform"), item.Get("name"), item).Value()] = true
	}
	allowed := map[string]int{}
	limits := 0
	for _, name := range wanted.features {
		if list := d.feature(name).Get("platforms"); list != nil {
			limits++
			for _, item := range list.Items() {
				allowed[item.Value()]++
				certain = certain && subdirs[item.Value()]
			}
		}
	}
	for subdir := range subdirs {
		if allowed[subdir] < limits {
			delete(subdirs, subdir)
		}
	}
	return subdirs, certain
}

func (d *drift) comparePrefix(wanted selection, p prefix, add func(model.Requirement)) {
	for _, name := range wanted.features {
		feature := d.feature(name)
		for _, node := range applicable(feature, "dependencies", p.subdir.Value) {
			spec := condaSpec(node.Node)
			if node.uncertain {
				spec.Range.Value = ""
			}
			add(spec.Against(p.conda[spec.Name.Value], p.subdir.Value))
		}
		explicit := map[string]bool{}
		for _, node := range applicable(feature, "pypi-dependencies", p.subdir.Value) {
			dep := pypiDependency(node.Node)
			explicit[dep.Name.Value] = true
			add(d.fitPyPI(dep, p, node.uncertain))
		}
		for _, dep := range d.standard[pep508.Name(name)] {
			add(d.fitPyPI(dep, p, explicit[dep.Name.Value]))
		}
	}
}

func (d *drift) fitPyPI(dep python.Dependency, p prefix, anyVersion bool) model.Requirement {
	name := dep.Name.Value
	switch pkg := p.pypi[name]; {
	case d.overridden[name], pkg == nil && p.provided[name] != nil, pkg != nil && anyVersion:
		return dep.Model()
	case pkg == nil:
		return dep.Against(nil)
	case dep.Source.Kind == model.FromURL && len(pkg.Artifacts) > 0:
		direct := *pkg // before version 6 a URL was not told from an index's file
		direct.Source = model.Source{Kind: model.FromURL, URL: pkg.Artifacts[0].URL}
		return dep.Against([]*model.Package{&direct})
	case dep.Source.Kind == model.FromVCS && pkg.Source.Kind == model.FromVCS && !follows(dep.Source, pkg.Source):
		return dep.Unsatisfied(pkg.Version, python.GitSource(pkg.Source.URL))
	default:
		return dep.Against([]*model.Package{pkg})
	}
}

// follows reports whether a repository was locked for the wanted branch, tag or revision, where the lock says.
func follows(wanted, locked model.Source) bool {
	revision, recorded := wanted.Revision.Value, python.GitSource(locked.URL).Revision.Value
	return recorded == "" || revision == recorded || strings.HasPrefix(locked.Revision.Value, revision)
}

// A choice is the line of a feature that asks for a name on one platform.
type choice struct {
	*tree.Node
	// uncertain says that the line of another target may take its place.
	uncertain bool
}

// applicable returns a feature's dependencies on one platform, where those of a target replace the general ones.
func applicable(feature *tree.Node, key, subdir string) []choice {
	var choices []choice
	at := map[string]int{}
	enter := func(table *tree.Node, certain, targeted bool) {
		for _, node := range table.Get(key).Members() {
			name := pep508.Name(node.Key().Value)
			switch i, seen := at[name]; {
			case seen && certain:
				choices[i] = choice{node, choices[i].uncertain || targeted && feature.Get(key, node.Key().Value) != choices[i].Node}
			case seen:
				choices[i].uncertain = true
			case certain:
				at[name], choices = len(choices), append(choices, choice{Node: node})
			}
		}
	}
	enter(feature, true, false)
	for _, target := range feature.Get("target").Members() {
		if matches, known := selects(target.Key().Value, subdir); matches || !known {
			enter(target, known, true)
		}
	}
	return choices
}

// selects reports whether a target covers a subdir. It does not know a name that the manifest made up.
func selects(target, subdir string) (matches, known bool) {
	system, _, _ := strings.Cut(subdir, "-")
	switch target {
	case "unix":
		return system == "linux" || system == "osx", true
	case "linux", "osx", "win":
		return system == target, true
	}
	family, machine, _ := strings.Cut(target, "-")
	return target == subdir, (family == "linux" || family == "osx" || family == "win") && !strings.ContainsAny(machine, "-*")
}
