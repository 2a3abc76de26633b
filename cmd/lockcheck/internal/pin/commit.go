package pin

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/version/gittag"
)

func (p *planner) resolveCommit(o outcome) outcome {
	ref := o.ref
	if other := inputs.PinnedElsewhere(p.snapshot, ref); other != nil && !p.update && ref.Release() && other.Tag == ref.Tag {
		o.digest = other.Digest
		return o
	}
	refs, err := p.remote.Refs(p.ctx, ref.Repository())
	if err != nil {
		return o.fail(err)
	}
	target, found := refs.Find(ref.Tag)
	if commented, ok := ref.Commented(refs); ok && ref.Pinned() {
		target, found = commented, true
	}
	switch {
	case !found:
		return o.leave(Unpinnable, "the repository has no tag or branch "+ref.Tag)
	case target.Is(ref.Digest):
		return o
	}
	o.digest, o.tag = target.Commit, gittag.MostSpecific(refs, ref.Tag, target.Commit)
	if !ref.Pinned() {
		return o
	}
	switch ahead, err := p.ahead(ref, refs, o); {
	case err != nil:
		return o.fail(err)
	case ahead != "":
		return o.leave(Unpinnable, "its commit is "+ahead+", so moving it would go back; correct the comment, or write "+o.digest)
	}
	return o
}

// ahead says how a pinned commit is newer than the one to which it would move, or returns "".
// Bots leave such pins when they move a commit and keep its comment.
func (p *planner) ahead(ref *model.Reference, refs engine.Refs, target outcome) (string, error) {
	if next, ok := gittag.Parse(target.tag); ok {
		if tags := next.Beside(refs, ref.Digest); len(tags) > 0 && tags[0].After(next) {
			return tags[0].Name, nil
		} else if len(tags) > 0 && next.After(tags[0]) {
			return "", nil
		}
	}
	history, err := engine.FetchHistory(p.ctx, p.remote, ref.Repository())
	if err != nil || !history.Precedes(target.digest, ref.Digest) {
		return "", err
	}
	return "later than " + ref.Tag, nil
}
