package build

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed action-pin.md
var actionPinDoc string

var actionPin = &engine.Rule{
	Code: "BLD001", Name: "action-pin", Category: category, Severity: engine.Error, Caseless: true,
	Summary: "Every action, reusable workflow and remote include is pinned to a full commit.",
	Doc:     actionPinDoc,
	Run:     checkActionPin,
}

func checkActionPin(p *engine.Pass) {
	for _, ref := range inputs.References.Get(p.Snapshot) {
		switch {
		case ref.Pinned() || ref.Exempt != "":
		case ref.Kind == model.Action:
			p.Report(unpinned(p.Snapshot, ref))
		case ref.Kind == model.Include && ref.Unresolved != "":
			p.Report(unpinned(p.Snapshot, ref))
		case ref.Kind == model.Include:
			p.Report(unpinnedInclude(ref))
		}
	}
}

// unpinned says what is wrong with a use of a git repository that is not at a full commit.
func unpinned(s *engine.Snapshot, ref *model.Reference) engine.Finding {
	f := engine.Finding{Span: ref.Written.Span, Subject: ref.Resolved, Message: ref.Resolved + " is not pinned to a commit", Cause: ref.Cause}
	switch other := inputs.PinnedElsewhere(s, ref); {
	case ref.Unresolved != "":
		f.Severity, f.Subject = engine.Unknown, ref.Written.Value
		f.Message = fmt.Sprintf("the %s %s cannot be judged: %s", cmp.Or(ref.Called, string(ref.Kind)), ref.Written.Value, ref.Unresolved)
	case ref.Lock.File != nil:
		f.Message = ref.Resolved + " is missing from " + ref.Lock.File.Name()
		f.Help = "run `gh actions-lock` and commit the lock"
		f.Cause = ref.Lock.File.Path + " is out of date"
	case ref.Fault != "":
		f.Message = ref.Resolved + " is not a full commit: " + ref.Fault
		f.Help = cmp.Or(ref.Obstacle, "write the 40 digits of the commit, or write its tag and run `lockcheck pin`")
	case ref.Lookup != nil:
		f.Help, f.Lookup = "run `lockcheck pin`, which pins a commit that its owner keeps, and gives "+ref.Tag+" as an input", ref.Lookup
	case ref.Obstacle != "":
		f.Help = ref.Obstacle
	case !ref.Slot.Open():
		f.Help = "write the full commit, which `git ls-remote` prints for a tag or branch"
	case other != nil:
		at := other.Written.Span
		f.Help = fmt.Sprintf("%s:%d pins %s: write the commit %s, or run `lockcheck pin`",
			at.File.Path, at.File.Position(at.Start).Line, other.Tag, other.Digest)
		f.Suggestion = ref.Slot.Fill(other.Digest, other.Tag)
	default:
		f.Help, f.Pinnable = "run `lockcheck pin` to write the commit, with its version as a comment", true
	}
	f.Facts = fact.Revision(f.Subject)
	return f
}

func unpinnedInclude(ref *model.Reference) engine.Finding {
	f := engine.Finding{
		Span: ref.Written.Span, Severity: engine.Warning, Subject: ref.Resolved, Facts: fact.Revision(ref.Resolved),
		Cause: ref.Cause, Lookup: ref.Lookup,
		Message: "the include " + ref.Resolved + " is not pinned to a commit",
		Help:    "give its full commit, which `git ls-remote` prints, as `ref` or after the @ of a component",
	}
	if ref.Called != "" {
		f.Message = "the " + ref.Called + " " + ref.Resolved + " is not pinned, so its code can change"
	} else if strings.Contains(ref.Name, "://") {
		f.Message = "the include " + ref.Resolved + " has no integrity hash"
		f.Help = "write it under `remote`, and add `integrity: sha256-…` with what `openssl dgst -sha256 -binary FILE | base64` prints"
	}
	if ref.Fault != "" {
		f.Message = "the include " + ref.Resolved + " has an invalid integrity hash: " + ref.Fault
	} else if fault := lookup.CommitFault(ref.Tag); fault != "" {
		f.Message += ": " + fault
	}
	if f.Help = cmp.Or(ref.Obstacle, f.Help); ref.Lookup != nil {
		f.Help = "run `lockcheck pin`, or " + f.Help
	}
	return f
}
