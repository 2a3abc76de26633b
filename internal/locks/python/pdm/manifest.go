package pdm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/canonjson"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// loadManifest reads a pyproject.toml by itself. It returns nil unless PDM manages its dependencies.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	p, _ := python.Parser.Get(s, f)
	if len(canonjson.Pick(p.Tool("pdm"), "dev-dependencies", "source", "resolution", "workspace", "distribution", "scripts")) == 0 {
		return nil // its build backend alone says nothing about that
	}
	return p.Unlocked(create, devDependencies(p))
}

func devDependencies(p *python.Project) []python.Dependency {
	var all []python.Dependency
	for _, group := range p.Tool("pdm").Get("dev-dependencies").Members() {
		all = append(all, python.Dependencies(group, python.Section{Group: pep508.Name(group.Key().Value)})...)
	}
	return all
}

func overrides(p *python.Project) *tree.Node {
	return cmp.Or(p.Tool("pdm").Get("resolution", "overrides"), p.Tool("pdm").Get("overrides"))
}

// omitted returns the names that have no entry: the project's own, and those that it excludes.
func omitted(p *python.Project) map[string]bool {
	if p == nil {
		return nil
	}
	names := map[string]bool{p.Name.Value: true}
	for _, name := range p.Tool("pdm").Get("resolution", "excludes").Values() {
		names[pep508.Name(name)] = true
	}
	return names
}

func memberDirs(s *engine.Snapshot, p *python.Project) []string {
	return p.Members(s, p.Tool("pdm").Get("workspace", "members").Values())
}

// Stamp compares a recorded content hash with a project and its workspace. It returns false if
// there is no hash, or a member cannot be read.
func Stamp(s *engine.Snapshot, p *python.Project, recorded model.Text) (model.Stamp, bool) {
	if p == nil || recorded.Value == "" {
		return model.Stamp{}, false
	}
	sums := contentHashes(p)
	if len(p.Tool("pdm").Get("workspace").Members()) > 0 {
		parts := []string{sums[0]}
		for _, dir := range memberDirs(s, p) {
			member := python.ProjectIn(s, dir)
			if member == nil {
				return model.Stamp{}, false
			}
			relative := strings.TrimPrefix(dir, p.File.Dir()+"/")
			if member == p {
				relative = "."
			}
			parts = append(parts, relative, contentHashes(member)[0])
		}
		sums = []string{python.Sum([]byte(strings.Join(parts, "\x00")))}
	}
	return python.Stamp("content hash", recorded, p.File, sums...), true
}

// contentHashes returns a project's hash by each recipe that PDM has had, the newest first.
func contentHashes(p *python.Project) []string {
	project, settings, empty := p.Root.Get("project"), p.Tool("pdm"), canonjson.Object()
	common := []canonjson.Member{
		{Key: "sources", Value: canonjson.Or(settings.Get("source"), canonjson.Array())},
		{Key: "dependencies", Value: canonjson.Or(project.Get("dependencies"), canonjson.Array())},
		{Key: "optional-dependencies", Value: canonjson.Or(project.Get("optional-dependencies"), empty)},
		{Key: "requires-python", Value: canonjson.Or(project.Get("requires-python"), canonjson.String(""))},
	}
	var sums []string
	for _, groups := range []canonjson.Value{mergedGroups(p), canonjson.Or(settings.Get("dev-dependencies"), empty)} {
		for _, last := range []canonjson.Member{
			{Key: "resolution", Value: canonjson.Or(settings.Get("resolution"), empty)},
			{Key: "overrides", Value: canonjson.Or(overrides(p), empty)},
		} {
			content := append(slices.Clone(common), canonjson.Member{Key: "dev-dependencies", Value: groups}, last)
			sums = append(sums, python.Sum(canonjson.Python(canonjson.Object(content...))))
		}
	}
	return sums
}

// mergedGroups appends PDM's own development groups to the standard ones.
func mergedGroups(p *python.Project) canonjson.Value {
	items := map[string][]canonjson.Value{}
	for _, group := range slices.Concat(p.Root.Get("dependency-groups").Members(), p.Tool("pdm").Get("dev-dependencies").Members()) {
		name := pep508.Name(group.Key().Value)
		items[name] = append(items[name], canonjson.Items(group)...)
	}
	var groups []canonjson.Member // in any order, as keys are sorted when they are written
	for name, values := range items {
		groups = append(groups, canonjson.Member{Key: name, Value: canonjson.Array(values...)})
	}
	return canonjson.Object(groups...)
}
