package azure

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

func (from inherited) resources(v value) {
	for _, container := range v.get("containers").list() {
		v.in.containers[container.get("container").Value()] = true
		from.container(container)
	}
	for _, repository := range v.get("repositories").list() {
		name := repository.get("name")
		if name.Node == nil || repository.get("repository").Value() == "self" {
			continue
		}
		refs := repository.all("ref")
		if len(refs) == 0 {
			repair(checkOut(name, expand.Value{Text: from.vars.word(name).Value + "@HEAD"}), repository)
		}
		for _, ref := range refs {
			for _, revision := range from.vars.values(ref) {
				revision.Text = from.vars.word(name).Value + "@" + cmp.Or(revision.Text, "HEAD")
				repair(checkOut(ref, revision), repository)
			}
		}
	}
}

func checkOut(written value, address expand.Value) *model.Reference {
	return written.in.Include(pipeline.Remote{
		Called: "repository", Written: written.Text(), Value: address, Separator: "@",
		Help: "give its full commit, which `git ls-remote` prints, as `ref`, with no refs/ before it",
	})
}

// repair gives a repository its lookup, if the pipeline says where it is and does not run for each of its commits.
func repair(ref *model.Reference, resource value) {
	var repository engine.Repository
	switch kind := resource.get("type").Value(); {
	case ref.Pinned() || !lookup.Literal(ref.Written) || strings.Contains(resource.get("name").Value()+ref.Written.Value, "$"):
		return
	case resource.get("trigger").Node != nil && resource.get("trigger").Value() != "none":
		return
	case kind == "github":
		repository = engine.Repository{Address: ref.Name, OnGitHub: true}
	case kind == "bitbucket":
		repository.Address = "https://bitbucket.org/" + ref.Name
	default:
		ref.Obstacle = "the pipeline does not say which server has it: " + ref.Obstacle
		return
	}
	slot, revision := lookup.InPlace(ref.Written.Span, ref.Written.Span, "#"), ref.Tag
	if len(resource.all("ref")) == 0 {
		slot, revision = lookup.NextMember(ref.Written.Span, "ref: "), "refs/heads/main"
	}
	ref.Lookup = lookup.FillCommit(slot, repository, revision)
}

// container reads an image, the name of a resource, or a mapping with an image.
func (from inherited) container(v value) {
	images := []value{v}
	if owner := v.resolved(); owner.Kind() == tree.Map {
		if images = owner.all("image"); len(images) == 0 && owner.get("registry").Node != nil {
			v.in.Doubt(owner.Span(), "the pipeline's trigger picks the image of this container, so it is not checked")
		}
	}
	for _, written := range images {
		for _, name := range from.vars.values(written) {
			if name.Text == "" || v.in.containers[name.Text] && v.resolved().Kind() != tree.Map {
				continue
			}
			ref := v.in.Image(written.Node, name)
			host, _, _ := strings.Cut(ref.Name, "/")
			switch {
			case v.get("localImage").True():
				ref.Exempt = "it is never pulled"
			case v.resolved().Kind() != tree.Map && name.Known() && !strings.ContainsAny(name.Text, ":/@"):
				ref.Obstacle = "if this names a resource, pin the image there; if not, give it a tag, and run `lockcheck pin`"
				if v.in.isTemplate {
					ref.Resolved, ref.Source, ref.Unresolved = "", "", "it may name a resource of the pipeline that uses this template"
				}
			case v.get("endpoint").Node != nil && (host == ref.Name || !strings.Contains(host, ".")):
				ref.Obstacle = "its endpoint decides the registry: write the registry's host before the name, and run `lockcheck pin`"
			}
		}
	}
}
