package gomod

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A workFile is one go.work.
type workFile struct {
	file         *engine.File
	goVersion    model.Text
	uses         []model.Text
	replacements replacements
}

var workParser = &engine.Parser[workFile]{Parse: parseWork}

func parseWork(r *engine.Reading) (workFile, error) {
	r.Comments("//")
	parsed, err := parseKnown(r, modfile.ParseWork)
	if err != nil {
		return workFile{}, format.UnlessTemplate(r, syntaxProblem(r, err))
	}
	w := workFile{file: r.File, replacements: readReplacements(r, parsed.Replace)}
	if parsed.Go != nil {
		w.goVersion = lastWord(r, parsed.Go.Syntax)
	}
	for _, use := range parsed.Use {
		w.uses = append(w.uses, model.Text{Value: use.Path, Span: lastWord(r, use.Syntax).Span})
	}
	return w, nil
}

// A build is the modules that go builds together, and the sums that it pools for them: those of a
// workspace, or one module with its own.
type build struct {
	work    workFile
	modules []*modFile
	// overrides are the replacements of go.work, which win over those of the modules.
	overrides, replacements replacements
	pool                    []*sums
	// members has the path of each module, and selected the highest version that any requires.
	members  map[string]bool
	selected map[string]string
	// firstSums is the file of sums whose lock answers for go.work itself.
	firstSums *engine.File
	// blind says that one of its files cannot be read.
	blind bool
}

func newBuild() *build {
	return &build{replacements: replacements{}, members: map[string]bool{}, selected: map[string]string{}}
}

func (b *build) addModule(m *modFile) {
	b.modules = append(b.modules, m)
	b.members[m.path] = true
	maps.Copy(b.replacements, m.replacements)
	for _, r := range m.requirements {
		if semver.Compare(r.version.Value, b.selected[r.path.Value]) > 0 {
			b.selected[r.path.Value] = r.version.Value
		}
	}
}

func (b *build) addSums(s *engine.Snapshot, f *engine.File) {
	if parsed, ok := sumParser.Get(s, f); ok {
		b.pool, b.firstSums = append(b.pool, parsed), cmp.Or(b.firstSums, f)
	} else if f != nil {
		b.blind = true
	}
}

// resolve returns what go fetches for a requirement, and those of its artifacts that need a sum
// and have none.
func (b *build) resolve(r requirement) (target requirement, missing []string) {
	target, overridden := b.overrides.apply(r)
	if !overridden {
		target, _ = b.replacements.apply(r)
	}
	if b.members[r.path.Value] {
		return requirement{path: r.path}, nil
	}
	if target.local() || b.blind {
		return target, nil
	}
	// The content is fetched only if a package is imported from it, and only at the highest version.
	if !r.indirect && semver.Compare(r.version.Value, b.selected[r.path.Value]) >= 0 && !b.has(target.key(), content) {
		missing = append(missing, content)
	}
	if !b.has(target.key(), definition) {
		missing = append(missing, definition)
	}
	return target, missing
}

func (b *build) has(m module.Version, id string) bool {
	return slices.ContainsFunc(b.pool, func(s *sums) bool { return s.has(m, id) })
}

// workspaces has the build of each go.work, by its directory.
var workspaces = &engine.Loader[map[string]*build]{Load: func(s *engine.Snapshot) map[string]*build {
	builds := map[string]*build{}
	for _, f := range s.Find(func(name string) bool { return name == "go.work" || strings.HasSuffix(name, "/go.work") }) {
		work, ok := workParser.Get(s, f)
		b := newBuild()
		b.work, b.overrides, b.blind = work, work.replacements, !ok
		b.addSums(s, s.Beside(f, workSumName))
		for _, use := range work.uses {
			dir := dirOf(use)
			if dir == "" {
				continue
			}
			file := s.File(path.Join(dir, modName))
			if m, ok := modParser.Get(s, file); ok {
				b.addModule(m)
				b.addSums(s, sumsOf(s, file))
			} else if file != nil {
				b.blind = true
			}
		}
		builds[f.Dir()] = b
	}
	return builds
}}

// workspaceOf returns the build of the nearest go.work that uses a module, or may do so.
func workspaceOf(s *engine.Snapshot, m *modFile) *build {
	for dir := range format.Upward(m.file.Dir()) {
		if b := workspaces.Get(s)[dir]; b != nil && (b.blind && len(b.modules) == 0 || slices.Contains(b.modules, m)) {
			return b
		}
	}
	return nil
}
