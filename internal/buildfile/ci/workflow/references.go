package workflow

import (
	"regexp"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
)

const (
	dockerScheme = "docker://"
	// slsaGenerator checks at run time that it was called by a release tag.
	slsaGenerator = "slsa-framework/slsa-github-generator"
)

var repositoryName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]*/\.?[\w-][\w.-]*$`) })

// Usage returns the actions, workflows and images that all workflows and actions use and build.
func Usage(s *engine.Snapshot) usage.Usage {
	var u usage.Usage
	files := Files.Get(s)
	locked := loadLock(s, files)
	for _, f := range files {
		for _, used := range f.uses() {
			if ref := reference(used); ref != nil {
				locked.apply(f, ref)
				u.Use(ref)
			}
		}
		if strings.HasPrefix(f.Image.Value, dockerScheme) {
			u.Use(reference(f.Image))
		} else if f.Image.Value != "" {
			u.Builds = append(u.Builds, usage.Build{From: f.File, Dockerfile: s.Beside(f.File, f.Image.Value)})
		}
		for _, job := range f.Jobs {
			u.Add(job.usage(s))
		}
	}
	return u
}

// uses returns the value of each `uses`.
func (f *File) uses() []model.Text {
	var found []model.Text
	for _, job := range f.Jobs {
		if job.Uses.Value != "" {
			found = append(found, job.Uses.Trim())
		}
		for _, step := range job.Steps {
			if step.Uses.Value != "" {
				found = append(found, step.Uses.Trim())
			}
		}
	}
	return found
}

// reference returns nil for what lies in the same repository.
func reference(uses model.Text) *model.Reference {
	if _, local := Local(uses.Value); local {
		return nil
	}
	if strings.HasPrefix(uses.Value, dockerScheme) {
		written := uses.Slice(len(dockerScheme), len(uses.Value))
		return image.Reference(model.InCI, written, written.Value)
	}
	ref := &model.Reference{Kind: model.Action, Site: model.InCI, Written: uses}
	name, revision, _ := uses.Cut("@")
	owner, rest, _ := strings.Cut(name.Value, "/")
	repository, subpath, _ := strings.Cut(rest, "/")
	if !repositoryName().MatchString(owner+"/"+repository) || strings.ContainsAny(uses.Value, "${} ") {
		ref.Unresolved = "it is not of the form OWNER/REPOSITORY@REVISION, so something must replace it before use"
		return ref
	}
	ref.Resolved, ref.Name, ref.Source = uses.Value, name.Value, strings.ToLower(owner+"/"+repository)
	usage.SetRevision(ref, revision, " # ")
	if ref.Obstacle = discarded(ref); ref.Obstacle != "" {
		ref.Slot = model.Slot{}
	}
	if ref.Source == slsaGenerator && strings.HasPrefix(subpath, ".github/workflows/") && ref.Release() && ref.Digest == "" {
		ref.Exempt = "the SLSA generator refuses to be called by commit"
	}
	return ref
}

func (j *Job) usage(s *engine.Snapshot) usage.Usage {
	var u usage.Usage
	for _, written := range append([]model.Text{j.Container}, j.Services...) {
		for _, value := range j.Scope().expandImage(written.Value) {
			if value.Text = strings.TrimPrefix(value.Text, dockerScheme); value.Text != "" { // with none, no container starts
				u.Use(image.Use(model.InCI, written, value))
			}
		}
	}
	for _, step := range j.Steps {
		u.Builds = append(u.Builds, step.builds(s)...)
	}
	return u
}
