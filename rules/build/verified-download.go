package build

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/fetch/download"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

//go:embed verified-download.md
var verifiedDownloadDoc string

var verifiedDownload = &engine.Rule{
	Code: "BLD004", Name: "verified-download", Category: category, Severity: engine.Error,
	Summary: "Every download is checked against a committed hash before it is used.",
	Doc:     verifiedDownloadDoc,
	Run:     checkVerifiedDownload,
}

func checkVerifiedDownload(p *engine.Pass) {
	for _, d := range inputs.Downloads.Get(p.Snapshot) {
		finding := engine.Finding{
			Span: d.Command.Span, Subject: script.AsWritten(d.URL.Value, d.Command), Formerly: d.URL.Value,
			Message: script.AsWritten(d.Message, d.Command), Help: script.AsWritten(d.Help, d.Command),
			Related: append(d.Command.Trail(), d.Related...), Suggestion: d.Suggestion, Lookup: d.Lookup,
		}
		if d.Lookup == nil {
			finding.Help = download.Disputed(finding.Help)
		}
		for _, address := range d.Unverified {
			finding.Facts = append(finding.Facts, fact.Unversioned(address))
		}
		switch {
		case d.Verdict == model.Fixed, d.By != model.ByHash: // immutable-source and exact-pin have the others
			continue
		case d.Verdict == model.Unknowable:
			finding.Severity = engine.Unknown
		case !d.Run:
			finding.Severity = engine.Warning
		}
		p.Report(finding)
	}
}
