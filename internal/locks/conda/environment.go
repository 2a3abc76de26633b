package conda

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python"
)

// An Environment is an environment.yml, with the keys that conda-lock adds.
type Environment struct {
	File  *engine.File
	Specs []Spec
	Pip   []python.Dependency
	// Category and Platforms are empty unless the file names them.
	Category   string
	Platforms  []model.Text
	Registries []model.Registry
}

// EnvironmentParser reads an environment.yml. Other programs use that name too.
var EnvironmentParser = &engine.Parser[*Environment]{Limit: tree.YAMLLimit, Parse: parseEnvironment}

// LoadManifest reads an environment.yml by itself. It returns nil if it is none, or cannot be read.
func LoadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	e, ok := EnvironmentParser.Get(s, f)
	if !ok {
		return nil
	}
	m := &model.Manifest{File: f, Ecosystem: model.Conda, Registries: e.Registries}
	for _, spec := range e.Specs {
		m.Requirements = append(m.Requirements, model.Requirement{Name: spec.Name, Wanted: spec.Range})
	}
	for _, d := range e.Pip {
		m.Requirements = append(m.Requirements, d.Model())
	}
	if len(m.Requirements) > 0 {
		m.Lock = locks.In(f.Dir(), Create+" --file "+locks.Quote(f.Name()))
	}
	return m
}

func parseEnvironment(r *engine.Reading) (*Environment, error) {
	if !strings.HasPrefix(r.Text, "dependencies:") && !strings.Contains(r.Text, "\ndependencies:") {
		return nil, engine.ErrOtherFormat
	}
	root, err := tree.YAML(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	if root.Get("dependencies").Kind() == tree.Map {
		return nil, engine.ErrOtherFormat
	}
	e := &Environment{File: r.File, Category: root.Get("category").Value()}
	e.Platforms = tree.Texts(root.Get("platforms").Items())
	for _, key := range []string{"channels", "pip-repositories"} {
		for _, item := range root.Get(key).Items() {
			e.addRegistry(item.Text())
		}
	}
	for _, item := range root.Get("dependencies").Items() {
		if item.Kind() == tree.String {
			spec := ParseSpec(item.Text())
			spec.Conditional = spec.Conditional || hasSelector(item)
			e.Specs = append(e.Specs, spec)
		}
		for _, line := range item.Get("pip").Items() {
			e.addPip(line)
		}
	}
	return e, nil
}

func (e *Environment) addRegistry(text model.Text) {
	if strings.Contains(text.Value, "://") {
		e.Registries = append(e.Registries, model.Registry{URL: text, Role: model.BoundRegistry})
	}
}

func (e *Environment) addPip(line *tree.Node) {
	text := line.Text()
	if text.Value == "" || text.Value[0] == '-' && !strings.HasPrefix(text.Value, "-e ") {
		e.addRegistry(text.Slice(strings.IndexAny(text.Value, " =")+1, len(text.Value))) // an option
		return
	}
	d := python.ParseDependency(text)
	d.Conditional = d.Conditional || hasSelector(line)
	e.Pip = append(e.Pip, d)
}

// hasSelector reports whether a comment such as `# [linux]` follows an item.
func hasSelector(item *tree.Node) bool {
	const reach = 200 // so that a file of one long line costs no more than any other
	rest := item.Span().File.Text()[item.Span().End:]
	line, _, _ := strings.Cut(rest[:min(len(rest), reach)], "\n")
	_, comment, _ := strings.Cut(line, "#")
	return strings.Contains(comment, "[")
}
