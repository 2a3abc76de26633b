package terraform

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version/dotted"
)

// loadManifest reads one file of a module by itself. It returns nil unless it requires providers.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	c, ok := configParser.Get(s, f)
	if !ok {
		return nil
	}
	manifest := c.manifest(nil)
	if manifest == nil && len(c.implied) > 0 && firstImplying(s, f.Dir()) == f {
		manifest = (&config{file: f, providers: c.implied}).manifest(nil)
	}
	// Of NAME.tf and NAME.tofu only one is read, so a lock beside them does not list the other.
	if manifest != nil && !s.Listed(path.Join(f.Dir(), lockFile)) {
		manifest.Lock = locks.In(f.Dir(), create)
	}
	return manifest
}

// manifest leaves out the providers whose local names are overridden. It returns nil if none is left.
func (c *config) manifest(overridden map[string]*config) *model.Manifest {
	var requirements []model.Requirement
	for _, p := range c.providers {
		if p.address() != "" && cmp.Or(overridden[p.localName.Value], c) == c {
			requirements = append(requirements, p.requirement())
		}
	}
	if requirements == nil {
		return nil
	}
	return &model.Manifest{File: c.file, Ecosystem: model.Terraform, Requirements: requirements}
}

// splitName cuts a path before its extension, passing over a last ".json".
func splitName(name string) (stem, extension string) {
	name = strings.TrimSuffix(name, ".json")
	extension = path.Ext(name)
	return strings.TrimSuffix(name, extension), extension
}

// moduleIn returns the files of a directory that can be read. Only OpenTofu reads NAME.tofu, and then not NAME.tf.
func moduleIn(s *engine.Snapshot, dir string, tofu bool) []*config {
	var configs []*config
	for _, name := range s.Glob(dir, "*") {
		stem, extension := splitName(name)
		if extension != ".tf" && extension != ".tofu" || path.Base(name)[0] == '.' {
			continue
		}
		if extension == ".tofu" && !tofu || extension == ".tf" && tofu && s.Listed(stem+".tofu") {
			continue
		}
		if c, ok := configParser.Get(s, s.File(name)); ok {
			configs = append(configs, c)
		}
	}
	return configs
}

// overrides returns the override file that has the last word on each local name.
func overrides(module []*config) map[string]*config {
	last := map[string]*config{}
	for _, c := range module {
		if stem, _ := splitName(c.file.Name()); stem == "override" || strings.HasSuffix(stem, "_override") {
			for _, p := range c.providers {
				last[p.localName.Value] = c
			}
		}
	}
	return last
}

// compare holds the root module and the local modules that it calls against the lock. The lock's own
// "constraints" prove nothing: they also hold those of remote modules.
func compare(s *engine.Snapshot, root string, packages []*model.Package, tofu bool) []*model.Manifest {
	locked := make(map[string]*model.Package, len(packages))
	for _, pkg := range packages {
		locked[pkg.Name.Value] = pkg
	}
	var manifests []*model.Manifest
	queue, queued := []string{root}, map[string]bool{root: true}
	for i := 0; i < len(queue); i++ {
		module := moduleIn(s, queue[i], tofu)
		overridden := overrides(module)
		for _, c := range module {
			if manifest := c.manifest(overridden); manifest != nil {
				for j := range manifest.Requirements {
					judge(&manifest.Requirements[j], locked)
				}
				manifests = append(manifests, manifest)
			} else if len(c.implied)+len(c.providers) > 0 { // the lock answers for it, though it is overridden, or its types imply other providers than it uses
				manifests = append(manifests, &model.Manifest{File: c.file, Ecosystem: model.Terraform})
			}
			for _, child := range c.children {
				if !queued[child] {
					queue, queued[child] = append(queue, child), true
				}
			}
		}
	}
	return manifests
}

func judge(r *model.Requirement, locked map[string]*model.Package) {
	r.Fit = model.Absent
	for _, host := range []string{"", terraformHost, tofuHost} {
		pkg := locked[host+r.Name.Value]
		if pkg == nil {
			continue
		}
		r.Fit, r.Locked = model.Met, pkg.Version
		if pkg.Floating || !dotted.Violates(pkg.Version.Value, r.Wanted.Value) {
			return
		}
		r.Fit = model.Unsatisfied
	}
}
