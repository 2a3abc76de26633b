package image

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

//go:embed image-ledger.md
var imageLedgerDoc string

const imageLedgerName = "image-ledger"

var imageLedger = &engine.Rule{
	Code: "IMG002", Name: imageLedgerName, Category: category, Severity: engine.Error,
	Summary:  "With an image ledger, the images that are used are exactly those that it lists.",
	Doc:      imageLedgerDoc,
	Settings: []*engine.Setting{imageledger.Setting, requireTag, lockpolicy.Setting},
	Run:      checkImageLedger,
}

func checkImageLedger(p *engine.Pass) {
	if file := imageledger.Foreign(p.Snapshot); file != nil {
		p.Report(engine.Finding{
			Span: file.Whole(), Subject: file.Path, Message: "this file is not a lockcheck image ledger, and seems to be another tool's",
			Help: "write it again as docs/guide/moving-over.md in lockcheck's manual shows, or name another file in settings.image.ledger",
		})
	} else if named := imageledger.Setting.Get(p.Snapshot); named.Set() && imageledger.File(p.Snapshot) == nil {
		p.Report(engine.Finding{
			Span: named.Span, Subject: named.Word, Message: "the image ledger " + named.Word + " does not exist",
			Help: `create it as {"schema": 1, "images": []} and run ` + "`lockcheck pin`",
		})
	}
	ledger := imageledger.Load(p.Snapshot)
	if ledger == nil {
		return
	}
	for _, fault := range ledger.Faults {
		p.Report(engine.Finding{
			Span: fault.Span, Subject: fault.Subject, Facts: fact.Value(fault.Subject, fault.Span.Text()), Message: fault.Message,
			Help: "correct it; or, in an entry, delete the entry and run `lockcheck pin` to write it anew",
		})
	}
	references := inputs.References.Get(p.Snapshot)
	var findings []engine.Finding
	for _, ref := range references {
		if ref.Kind == model.Image && ref.Exempt == "" && !leftToTagPlusDigest(p, ref) {
			if finding := compare(ledger, ref); finding.Message != "" {
				findings = append(findings, finding)
			}
		}
	}
	reportEachPlace(p, findings)
	reportUnused(p, ledger, references)
	checkPlatforms(p, ledger, references)
}

func leftToTagPlusDigest(p *engine.Pass, ref *model.Reference) bool {
	if ref.Unresolved != "" {
		return !ref.Interpolated()
	}
	return p.Running("tag-plus-digest") && (!ref.Pinned() || ref.Tag == "" && needsTag(p.Snapshot))
}

// compare returns a finding with no message if the reference is as the ledger has it.
func compare(ledger *imageledger.Ledger, ref *model.Reference) engine.Finding {
	f := engine.Finding{Span: ref.Written.Span, Subject: strings.TrimSuffix(ref.Name+":"+ref.Tag, ":"), Facts: fact.Of(ref.Name)}
	entry := ledger.Find(ref.Source, inputs.VersionOf(ref).Tag)
	if entry == nil && ref.Tag == "" {
		entry = ledger.FindDigest(ref.Source, ref.Digest)
	}
	switch {
	case ref.Interpolated():
		f.Subject, f.Facts, f.Related = ref.Written.Value, nil, ref.Origins
		f.Message = ref.Written.Value + " holds a variable, so a build could use an image that the ledger does not list"
		f.Help = "write the image in full, as NAME:TAG@sha256:…"
	case entry == nil:
		f.Message, f.Help = f.Subject+" is not in the image ledger", "run `lockcheck pin` to add it to "+ledger.File.Path
		if f.Pinnable = ref.Tag != ""; !f.Pinnable {
			f.Help = "name its tag too, and then " + f.Help
		}
	case !entry.Faulty && entry.Digest.Value != ref.Digest:
		f.Facts = fact.Of(f.Subject, ref.Digest)
		f.Message = f.Subject + " does not have the digest that the image ledger gives it"
		if i := slices.IndexFunc(entry.Platforms, func(p imageledger.Platform) bool { return p.Digest.Value == ref.Digest }); i >= 0 {
			f.Message = f.Subject + " has the digest of " + entry.Platforms[i].Name.Value + " alone, in place of that of the index"
		}
		f.Related = []engine.Note{{Span: entry.Digest.Span, Message: "the ledger's digest"}}
		f.Help = "write " + entry.Digest.Value + ", or run `lockcheck pin --update` to move both to where the tag points now"
		f.Suggestion = ref.Slot.Fill(entry.Digest.Value, ref.Tag)
	}
	return f
}

func reportUnused(p *engine.Pass, ledger *imageledger.Ledger, references []*model.Reference) {
	unused := ledger.Unused(references)
	if len(unused) == 0 {
		return
	}
	verdict, doubt := engine.Error, ""
	if incomplete(p.Snapshot, references) {
		verdict, doubt = engine.Unknown, ", unless by a file or a variable that could not be read"
	}
	for _, entry := range unused {
		p.Report(engine.Finding{
			Span: entry.Reference.Span, Severity: verdict, Subject: entry.Reference.Value,
			Message: entry.Reference.Value + " is in the image ledger but is not used" + doubt, Help: "delete the entry",
		})
	}
}

// incomplete reports whether the repository may use an image that its references do not name, since
// one is unresolved or a file is unreadable.
func incomplete(s *engine.Snapshot, references []*model.Reference) bool {
	if slices.ContainsFunc(references, func(ref *model.Reference) bool { return ref.Kind == model.Image && ref.Source == "" }) {
		return true
	}
	inputs.LoadAll(s) // so that the problems are the same whichever rules have run
	return len(s.Problems()) > 0
}
