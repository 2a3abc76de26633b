package build

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed pin-current.md
var pinCurrentDoc string

var pinCurrent = &engine.Rule{
	Code: "BLD011", Name: "pin-current", Category: category, Severity: engine.Error, Caseless: true, Needs: engine.NeedsRemote,
	Summary: "The commit of an action or hook is the one that its version comment names.",
	Doc:     pinCurrentDoc,
	Run:     checkPinCurrent,
}

func checkPinCurrent(p *engine.Pass) {
	var questions []func() []engine.Finding
	for _, ref := range inputs.References.Get(p.Snapshot) {
		if (ref.Kind == model.Action || ref.Kind == model.Hook) && ref.Pinned() && ref.Release() && ref.Lock.File == nil &&
			p.Snapshot.Covers(ref.Written.Span.File.Path) {
			questions = append(questions, func() []engine.Finding { return judgeCommit(p, ref) })
		}
	}
	p.Ask(questions)
}

func judgeCommit(p *engine.Pass, ref *model.Reference) []engine.Finding {
	f := engine.Finding{Span: ref.Written.Span, Subject: ref.Name + "@" + ref.Tag}
	refs, err := p.Remote.Refs(p.Context, ref.Repository())
	if err != nil { // even a 404, with which hosts hide what is private
		return []engine.Finding{engine.Unanswered(f.Span, f.Subject, err)}
	}
	switch tag, found := ref.Commented(refs); {
	case !found:
		f.Severity, f.Message = engine.Unknown, ref.Name+" has no tag "+ref.Tag+", so the comment cannot be checked"
	case tag.Commit == ref.Digest || tag.Object == ref.Digest:
		return nil
	default:
		f.Message, f.Content = f.Subject+" is the commit "+tag.Commit+", not "+ref.Digest, tag.Commit
		f.Help = "find out whether the comment is wrong or the tag has moved; then correct the comment, or run `lockcheck pin --update`"
	}
	return []engine.Finding{f}
}
