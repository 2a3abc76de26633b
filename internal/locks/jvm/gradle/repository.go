package gradle

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
)

// A repository is the Gradle files of a snapshot, which refer to each other in ways that only a run would show in full.
type repository struct {
	*engine.Snapshot
	scripts   map[string]*script
	lockfiles map[string]*lockfile
	built     map[string]bool
	// locked has the modules that any lockfile holds.
	locked map[string]bool
	// anywhere has the variables of all scripts and build logic, and catalogs all catalogs, for a name that nothing nearer has.
	anywhere func() variables
	catalogs func() []*engine.File
}

var repositories = &engine.Loader[*repository]{Load: func(s *engine.Snapshot) *repository {
	find := func(match func(string) bool) []*engine.File {
		return s.Find(func(name string) bool { return match(name) && !jvm.IsResource(s, name) })
	}
	r := &repository{Snapshot: s, scripts: map[string]*script{}, lockfiles: map[string]*lockfile{}, locked: map[string]bool{}}
	r.built = locks.Built(s, isScript)
	scripts := format.ParseEach(s, scriptParser, find(isScript))
	for _, script := range scripts {
		r.scripts[script.file.Path] = script
	}
	for _, l := range format.ParseEach(s, lockfileParser, find(isLockfile)) {
		r.lockfiles[l.file.Path] = l
		for name := range l.byName {
			r.locked[name] = true
		}
	}
	r.catalogs = sync.OnceValue(func() []*engine.File {
		return find(func(name string) bool { return strings.HasSuffix(name, ".versions.toml") })
	})
	r.anywhere = sync.OnceValue(func() variables {
		for _, f := range find(isBuildLogic) {
			if source, err := scriptParser.Peek(f); err == nil {
				scripts = append(scripts, source)
			}
		}
		all := variables{}
		for _, script := range scripts {
			for key, values := range script.variables {
				for _, value := range values {
					all.set(key.name, value)
				}
			}
		}
		return all
	})
	return r
}}

func isBuildLogic(name string) bool {
	ext := path.Ext(name)
	return (ext == ".kt" || ext == ".groovy" || ext == ".java") && (strings.Contains(name, "buildSrc/") || strings.Contains(name, "build-logic/"))
}

// scriptIn returns the script of some name in a directory, in either language, or nil.
func (r *repository) scriptIn(dir, stem string) *script {
	if script := r.scripts[path.Join(dir, stem+".gradle")]; script != nil {
		return script
	}
	return r.scripts[path.Join(dir, stem+".gradle.kts")]
}

// root returns the directory of the build that a directory belongs to.
func (r *repository) root(start string) string {
	for dir := range format.Upward(start) {
		if r.scriptIn(dir, "settings") != nil || r.Listed(path.Join(dir, Verification)) {
			return dir
		}
	}
	return start
}

// command returns a command line for the project in a directory, to be run from the root of the repository.
func (r *repository) command(dir, arguments string) string {
	program := "gradle"
	if wrapper := path.Join(r.root(dir), "gradlew"); r.Listed(wrapper) {
		program = "./" + wrapper
	}
	if dir != "." {
		program += " -p " + dir
	}
	return program + " " + arguments
}

func (r *repository) properties(dir string) map[string]model.Text {
	if name := path.Join(dir, "gradle.properties"); r.Listed(name) {
		properties, _ := jvm.Properties.Get(r.Snapshot, r.File(name))
		return properties
	}
	return nil
}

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
	for dir := range format.Upward(s.file.Dir()) {
		if usual := path.Join(dir, "gradle", name+".versions.toml"); r.Listed(usual) {
			files = []*engine.File{r.File(usual)}
			break
		}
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
