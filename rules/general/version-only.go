package general

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed version-only.md
var versionOnlyDoc string

var versionOnly = &engine.Rule{
	Code: "GEN006", Name: "version-only", Category: category, Severity: engine.Warning, OptIn: true,
	Summary: "No input is fixed by its version alone, even where its tool offers nothing better.",
	Doc:     versionOnlyDoc,
	Run:     checkVersionOnly,
}

func checkVersionOnly(p *engine.Pass) {
	inputs.LoadAll(p.Snapshot)
	excused := slices.DeleteFunc(p.Snapshot.Loose(), func(in engine.Input) bool { return in.Excuse == "" })
	for len(excused) > 0 {
		first := excused[0]
		var names []string
		for ; len(excused) > 0 && excused[0].Span.File == first.Span.File; excused = excused[1:] {
			names = append(names, excused[0].Name)
		}
		p.Report(engine.Finding{
			Span: first.Span, Subject: first.Span.File.Path,
			Message: "only a version, and no hash, fixes " + listed(names) + ": " + first.Excuse,
			Help:    cmp.Or(first.Help, "take it from a source that you control, or accept that with an ignore"),
		})
	}
}
