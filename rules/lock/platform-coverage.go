package lock

import (
	"cmp"
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

//go:embed platform-coverage.md
var platformCoverageDoc string

var platformCoverage = &engine.Rule{
	Code: "LCK015", Name: "platform-coverage", Category: category, Severity: engine.Warning,
	Summary: "A lock works on more than the platform that wrote it.",
	Doc:     platformCoverageDoc,
	Run:     checkPlatformCoverage,
}

func checkPlatformCoverage(p *engine.Pass) {
	for lock, pkg := range packages(p) {
		if pkg.OnePlatform != "" {
			p.Report(engine.Finding{
				Span: pkg.Name.Span, Subject: pkg.Name.Value, Message: pkg.String() + " " + pkg.OnePlatform,
				Help: addPlatforms(lock), Cause: lacksPlatforms(lock),
			})
		}
		var pruned []model.Text
		var facts []string
		for _, edge := range pkg.Edges {
			if edge.Kind == model.PerPlatform && len(edge.Targets) == 0 {
				pruned, facts = append(pruned, edge.Name), append(facts, pkg.Name.Value+" needs "+edge.Name.Value)
			}
		}
		if len(pruned) == 0 {
			continue
		}
		missing := pruned[0].Value
		if len(pruned) > 1 {
			missing += fmt.Sprintf(" and %d more", len(pruned)-1)
		}
		p.Report(engine.Finding{
			Span: pruned[0].Span, Subject: pkg.Name.Value, Facts: facts, Help: addPlatforms(lock), Cause: lacksPlatforms(lock),
			Message: fmt.Sprintf("the lock lacks %s, which %s needs on other platforms", missing, pkg),
		})
	}
}

func addPlatforms(lock *model.Lock) string { return cmp.Or(lock.AddPlatforms, lock.RelockHelp()) }

func lacksPlatforms(lock *model.Lock) string {
	return lock.File.Path + " does not cover other platforms"
}
