package pin

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
)

// An outcome is the pin that a reference is to have, or the reason for which it is left.
type outcome struct {
	ref    *model.Reference
	digest string
	// tag is the one that is to stand beside the pin.
	tag string
	// index is what the ledger is to record, if it has to change.
	index  *engine.Manifest
	reason string
	cause  Cause
}

func (o outcome) leave(cause Cause, reason string) outcome {
	return outcome{ref: o.ref, reason: reason, cause: cause}
}

func (o outcome) fail(err error) outcome {
	return o.leave(causeOf(err), err.Error())
}

func (p *planner) resolve(ref *model.Reference) outcome {
	o := outcome{ref: ref, digest: ref.Digest, tag: inputs.VersionOf(ref).Tag}
	advice := p.reported[ref.Written.Span].Help
	switch {
	case ref.Unresolved != "":
		return o.leave(Unknown, ref.Unresolved)
	case ref.Overrides != nil:
		return o.leave(Unpinnable, cmp.Or(advice, "its name varies, so no one digest is right"))
	case ref.Fault == image.UpperCase && ref.Slot.Open():
		o.digest, o.tag = strings.ToLower(ref.Digest), ref.Tag
	case ref.Kind == model.Image && ref.Source != "" && (ref.Slot.Open() || ref.Pinned()) && inputs.VersionOf(ref).Tag != "":
		o = p.resolveImage(o)
	case (ref.Kind == model.Action || ref.Kind == model.Hook) && (ref.Slot.Open() || ref.Pinned()):
		o = p.resolveCommit(o)
	default:
		return o.leave(Unpinnable, advice)
	}
	if o.reason == "" && o.digest != ref.Digest && !ref.Slot.Open() {
		return o.leave(Unpinnable, cmp.Or(ref.Obstacle, "no edit of one place would move it; write "+o.digest))
	}
	return o
}

func (p *planner) resolveImage(o outcome) outcome {
	ref, tag := o.ref, inputs.VersionOf(o.ref).Tag
	entry, other := p.ledger.Find(ref.Source, tag), inputs.PinnedElsewhere(p.snapshot, ref)
	// What the repository has already settled on is kept, so that its pins go on agreeing.
	settled := ""
	switch {
	case p.update:
	case ref.Pinned() && entry != nil && entry.Digest.Value != ref.Digest:
		return o.leave(Unpinnable, "the ledger has another digest; write that, or pass --update to move both")
	case ref.Pinned():
		settled = ref.Digest
	case entry != nil:
		settled = entry.Digest.Value
	case other != nil:
		settled = other.Digest
	}
	if settled != "" && (p.ledger == nil || entry != nil) {
		o.digest = settled
		return o
	}
	wanted := ref.Source + ":" + tag
	if settled != "" {
		wanted = ref.Source + "@" + settled
	}
	var err error
	if p.ledger == nil {
		o.digest, err = p.remote.Digest(p.ctx, wanted)
	} else if o.index, err = p.remote.Manifest(p.ctx, wanted); err == nil {
		o.digest = o.index.Digest
	}
	switch {
	case err != nil:
		return o.fail(err)
	case entry != nil && entry.Lacks(o.index) != "":
		return o.leave(Unpinnable, "the tag no longer has an image for "+entry.Lacks(o.index)+", which the ledger lists")
	}
	return o
}
