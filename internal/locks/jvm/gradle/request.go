package gradle

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
)

// A request is a module that a declaration asks for.
type request struct {
	module
	declaration
	// guessed says that a variable went into it that may have another value.
	guessed bool
}

func (q request) computed() bool { return strings.Contains(q.name.Value+q.module.version.Value, "${") }

// requests puts variables and catalogs into the declarations of a script.
func (r *repository) requests(s *script) (all []request) {
	for _, d := range s.declarations {
		q := request{declaration: d}
		name, whole := strings.CutPrefix(d.notation.Value, "${")
		whole = whole && !strings.Contains(name, ":")
		modules := r.catalogued(s, strings.TrimSuffix(name, "}"))
		if !whole || modules == nil {
			notation := r.expand(s, d.notation, whole, &q.guessed)
			if m, ok := parseModule(notation); ok {
				modules = []module{m}
			} else if strings.HasPrefix(notation.Value, "${") {
				modules = []module{{name: d.notation}}
			}
		}
		for _, q.module = range modules {
			if d.version.Value != "" {
				q.module.version = d.version
			}
			if q.module.version.Value != "${version}" && q.module.version.Value != "${project.version}" { // the build's own
				q.module.version = r.expand(s, q.module.version, false, &q.guessed)
				all = append(all, q)
			}
		}
	}
	return all
}

// expand puts in the variables of a version. In a module's notation it leaves those after the name, so that each keeps its place.
func (r *repository) expand(s *script, written model.Text, module bool, guessed *bool) model.Text {
	const deepest = 4
	for range deepest {
		if m, ok := parseModule(written); !strings.Contains(written.Value, "${") || ok && !strings.Contains(m.name.Value, "${") {
			break
		}
		written = expand.Properties(written, "${", "}", func(expression string) (model.Text, bool) {
			if entry := r.catalogued(s, expression); len(entry) == 1 && entry[0].name.Value == "" {
				return entry[0].version, true
			}
			values, near := r.lookUp(s, variable{variableName(expression), module})
			*guessed = *guessed || !near || len(values) > 1
			if len(values) == 0 || len(values) > 1 && slices.ContainsFunc(values, mayFloat) {
				return model.Text{}, false
			}
			return values[0], true
		})
		module = false
	}
	return written
}

func mayFloat(version model.Text) bool {
	return dynamic(version.Value) || jvm.IsSnapshot(version.Value) || version.Value == "${}"
}

// lookUp returns the values of a variable, and whether they are from the script or a project above it.
func (r *repository) lookUp(s *script, key variable) (values []model.Text, near bool) {
	literal := func(values []model.Text) bool {
		return slices.ContainsFunc(values, func(v model.Text) bool { return v.Value != "${}" })
	}
	if literal(s.variables[key]) {
		return s.variables[key], true
	}
	for dir := range format.Upward(s.file.Dir()) {
		if above := r.scriptIn(dir, "build"); above != nil && literal(above.variables[key]) {
			return above.variables[key], true
		}
		if value, found := r.properties(dir)[key.name]; found {
			return []model.Text{value}, s.variables[key] == nil
		}
	}
	return r.anywhere()[key], false
}

// catalogued returns what an accessor such as libs.a.b stands for, or nil.
func (r *repository) catalogued(s *script, expression string) []module {
	name, alias, dotted := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(withoutGetter(expression), "rootProject."), "project."), ".")
	if !dotted {
		return nil
	}
	files := r.catalogs() // settings may give a catalog any name and place
	if usual := format.Nearest(r.Snapshot, s.file.Dir(), "gradle/"+name+".versions.toml"); usual != nil {
		files = []*engine.File{usual}
	}
	for _, f := range files {
		c, ok := catalogParser.Get(r.Snapshot, f)
		if modules := c[accessor(alias)]; modules != nil {
			return modules
		} else if !ok {
			return []module{} // the catalog is reported
		}
	}
	return nil
}
