package general

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/rules/internal/history"
)

//go:embed pin-kept.md
var pinKeptDoc string

var pinKept = &engine.Rule{
	Code: "GEN005", Name: "pin-kept", Category: category, Severity: engine.Error, Needs: engine.NeedsBase,
	Summary: "What the base pinned, and is still used, stays pinned and checked.",
	Doc:     pinKeptDoc,
	Run:     checkPinKept,
}

const orAccept = " or, if that is meant, accept it with `lockcheck baseline --base REV`"

func checkPinKept(p *engine.Pass) {
	for _, loss := range history.Losses(p.Snapshot, p.Base) {
		p.Report(describeLoss(p.Snapshot, loss))
	}
	checkPolicyKept(p)
	checkLedgerKept(p)
}

func describeLoss(s *engine.Snapshot, loss history.Loss) engine.Finding {
	was, file := loss.Was[0], loss.Span.File.Path
	// The pin that was lost goes into the finding, so that a baseline does not accept the loss of a later one.
	f := engine.Finding{Span: loss.Span, Subject: file, Content: was.Held, Fallback: true}
	switch {
	case loss.Cause == history.Unreadable:
		f.Message = "this file cannot be read in full, which hides what was pinned at the base: " + names(loss.Was)
		f.Help = "make it readable" + orAccept
	case loss.Cause == history.PassedOver:
		f.Message = fmt.Sprintf("%s has moved to %s, where it is not checked", was.Span.File.Path, file)
		f.Help = "move it back, or have the configuration `include` it"
		if s.Excluded(file) { // nothing is reported there
			f.Span, f.Help = was.Span.File.Whole(), "move it back"+orAccept
		}
	case loss.Cause == history.Unlisted:
		f.Message = fmt.Sprintf("%s pinned %s by hash at the base, and does not now", was.Pin, names(loss.Was))
		f.Help = "restore them" + orAccept
	case loss.Now[0].Together:
		f.Message = fmt.Sprintf("%s pinned %s by content at the base, and nothing does now", was.Pin, names(loss.Now))
		f.Help = "restore " + was.Pin + orAccept
	case loss.Now[0].Doubt != "":
		f.Subject, f.Help = was.Name, "restore the pin"+orAccept
		f.Message = fmt.Sprintf("%s was pinned at the base, and %s cannot be judged: %s", was.Shown, loss.Span.Text(), loss.Now[0].Doubt)
	default:
		f.Subject, f.Help = was.Name, "restore the pin"+orAccept
		f.Message = was.Shown + " was pinned at the base, and is not now"
	}
	return f
}

func names(all []history.Input) string {
	var shown []string
	for _, in := range all {
		shown = append(shown, in.Shown)
	}
	return listed(shown)
}

// checkPolicyKept reports the locks that a lock policy held to its terms at the base, and that it has let go.
func checkPolicyKept(p *engine.Pass) {
	family := lockpolicy.LoadFamily.Get(p.Base)
	if family == nil || p.Snapshot.Absent(family.File.Path) {
		return
	}
	var free []string
	for lock, old := range history.Locks(p.Snapshot, p.Base) {
		if old.Mandate != nil && lock.Mandate == nil {
			free = append(free, lock.File.Path)
		}
	}
	if len(free) > 0 {
		p.Report(engine.Finding{
			Span: history.Remnant(p.Snapshot, family.File), Subject: family.File.Path, Content: family.File.Text(), Fallback: true,
			Message: "the lock policy covered " + listed(free) + " at the base, and does not now", Help: "restore it" + orAccept,
		})
	}
}

func checkLedgerKept(p *engine.Pass) {
	old := imageledger.Load(p.Base)
	if old == nil || imageledger.Load(p.Snapshot) != nil || p.Snapshot.Absent(old.File.Path) {
		return
	}
	if slices.ContainsFunc(inputs.References.Get(p.Snapshot), func(ref *model.Reference) bool { return ref.Kind == model.Image }) {
		p.Report(engine.Finding{
			Span: history.Remnant(p.Snapshot, old.File), Subject: old.File.Path, Content: old.File.Text(), Fallback: true,
			Message: "the image ledger listed the images that may be used at the base, and is now gone or unreadable", Help: "restore it" + orAccept,
		})
	}
}
