package python

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// CompareCompiled compares a requirements file with each pyproject.toml that its command compiled.
func CompareCompiled(s *engine.Snapshot, f *pip.File, c pip.Command) []*model.Manifest {
	d := pip.NewDrift(f)
	for _, source := range c.Sources(s) {
		if source.Name() != ProjectName || c.Has("--only-build-deps") {
			continue
		}
		p, ok := Parser.Get(s, source)
		if !ok {
			continue
		}
		if p.Dynamic() != nil || p.Name.Value == "" || c.Has("--all-build-deps", "--build-deps-for") {
			d.Incomplete()
		}
		asked, others := p.compiled(c)
		manifest := d.Compare(asked, false)
		manifest.Lock = "" // a project need not have a lock of this kind
		manifest.Requirements = append(manifest.Requirements, p.Computed()...)
		d.Expect(others...)
	}
	return d.Manifests()
}

// compiled returns what a command takes from a project, as if it were a requirements file. It also
// returns the names of the project's other dependencies.
func (p *Project) compiled(c pip.Command) (asked *pip.File, others []string) {
	var extras []string
	for _, list := range c.Values("--extra") {
		extras = append(extras, strings.Split(list, ",")...)
	}
	sections := map[Section]bool{{}: true}
	for _, group := range c.Values("--group") {
		sections[Section{Group: pep508.Name(group)}] = true
	}
	for i := 0; i < len(extras); i++ {
		section := Section{Extra: pep508.Name(extras[i])}
		for _, d := range p.Dependencies {
			if !sections[section] && d.Section == section && d.Name.Value == p.Name.Value && d.Marker == "" {
				extras = append(extras, strings.Split(d.Extras, ",")...)
			}
		}
		sections[section] = true
	}
	altered := c.Values("--no-emit-package", "--unsafe-package")
	if c.Program != "pip-compile" {
		altered = append(altered, p.alteredByUv()...)
	}
	asked = &pip.File{File: p.File}
	for _, d := range p.Dependencies {
		switch wanted := sections[d.Section] || d.Section.Extra != "" && c.Has("--all-extras"); {
		case !wanted || d.Unknown || d.Name.Value == p.Name.Value || d.Source.Kind != model.FromRegistry || slices.Contains(altered, d.Name.Value):
			others = append(others, d.Name.Value)
		default:
			r := pep508.Requirement{Name: d.Name, Range: d.Range, Specifier: slices.Concat(d.Specifiers...), Marker: d.Marker}
			asked.Entries = append(asked.Entries, &pip.Entry{Requirement: r})
		}
	}
	return asked, others
}

// alteredByUv returns the packages that uv's settings take from elsewhere, override or leave out.
func (p *Project) alteredByUv() []string {
	var names []string
	settings := p.Tool("uv")
	for _, source := range settings.Get("sources").Members() {
		names = append(names, pep508.Name(source.Key().Value))
	}
	for _, list := range []*tree.Node{settings.Get("override-dependencies"), settings.Get("exclude-dependencies"), settings.Get("pip", "no-emit-package")} {
		for _, d := range Dependencies(list, Section{}) {
			names = append(names, d.Name.Value)
		}
	}
	return names
}
