package pipenv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/canonjson"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A pipfile is a Pipfile. The group of a dependency is its category, as the lock calls it.
type pipfile struct {
	file         *engine.File
	root         *tree.Node
	categories   []category
	dependencies []python.Dependency
}

type category struct {
	name  string
	table *tree.Node
}

var pipfileParser = &engine.Parser[*pipfile]{Parse: parsePipfile}

// loadManifest reads a Pipfile by itself. It returns nil if it cannot be read.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	p, ok := pipfileParser.Get(s, f)
	if !ok {
		return nil
	}
	return p.manifest()
}

func (p *pipfile) manifest() *model.Manifest {
	m := &model.Manifest{File: p.file, Ecosystem: model.PyPI, Registries: python.Registries(p.root)}
	for _, d := range p.dependencies {
		m.Requirements, m.Lock = append(m.Requirements, d.Model()), locks.In(p.file.Dir(), create)
	}
	return m
}

func parsePipfile(r *engine.Reading) (*pipfile, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	p := &pipfile{file: r.File, root: root, categories: []category{{mainCategory, root.Get("packages")}, {"develop", root.Get("dev-packages")}}}
	err = cmp.Or(root.Get("packages").Want(tree.Map), root.Get("dev-packages").Want(tree.Map))
	reserved := []string{"source", "packages", "dev-packages", "requires", "scripts", "pipfile", "pipenv", mainCategory, "develop"}
	for _, table := range root.Members() {
		if !slices.Contains(reserved, table.Key().Value) {
			p.categories = append(p.categories, category{table.Key().Value, table})
		}
	}
	for _, c := range p.categories {
		for _, node := range c.table.Members() {
			if c.name != "build-system" { // which is hashed like a category, but is none
				p.dependencies = append(p.dependencies, readDependency(node, c.name))
			}
		}
	}
	return p, err
}

func readDependency(node *tree.Node, category string) python.Dependency {
	name, _, _ := node.Key().Cut("[")
	d := python.Dependency{
		Name: python.Name(name), Section: python.Section{Group: category}, Range: node.Get("version").Text(),
		Source: python.TableSource(node), Marker: node.Get("markers").Value(),
	}
	if node.Kind() == tree.String {
		d.Range = node.Text()
	}
	// A marker's variable may be a key of its own, as in sys_platform = "== 'linux'".
	d.Conditional = d.Marker != "" || slices.ContainsFunc(node.Members(), func(member *tree.Node) bool {
		_, err := pep508.Marker(member.Key().Value)
		return err == nil && member.Key().Value != "extras"
	})
	text := strings.TrimSpace(d.Range.Value)
	switch {
	case text == "" || text == "*" || text == "==*":
		return d
	case strings.ContainsAny(text, "/;"):
		d.Conditional = true // a location, or a marker after the range
		return d
	case text[0] >= '0' && text[0] <= '9':
		text = "==" + text
	}
	specifier, err := pep440.ParseSpecifier(text)
	d.Specifiers, d.Unknown = []pep440.Specifier{specifier}, err != nil
	return d
}

// hashes returns the Pipfile's hash with names normalised, as since Pipenv 2026.4, and as written.
// Without a [[source]], Pipenv puts in its default one, which the lock records.
func (p *pipfile) hashes(defaultSources canonjson.Value) []string {
	meta := canonjson.Object(
		canonjson.Member{Key: "sources", Value: canonjson.Or(p.root.Get("source"), defaultSources)},
		canonjson.Member{Key: "requires", Value: canonjson.Or(p.root.Get("requires"), canonjson.Object())},
	)
	sum := func(categories []category, rename func(string) string) string {
		content := []canonjson.Member{{Key: "_meta", Value: meta}}
		for _, c := range categories {
			members := canonjson.Members(c.table)
			for i := range members {
				members[i].Key = rename(members[i].Key)
			}
			content = append(content, canonjson.Member{Key: c.name, Value: canonjson.Object(members...)})
		}
		return python.Sum(canonjson.CompactPython(canonjson.Object(content...)))
	}
	return []string{sum(p.categories, pep508.Name), sum(p.categories, func(name string) string { return name })}
}
