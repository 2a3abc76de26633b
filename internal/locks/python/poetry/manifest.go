package poetry

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/canonjson"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// loadManifest reads a pyproject.toml by itself. It returns nil unless it has a table for Poetry.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	p, _ := python.Parser.Get(s, f)
	if p.Tool("poetry") == nil {
		return nil
	}
	return p.Unlocked(create, ownDependencies(p))
}

func projectName(p *python.Project) string {
	return cmp.Or(p.Name.Value, pep508.Name(p.Tool("poetry").Get("name").Value()))
}

// dependencies returns all that a project asks for. What the lock's writer did not read is conditional.
func (l *lockFile) dependencies(p *python.Project) []python.Dependency {
	all, standard := slices.Clone(p.Dependencies), map[python.Section]bool{}
	for i, d := range all {
		read := l.marked && (d.Section.Group == "" || l.groups)
		all[i].Conditional = d.Conditional || !read
		standard[python.Section{Group: d.Section.Group}] = read
	}
	for _, d := range ownDependencies(p) {
		// Beside a standard list, Poetry's own table only adds detail to what that asks for.
		d.Conditional = d.Conditional || standard[d.Section] || l.major < 2 && python.IsInstaller(d.Name.Value)
		all = append(all, d)
	}
	own := projectName(p)
	return slices.DeleteFunc(all, func(d python.Dependency) bool { return d.Name.Value == own })
}

// ownDependencies returns those in Poetry's own tables.
func ownDependencies(p *python.Project) []python.Dependency {
	settings := p.Tool("poetry")
	all := append(readTable(settings.Get("dependencies"), ""), readTable(settings.Get("dev-dependencies"), "dev")...)
	for _, group := range settings.Get("group").Members() {
		all = append(all, readTable(group.Get("dependencies"), pep508.Name(group.Key().Value))...)
	}
	return all
}

// Needs returns the main dependencies that Poetry's own table gives as a bare range, which are
// never optional, and whether the table has anything at all.
func Needs(p *python.Project) (needs []python.Dependency, declared bool) {
	table := p.Tool("poetry").Get("dependencies")
	for _, member := range table.Members() {
		if name := python.Name(member.Key()); name.Value != "python" && member.Kind() == tree.String {
			needs = append(needs, python.Dependency{Name: name})
		}
	}
	return needs, len(table.Members()) > 0
}

func readTable(table *tree.Node, group string) []python.Dependency {
	var all []python.Dependency
	for _, member := range table.Members() {
		name, choices := python.Name(member.Key()), member.Items()
		if name.Value == "python" {
			continue
		}
		if choices == nil {
			choices = []*tree.Node{member}
		}
		for _, node := range choices {
			d := python.Dependency{
				Name: name, Section: python.Section{Group: group}, Source: python.TableSource(node),
				Marker: node.Get("markers").Value(), Conditional: isConditional(node) || len(choices) > 1,
			}
			if d.Range = node.Get("version").Text(); node.Kind() == tree.String {
				d.Range = node.Text()
			}
			d.Specifiers, d.Unknown = parseConstraint(d.Range.Value)
			all = append(all, d)
		}
	}
	return all
}

func isConditional(table *tree.Node) bool {
	return cmp.Or(table.Get("markers"), table.Get("python"), table.Get("platform")) != nil
}

// contentHashes returns the content-hash as Poetry 2.3, 2.0 and 1 compute it.
func contentHashes(p *python.Project) []string {
	project := canonjson.Pick(p.Root.Get("project"), "requires-python", "dependencies", "optional-dependencies")
	groups := canonjson.Members(p.Root.Get("dependency-groups"))
	settings := p.Tool("poetry")
	return []string{contentHash(project, groups, settings), contentHash(project, nil, settings), contentHash(nil, nil, settings)}
}

func contentHash(project, groups []canonjson.Member, settings *tree.Node) string {
	legacyKeys := []string{"dependencies", "source", "extras", "dev-dependencies"}
	var content []canonjson.Member
	if len(project) > 0 {
		content = append(content, canonjson.Member{Key: "project", Value: canonjson.Object(project...)})
	}
	if len(groups) > 0 {
		content = append(content, canonjson.Member{Key: "dependency-groups", Value: canonjson.Object(groups...)})
	}
	if len(content) > 0 {
		own := canonjson.Object(canonjson.Pick(settings, append(legacyKeys, "group")...)...)
		content = append(content, canonjson.Member{Key: "tool", Value: canonjson.Object(canonjson.Member{Key: "poetry", Value: own})})
	} else {
		content = canonjson.Pick(settings, "group")
		for _, key := range legacyKeys {
			content = append(content, canonjson.Member{Key: key, Value: canonjson.Of(settings.Get(key))})
		}
	}
	return python.Sum(canonjson.Python(canonjson.Object(content...)))
}
