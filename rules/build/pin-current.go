package build

import (
	"cmp"
	_ "embed"
	"errors"
	"maps"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/version/gittag"
)

//go:embed pin-current.md
var pinCurrentDoc string

var pinCurrent = &engine.Rule{
	Code: "BLD011", Name: "pin-current", Category: category, Severity: engine.Error, Caseless: true, Needs: engine.NeedsRemote,
	Summary: "The commit of an action or hook is in its repository, and is the one that its version comment names.",
	Doc:     pinCurrentDoc,
	Run:     checkPinCurrent,
}

func checkPinCurrent(p *engine.Pass) {
	var questions []func() []engine.Finding
	for _, ref := range inputs.References.Get(p.Snapshot) {
		if (ref.Kind == model.Action || ref.Kind == model.Hook) && ref.Pinned() && ref.Lock.File == nil &&
			p.Snapshot.Covers(ref.Written.Span.File.Path) {
			questions = append(questions, func() []engine.Finding { return judgeCommit(p, ref) })
		}
	}
	p.Ask(questions)
}

func judgeCommit(p *engine.Pass, ref *model.Reference) []engine.Finding {
	f := engine.Finding{Span: ref.Written.Span, Subject: ref.Name + "@" + cmp.Or(ref.Tag, ref.Digest)}
	refs, err := p.Remote.Refs(p.Context, ref.Repository())
	if err != nil { // even a 404, with which hosts hide what is private
		return []engine.Finding{engine.Unanswered(f.Span, f.Subject, err)}
	}
	tag, found := ref.Commented(refs)
	if found && tag.Is(ref.Digest) {
		return nil
	}
	if found && ref.Release() {
		f.Message, f.Content = f.Subject+" is the commit "+tag.Commit+", not "+ref.Digest, tag.Commit
		f.Help = "find out whether the comment is wrong or the tag has moved; then correct the comment, or run `lockcheck pin --update`"
		return []engine.Finding{f}
	}
	switch exists, err := hasCommit(p, ref, refs); {
	case errors.Is(err, errors.ErrUnsupported):
		f.Severity, f.Message = engine.Unknown, "no branch or tag of "+ref.Name+" is at "+ref.Digest+", and its history cannot be read"
	case err != nil:
		f = engine.Unanswered(f.Span, f.Subject, err)
	case !exists:
		f.Message, f.Content = "no branch or tag of "+ref.Name+" leads to the commit "+ref.Digest, ref.Digest
		f.Help = cmp.Or(ref.Obstacle, "it is mistyped, discarded or from a fork: write a tag in its place, and run `lockcheck pin`")
	case ref.Release():
		f.Severity, f.Message = engine.Unknown, ref.Name+" has no tag "+ref.Tag+", so the comment cannot be checked"
	default:
		actual := otherVersion(ref, refs)
		if actual == "" {
			return nil
		}
		f.Message, f.Content = "the commit of "+ref.Name+" is "+actual+", not "+ref.Tag+" as its comment says", actual
		f.Help = "write " + actual + " in the comment, if that is the version you want"
	}
	return []engine.Finding{f}
}

// hasCommit fetches the history only for a commit at which no branch or tag stands.
func hasCommit(p *engine.Pass, ref *model.Reference, refs engine.Refs) (bool, error) {
	if slices.ContainsFunc(slices.Collect(maps.Values(refs)), func(tip engine.Ref) bool { return tip.Is(ref.Digest) }) {
		return true, nil
	}
	history, err := engine.FetchHistory(p.Context, p.Remote, ref.Repository())
	return history.Has(ref.Digest), err
}

// otherVersion returns the release that a commit is, if that lies outside the short version in its comment.
func otherVersion(ref *model.Reference, refs engine.Refs) string {
	commented, ok := gittag.Parse(ref.Tag)
	if !ok {
		return ""
	}
	tags := commented.Beside(refs, ref.Digest)
	if len(tags) == 0 || slices.ContainsFunc(tags, func(tag gittag.Version) bool { return !tag.After(commented) && !commented.After(tag) }) {
		return ""
	}
	return tags[0].Name
}
