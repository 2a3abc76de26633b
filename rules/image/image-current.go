package image

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
)

//go:embed image-current.md
var imageCurrentDoc string

var imageCurrent = &engine.Rule{
	Code: "IMG003", Name: "image-current", Category: category, Severity: engine.Error, Needs: engine.NeedsRemote,
	Summary:  "The registry has each pinned digest, under the tag that is written beside it.",
	Doc:      imageCurrentDoc,
	Settings: []*engine.Setting{imageledger.Setting},
	Run:      checkImageCurrent,
}

const updateHelp = "review the new image, then run `lockcheck pin --update`"

func checkImageCurrent(p *engine.Pass) {
	var questions []func() []engine.Finding
	ledger := imageledger.Load(p.Snapshot)
	withLedger := ledger != nil && p.Snapshot.Covers(ledger.File.Path)
	for _, ref := range inputs.References.Get(p.Snapshot) {
		if ref.Kind != model.Image || !ref.Pinned() || !p.Snapshot.Covers(ref.Written.Span.File.Path) {
			continue
		}
		switch entry := ledger.Find(ref.Source, ref.Tag); {
		case withLedger && entry != nil && (entry.Digest.Value == ref.Digest || p.Running(imageLedgerName)):
		case ref.Source == "":
			p.Report(engine.Finding{
				Span: ref.Written.Span, Severity: engine.Unknown, Subject: ref.Resolved,
				Message: ref.Resolved + " cannot be checked: the repository does not give its whole name",
			})
		default:
			questions = append(questions, func() []engine.Finding { return judgePin(p, ref) })
		}
	}
	if withLedger {
		for _, entry := range ledger.Entries {
			if !entry.Faulty {
				questions = append(questions, func() []engine.Finding { return judgeEntry(p, entry) })
			}
		}
	}
	p.Ask(questions)
}

func judgeEntry(p *engine.Pass, entry *imageledger.Entry) []engine.Finding {
	name := entry.Reference.Value
	index, err := p.Remote.Manifest(p.Context, entry.Source+":"+entry.Tag)
	switch {
	case engine.IsAbsent(err):
		return []engine.Finding{{
			Span: entry.Reference.Span, Subject: name, Message: "the registry has no " + name, Help: "use a tag that it has, and run `lockcheck pin`",
		}}
	case err != nil:
		return []engine.Finding{engine.Unanswered(entry.Reference.Span, name, err)}
	case index.Digest != entry.Digest.Value:
		return []engine.Finding{{
			Span: entry.Digest.Span, Subject: name, Content: index.Digest,
			Message: name + " is " + index.Digest + " in the registry, which is not the ledger's digest", Help: updateHelp,
		}}
	}
	var findings []engine.Finding
	for _, platform := range entry.Differing(index) {
		findings = append(findings, engine.Finding{
			Span: platform.Digest.Span, Subject: name, Content: platform.Digest.Value,
			Message: "the index of " + name + " does not have this digest for " + platform.Name.Value,
			Help:    "find out how it got there, since an index never changes; then delete the entry and run `lockcheck pin`",
		})
	}
	return findings
}

func judgePin(p *engine.Pass, ref *model.Reference) []engine.Finding {
	tagged, subject := ref.Source+":"+ref.Tag, strings.TrimSuffix(ref.Name+":"+ref.Tag, ":")
	var current string
	var err error
	if ref.Tag != "" {
		if current, err = p.Remote.Digest(p.Context, tagged); current == ref.Digest {
			return nil
		}
	}
	if err == nil || engine.IsAbsent(err) {
		_, err = p.Remote.Digest(p.Context, ref.Source+"@"+ref.Digest)
	}
	f := engine.Finding{Span: ref.Written.Span, Subject: subject, Severity: engine.Warning, Content: current, Help: updateHelp}
	switch {
	case engine.IsAbsent(err):
		f.Severity, f.Message = engine.Error, "the registry has no "+ref.Name+"@"+ref.Digest
		if current == "" {
			f.Help = "write a tag that it has in place of the digest, and run `lockcheck pin`"
		}
	case err != nil:
		f = engine.Unanswered(f.Span, subject, err)
	case ref.Tag == "":
		return nil
	case current == "":
		f.Message = "the registry has this digest, but no longer the tag " + subject
		f.Help = "write a tag that it has, and run `lockcheck pin --update`"
	default:
		f.Message = subject + " has moved to " + current
		index, err := p.Remote.Manifest(p.Context, tagged)
		if err != nil {
			f = engine.Unanswered(f.Span, subject, err)
		} else if slices.ContainsFunc(index.Children, func(c engine.Child) bool { return c.Digest == ref.Digest }) {
			return nil // the pin is one platform of what the tag names
		}
	}
	return []engine.Finding{f}
}
