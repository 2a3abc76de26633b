package installer

import (
	"cmp"
	"path"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/dockerfile"
	"github.com/lockcheck/lockcheck/internal/format"
)

// arrives says whether the lock of a project is where the command looks for it. In an image it is
// only if something has put it there.
func (c *call) arrives(p project) model.Presence {
	if p.lock == "" || c.Job.Kind != model.ImageStage {
		return model.Present
	}
	name, presence := path.Base(p.lock), model.Missing
	for dir := range above(p.at) {
		abs := path.Join(dir, name)
		if found, located := c.Mounts.Locate(c.snapshot, abs); located == model.Present {
			return c.inContext(cmp.Or(p.manifest, p.lock), found)
		}
		if c.untraced(abs) {
			presence = model.Elsewhere
		}
	}
	if c.moved || c.written()[name] && c.unknownWriter {
		return model.Elsewhere
	}
	return presence
}

// maxMounts bounds the search through what has been copied into an image.
const maxMounts = 1000

// untraced reports whether a path may lie in something that was copied from outside the repository.
func (c *call) untraced(abs string) bool {
	for m, n := c.Mounts, 0; m != nil; m, n = m.Earlier, n+1 {
		if _, within := model.Within(abs, m.At); n == maxMounts || within && (m.Source == "" || !c.snapshot.Holds(m.Source)) {
			return true
		}
	}
	return false
}

// inContext says whether a .dockerignore lets a lock through. The context is not known: it is a
// directory at or above the Dockerfile from which the manifest can be copied, most likely the nearest.
func (c *call) inContext(manifest, lock string) model.Presence {
	build, ignored := c.Span.File, model.Missing
	if c.Job.Name.Span.File != nil {
		build = c.Job.Name.Span.File
	}
	for context := range format.Upward(build.Dir()) {
		lock, holds := model.Within("/"+lock, path.Join("/", context))
		if !holds {
			continue
		}
		manifest, _ := model.Within("/"+manifest, path.Join("/", context))
		if file := cmp.Or(c.snapshot.File(build.Path+".dockerignore"), c.snapshot.File(path.Join(context, ".dockerignore"))); file != nil {
			if dockerfile.Ignores(file, lock) && !dockerfile.Ignores(file, manifest) {
				return ignored
			}
			break
		}
		ignored = model.Elsewhere
	}
	return model.Present
}
