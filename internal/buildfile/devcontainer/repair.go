package devcontainer

import (
	"cmp"
	"context"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
)

// advise gives a feature that is not pinned its lookup, or else its obstacle.
func (f *File) advise(ref *model.Reference, hasLock bool) {
	upgrade := "run `devcontainer upgrade --workspace-folder " + f.Workspace()
	if dir := f.File.Dir(); dir != f.Workspace() && !strings.HasSuffix(dir, ".devcontainer") {
		upgrade += " --config " + f.File.Path
	}
	upgrade += "` and commit the lock that it writes"
	switch id := ref.Written; {
	case !strings.Contains(id.Value, "/"):
		ref.Obstacle = "this short name is deprecated: name the feature in full, as in ghcr.io/devcontainers/features/" + id.Value + ":1, and run `lockcheck pin`"
	case hasLock && ref.Fault == "": // the lock has its entries by these names
		ref.Obstacle, ref.Cause = upgrade, "the lock of "+f.File.Path+" lacks features"
	case ref.Source == "" || ref.Digest != "" && ref.Lock.File != nil || !lookup.Literal(id):
		ref.Obstacle = upgrade
	case ref.Fault == "":
		ref.Lookup = byDigest(ref)
	}
}

// byDigest puts the digest in the place of the tag, since older releases of the tool refuse the two together.
func byDigest(ref *model.Reference) *engine.Lookup {
	id, tagged := ref.Written, ref.Source+":"+cmp.Or(ref.Tag, "latest")
	return &engine.Lookup{Question: tagged, Do: func(ctx context.Context, remote engine.Remote) (*engine.Fix, error) {
		digest, err := remote.Digest(ctx, tagged)
		if err != nil {
			return nil, err
		}
		slot := lookup.InPlace(id.Span, id.Slice(len(ref.Name), len(id.Value)).Span, "//")
		slot.PinLead, slot.CommentLead = "@", slot.CommentLead+"version "
		fix := slot.Fill(digest, ref.Tag)
		fix.Title = lookup.Title(id.Value, digest)
		return fix, nil
	}}
}
