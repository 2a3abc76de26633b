package workflow

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

const (
	dockerScheme = "docker://"
	// forgejoActions is where Forgejo looks for an action that names no server, unless its administrator says otherwise.
	forgejoActions = "https://data.forgejo.org/"
	// slsaGenerator checks at run time that it was called by a release tag.
	slsaGenerator = "slsa-framework/slsa-github-generator"
)

var repositoryName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]*/\.?[\w-][\w.-]*$`) })

// A collector gathers what the jobs of all files use.
type collector struct {
	usage.Usage
	snapshot *engine.Snapshot
	callers  callers
	// computed is the last job that was reported for taking commands from a computed matrix. Once is enough.
	computed *Job
}

// readUsage returns the actions, workflows and images that all workflows and actions use and build.
func readUsage(s *engine.Snapshot) usage.Usage {
	files := Files.Get(s)
	u := collector{snapshot: s, callers: findCallers(s, files)}
	locked := loadLock(s, files)
	for _, f := range files {
		for _, used := range f.uses() {
			if ref := reference(used.Uses.Trim()); ref != nil {
				spareDiscarded(ref, used)
				preferLocal(s, f, ref)
				if locked.apply(f, ref); ref.Lock.File != nil {
					ref.Lookup = nil
				}
				u.Use(ref)
			}
		}
		if strings.HasPrefix(f.Image.Value, dockerScheme) {
			u.Use(reference(f.Image))
		} else if f.Image.Value != "" {
			u.Builds = append(u.Builds, usage.Build{From: f.File, Dockerfile: s.Beside(f.File, f.Image.Value)})
		}
		for _, job := range f.Jobs {
			u.job(job)
		}
	}
	return u.Usage
}

// uses returns each step or call that has `uses`.
func (f *File) uses() []*Step {
	var found []*Step
	for _, job := range f.Jobs {
		for _, step := range job.stepsAndCall() {
			if step.Uses.Value != "" {
				found = append(found, step)
			}
		}
	}
	return found
}

// reference returns nil for what lies in the same repository.
func reference(uses model.Text) *model.Reference {
	if _, local := localPath(uses.Value); local {
		return nil
	}
	if strings.HasPrefix(uses.Value, dockerScheme) {
		written := uses.Slice(len(dockerScheme), len(uses.Value))
		return image.Reference(model.InCI, written, written.Value)
	}
	ref := &model.Reference{Kind: model.Action, Site: model.InCI, Written: uses}
	name, revision, _ := uses.Cut("@")
	server, rest := cutServer(name.Value)
	if ref.Name = name.Value; server == "" && strings.HasPrefix(uses.Span.File.Path, ".forgejo/") {
		server, ref.Name = forgejoActions, forgejoActions+name.Value
	}
	owner, rest, _ := strings.Cut(rest, "/")
	repository, subpath, _ := strings.Cut(rest, "/")
	if !repositoryName().MatchString(owner+"/"+repository) || strings.ContainsAny(uses.Value, "${} ") {
		ref.Name, ref.Unresolved = "", "it is not of the form OWNER/REPOSITORY@REVISION, so something must replace it before use"
		return ref
	}
	ref.Resolved, ref.Source = uses.Value, strings.ToLower(server+owner+"/"+repository)
	usage.SetRevision(ref, revision, " # ")
	if ref.Source == slsaGenerator && strings.HasPrefix(subpath, ".github/workflows/") && ref.Release() && ref.Digest == "" {
		ref.Exempt = "the SLSA generator refuses to be called by commit"
	}
	return ref
}

// cutServer takes off the https://HOST/ with which Gitea and Forgejo let the name of an action start.
func cutServer(name string) (server, rest string) {
	if scheme, address, ok := strings.Cut(name, "://"); ok && (scheme == "https" || scheme == "http") {
		_, rest, _ = strings.Cut(address, "/")
		return name[:len(name)-len(rest)], rest
	}
	return "", name
}

// containerImages returns the values of an image, or of an expression that gives a whole container.
func (c *collector) containerImages(j *Job, text string) []expand.Value {
	isOpen := func(value expand.Value) bool { return !value.Known() }
	values := c.callers.values(j.Scope(), text)
	if text = strings.TrimSpace(text); isExpression(text) && slices.ContainsFunc(values, isOpen) {
		images := c.callers.values(j.Scope(), "${{ ("+text[len("${{"):len(text)-len("}}")]+").image }}")
		if !slices.ContainsFunc(images, isOpen) {
			return images
		}
	}
	return values
}

func (c *collector) job(j *Job) {
	for _, written := range append([]model.Text{j.Container}, j.Services...) {
		for _, value := range c.containerImages(j, written.Value) {
			if value.Text = strings.TrimPrefix(value.Text, dockerScheme); value.Text != "" { // with none, no container starts
				c.Use(image.Use(model.InCI, written, value))
			}
		}
	}
	for _, step := range j.stepsAndCall() {
		c.script(step, step.Run)
		c.inputs(step)
	}
	for _, step := range j.Steps {
		c.builds(step)
		c.bundlerCache(step)
	}
}
