package build

import (
	_ "embed"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed pin-agreement.md
var pinAgreementDoc string

var pinAgreement = &engine.Rule{
	Code: "BLD005", Name: "pin-agreement", Category: category, Severity: engine.Error, Caseless: true,
	Summary:  "One version of an image, action or hook has one pin throughout the repository.",
	Doc:      pinAgreementDoc,
	Settings: []*engine.Setting{imageledger.Setting},
	Run:      checkPinAgreement,
}

func checkPinAgreement(p *engine.Pass) {
	for version, pins := range inputs.Pins.Get(p.Snapshot) {
		first := pins[0]
		i := slices.IndexFunc(pins, func(ref *model.Reference) bool { return ref.Digest != first.Digest })
		if i < 0 {
			continue
		}
		subject, noun := first.Name+":"+version.Tag, "digest"
		if version.Kind == model.Action || version.Kind == model.Hook {
			if !first.Release() {
				continue
			}
			subject, noun = version.Source+"@"+version.Tag, "commit"
		} else if p.Running("image-ledger") && imageledger.Load(p.Snapshot).Find(version.Source, version.Tag) != nil {
			continue // the ledger says which is right
		}
		for _, ref := range pins {
			other := first
			if ref.Digest == first.Digest {
				other = pins[i]
			}
			p.Report(engine.Finding{
				Span: ref.Written.Span, Subject: subject, Facts: fact.Of(version.Source, ref.Digest),
				Message: subject + " is pinned to more than one " + noun,
				Related: []engine.Note{{Span: other.Written.Span, Message: "it is " + other.Digest + " here"}},
				Help:    "use one " + noun + " everywhere; `lockcheck pin --update` moves all pins to where their tags point now",
			})
		}
	}
}
