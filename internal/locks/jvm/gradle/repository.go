package gradle

import (
	"path"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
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
		program = locks.Quote("./" + wrapper)
	}
	if dir != "." {
		program += " -p " + locks.Quote(dir)
	}
	return program + " " + arguments
}

func (r *repository) properties(dir string) map[string]model.Text {
	properties, _ := jvm.Properties.Get(r.Snapshot, format.Listed(r.Snapshot, dir, "gradle.properties"))
	return properties
}
