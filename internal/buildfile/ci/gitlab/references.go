package gitlab

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// readUsage returns the images and remote includes of all pipelines.
func readUsage(s *engine.Snapshot) usage.Usage {
	var u usage.Usage
	for _, p := range pipelines.Get(s) {
		used := map[engine.Span]bool{}
		for _, job := range p.Jobs {
			for _, written := range job.Images {
				used[written.Span] = true
				u.Use(job.images(written)...)
			}
			for _, written := range job.Functions {
				u.Use(function(written)...)
			}
		}
		for _, written := range p.defaults.Images {
			if !used[written.Span] {
				u.Use(p.defaults.images(written)...)
			}
		}
		for _, entry := range p.includes {
			if ref := include(entry); ref != nil {
				ref.Lookup = repair(entry, ref)
				u.Use(ref)
				u.Addresses = append(u.Addresses, ref.Written)
			}
		}
	}
	return u
}

func (j *Job) images(written model.Text) []*model.Reference {
	var references []*model.Reference
	variants := []*Job{j}
	if strings.Contains(written.Value, "$") {
		variants = j.variants()
	}
	for _, variant := range variants {
		for _, value := range variant.Expand(written.Value) {
			references = append(references, image.Use(model.InCI, written, value))
		}
	}
	return references
}

// function returns the git repository or the image from which a step is taken, unless it is local.
func function(written model.Text) []*model.Reference {
	name, revision, _ := strings.Cut(written.Value, "@")
	switch {
	case strings.HasPrefix(name, ".") || strings.HasPrefix(name, "/") || strings.HasPrefix(name, "builtin://"):
		return nil
	case revision == "" || strings.HasPrefix(revision, "sha256:"):
		return []*model.Reference{image.Reference(model.InCI, written, written.Value)}
	}
	ref := &model.Reference{Kind: model.Include, Site: model.InCI, Written: written, Name: strings.TrimPrefix(name, "https://"), Resolved: written.Value}
	setRevision(ref, revision)
	project, _, _ := strings.Cut(ref.Name, "/-/")
	ref.Lookup = afterAt(ref, project)
	return []*model.Reference{ref}
}

// include returns nil for an entry that names this very commit, or something that a job makes.
func include(entry *tree.Node) *model.Reference {
	ref := &model.Reference{Kind: model.Include, Site: model.InCI}
	revision := ""
	switch {
	case entry.Get("project") != nil:
		ref.Name, revision = entry.Get("project").Value(), cmp.Or(entry.Get("ref").Value(), "HEAD")
		ref.Written, ref.Resolved = cmp.Or(entry.Get("ref"), entry.Get("project")).Text(), ref.Name+"@"+revision
	case entry.Get("component").Value() != "":
		ref.Written, ref.Resolved = entry.Get("component").Text(), entry.Get("component").Value()
		ref.Name, revision, _ = strings.Cut(ref.Resolved, "@")
	case entry.Get("template").Value() != "":
		ref.Written, ref.Exempt = entry.Get("template").Text(), "a template comes with the GitLab instance"
		ref.Name, ref.Resolved = ref.Written.Value, ref.Written.Value
		return ref
	case entry.Get("local").Value() != "" || entry.Value() != "" && !strings.Contains(entry.Value(), "://"):
		ref.Written, ref.Unresolved = cmp.Or(entry.Get("local"), entry).Text(), "the repository has no such file"
		if ref.Interpolated() {
			ref.Unresolved = "a variable decides which file it is"
		}
		return ref
	case cmp.Or(entry.Get("remote"), entry).Value() != "":
		remote(ref, cmp.Or(entry.Get("remote"), entry).Text(), entry.Get("integrity").Text())
		return ref
	default:
		return nil
	}
	if isThisCommit(revision) {
		return nil
	}
	setRevision(ref, revision)
	return ref
}

func setRevision(ref *model.Reference, revision string) {
	switch {
	case strings.Contains(revision, "$"): // includes are read before the pipeline's own variables
		ref.Resolved, ref.Unresolved = "", "the repository gives no value for "+revision
	case model.IsCommit(revision):
		ref.Digest = strings.ToLower(revision)
	default:
		ref.Tag = revision
	}
}

func remote(ref *model.Reference, address, integrity model.Text) {
	ref.Written, ref.Name, ref.Resolved = address, address.Value, address.Value
	path, _, _ := strings.Cut(address.Value, "?")
	segments := strings.Split(path, "/")
	if hashes := digest.SRI(integrity); len(hashes) > 0 {
		ref.Digest, ref.Fault = integrity.Value, hashes[0].Fault
	} else if i := slices.IndexFunc(segments, model.IsCommit); i >= 0 {
		ref.Digest = segments[i]
	} else if strings.Contains(path[strings.LastIndexByte(path, '@')+1:], "$") {
		ref.Resolved, ref.Unresolved = "", "the repository gives no value for its variables"
	}
}
