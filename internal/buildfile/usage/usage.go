// Package usage holds what every build file is read for: the things that it uses and the images
// that it builds.
package usage

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// A Usage is what some files use and build.
type Usage struct {
	References []*model.Reference
	Builds     []Build
	// Built are uses of images that their reader knows to be results of a build.
	Built []*model.Reference
	// Addresses may hold the URL of something that is fetched.
	Addresses []model.Text
	// Downloads and Installs are those that a setting calls for, with no command that spells them out.
	Downloads []*model.Download
	Installs  []*model.Install
}

// A Build is one call for an image to be built.
type Build struct {
	// From is the file that calls for it. Dockerfile is nil if the repository does not have it.
	From, Dockerfile *engine.File
	// Args replace the defaults of ARG instructions.
	Args expand.Variables
	// Unsure are arguments that it may or may not pass. They displace no default.
	Unsure expand.Variables
	// Untraced says that it may be a build of any Dockerfile, since the path is decided at run time.
	Untraced bool
	// Contexts are the names of further build contexts, which hide images of those names.
	Contexts []string
	// Tags are the names of the result. A part that is not known is [expand.Outside].
	Tags []string
	// Published are further names under which the result may go to a registry, and is not kept on the machine.
	Published []string
	// Substitutes says that the tool puts the result in place of any image of that name, whatever its tag.
	Substitutes bool
	// Incidental says that nothing is known to run it, so that it is no reason to check its Dockerfile.
	Incidental bool
}

// Add adds all of other.
func (u *Usage) Add(other Usage) {
	u.References = append(u.References, other.References...)
	u.Builds = append(u.Builds, other.Builds...)
	u.Built = append(u.Built, other.Built...)
	u.Addresses = append(u.Addresses, other.Addresses...)
	u.Downloads = append(u.Downloads, other.Downloads...)
	u.Installs = append(u.Installs, other.Installs...)
}

// Use adds references.
func (u *Usage) Use(references ...*model.Reference) {
	u.References = append(u.References, references...)
}

// Locate returns the file at a relative path whose elements are all known, or nil.
func Locate(s *engine.Snapshot, elements ...string) *engine.File {
	for _, element := range elements {
		if path.IsAbs(element) || strings.Contains(element, expand.Outside) || strings.Contains(element, "://") {
			return nil
		}
	}
	return s.File(path.Join(elements...))
}
