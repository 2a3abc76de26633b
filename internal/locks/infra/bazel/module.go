package bazel

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/starlarkfile"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A module is MODULE.bazel, or a file that it includes.
type module struct {
	needs []model.Requirement
	// replaced are the modules that come from no registry.
	replaced []string
	// versions are those that overrides put in the place of what is asked for.
	versions map[string]model.Text
	includes []string
}

var moduleParser = &engine.Parser[*module]{Limit: starlarkfile.SizeLimit, Parse: parseModule}

func parseModule(r *engine.Reading) (*module, error) {
	calls, err := starlarkfile.Parse(r)
	m := &module{versions: map[string]model.Text{}}
	for _, c := range calls {
		overridden, version := c.Named["module_name"].Text().Value, c.Named["version"].Text()
		if strings.Contains(version.Value, expand.Outside) {
			version.Value = "" // any may be meant
		}
		switch c.Name {
		case "bazel_dep":
			// With repo_name = None it counts only if another module asks for it too.
			alias, aliased := c.Named["repo_name"]
			if name := c.Named["name"].Text(); name.Value != "" && !strings.Contains(name.Value, expand.Outside) && (!aliased || alias.Texts != nil) {
				m.needs = append(m.needs, model.Requirement{Name: name, Wanted: version})
			}
		case "archive_override", "git_override", "local_path_override":
			m.replaced = append(m.replaced, overridden)
		case "single_version_override":
			if version.Span.File != nil {
				m.versions[overridden] = version
			}
		case "include":
			for _, label := range c.Positional {
				m.includes = append(m.includes, strings.Replace(label.Text().Value, ":", "/", 1))
			}
		}
	}
	return m, err
}

// manifests returns what a module, and each file that it includes, asks of registries.
func manifests(s *engine.Snapshot, root *engine.File) (all []*model.Manifest) {
	replaced, versions := map[string]bool{"bazel_tools": true}, map[string]model.Text{}
	queue, queued := []*engine.File{root}, map[*engine.File]bool{root: true}
	for i := 0; i < len(queue); i++ {
		m, ok := moduleParser.Get(s, queue[i])
		if !ok {
			continue
		}
		all = append(all, &model.Manifest{File: queue[i], Ecosystem: model.Bazel, Requirements: slices.Clone(m.needs)})
		for _, name := range m.replaced {
			replaced[name] = true
		}
		maps.Copy(versions, m.versions)
		for _, name := range m.includes {
			if f := s.File(path.Join(root.Dir(), name)); !queued[f] {
				queue, queued[f] = append(queue, f), true
			}
		}
	}
	for _, manifest := range all {
		manifest.Requirements = slices.DeleteFunc(manifest.Requirements, func(r model.Requirement) bool { return replaced[r.Name.Value] })
		for i, r := range manifest.Requirements {
			manifest.Requirements[i].Wanted = cmp.Or(versions[r.Name.Value], r.Wanted)
			manifest.Requirements[i].Soft = replaced[expand.Outside] // an override whose name is computed may be its own
		}
	}
	return all
}

func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	all := manifests(s, f)
	if len(all) == 0 {
		return nil
	}
	all[0].Lock = locks.In(f.Dir(), relock)
	return all[0]
}
