package yarn

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// A classicGraph has no entries for its projects, so their manifests are its roots.
type classicGraph struct {
	*graph
	// members has the version of each project.
	members map[string]string
	// byName has a record for each descriptor.
	byName map[string][]js.Record
}

func (g *graph) linkClassic(s *engine.Snapshot) {
	c := classicGraph{graph: g, members: map[string]string{}, byName: make(map[string][]js.Record, len(g.entries))}
	var options js.Options
	for dir := range format.Upward(g.lock.File.Dir()) {
		options = slices.Concat(options, js.Npmrc(s, dir), js.Yarnrc(s, dir))
	}
	g.lock.Registries = options.Registries()
	const update = "--install.update-checksums"
	if i := slices.IndexFunc(options, func(o js.Option) bool { return o.Key == update }); i >= 0 && options[i].Value.Value == "true" {
		g.lock.Waivers = []model.Text{{Value: update, Span: options[i].Value.Span}}
	}
	g.lock.AddPlatforms = "remove the entry of the package that needs them, and " + g.lock.RelockHelp()
	for _, project := range g.projects {
		if m := project.Manifest; m != nil {
			c.members[m.Name.Value] = m.Version.Value
		} else {
			g.blind = true
		}
	}
	c.allowMergedAliases()
	for i, pkg := range g.lock.Packages {
		c.connect(pkg, &g.entries[i])
	}
	c.compareAll(s)
	c.compareResolutions()
	g.lock.Tidy = !g.blind
}

// allowMergedAliases treats as overridden each name whose entry Yarn has merged with that of an
// alias, as it does when their versions are equal. An alias that nothing asks for excuses nothing.
func (c classicGraph) allowMergedAliases() {
	aliased := map[*model.Package]bool{}
	note := func(needs []js.Dependency) {
		for _, need := range needs {
			if strings.HasPrefix(need.Spec.Value, "npm:") {
				aliased[c.find(need.Name.Value, need.Spec.Value)] = true
			}
		}
	}
	for _, project := range c.projects {
		if project.Manifest != nil {
			note(project.Manifest.Dependencies)
		}
	}
	for i := range c.entries {
		note(c.entries[i].needs)
	}
	for i, pkg := range c.lock.Packages {
		for _, descriptor := range c.entries[i].descriptors {
			if name, spec := js.SplitDescriptor(descriptor.Value); aliased[pkg] && name != pkg.Name.Value && !strings.HasPrefix(spec, "npm:") {
				c.overridden[name] = true
			}
		}
	}
}

func (c classicGraph) connect(pkg *model.Package, e *entry) {
	byVersion := !c.blind
	for _, descriptor := range e.descriptors {
		name, spec := js.SplitText(descriptor)
		byVersion = byVersion && !c.overridden[name.Value] && js.ParseSpec(spec.Value).Kind == js.Release
		c.byName[name.Value] = append(c.byName[name.Value], js.Record{Dependency: js.Dependency{Name: name, Spec: spec}, Target: pkg})
		// A resolution is locked whether or not anything needs it, and the path of a folder is respelled.
		pkg.Root = pkg.Root || c.overridden[name.Value] || pkg.Source.Kind == model.FromPath
	}
	if byVersion {
		js.ExpectRelease(pkg)
	}
	pkg.Edges = make([]model.Edge, len(e.needs))
	for i, need := range e.needs {
		kind, target := model.NeedsOne, c.find(need.Name.Value, need.Spec.Value)
		if _, member := c.members[need.Name.Value]; member || js.ParseSpec(need.Spec.Value).Kind == js.Path {
			kind = model.MayDangle
		} else if need.Optional {
			kind = model.PerPlatform
		}
		if pkg.Edges[i] = c.edge(need, target, kind); target != nil && c.renamed(need, target) {
			pkg.Edges[i] = js.Refuse(need, target)
		}
	}
}

// renamed reports whether an alias in an entry's header makes it another package than is needed.
func (c classicGraph) renamed(need js.Dependency, target *model.Package) bool {
	return target.Name.Value != need.Name.Value && !c.blind && !c.overridden[need.Name.Value] &&
		!js.ParseSpec(need.Spec.Value).Accepts(need.Name.Value, target)
}
