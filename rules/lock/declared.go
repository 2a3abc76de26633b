package lock

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

// reportDeclared reports the downloads that a build file declares without the commit or version that would fix them.
func reportDeclared(p *engine.Pass, by model.Means) {
	for _, d := range inputs.Downloads.Get(p.Snapshot) {
		if d.By != by || d.Verdict == model.Fixed {
			continue
		}
		finding := engine.Finding{Span: d.Command.Span, Subject: d.URL.Value, Message: d.Message, Help: d.Help, Lookup: d.Lookup}
		if d.Verdict == model.Unknowable {
			finding.Severity = engine.Unknown
		} else if by == model.ByCommit {
			finding.Facts = fact.Revision(d.URL.Value + "@" + d.Revision)
		}
		p.Report(finding)
	}
}
