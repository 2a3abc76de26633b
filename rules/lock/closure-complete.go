package lock

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

//go:embed closure-complete.md
var closureCompleteDoc string

var closureComplete = &engine.Rule{
	Code: "LCK009", Name: "closure-complete", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-requires-resolvable"},
	Summary: "Every dependency of a locked package is locked too.",
	Doc:     closureCompleteDoc,
	Run:     checkClosureComplete,
}

func checkClosureComplete(p *engine.Pass) {
	for _, lock := range inputs.Locks.Get(p.Snapshot) {
		for _, name := range lock.Omitted {
			p.Report(engine.Finding{
				Span: name.Span, Severity: engine.Warning, Subject: name.Value,
				Message: name.Value + " is needed and was left out of the lock, so an install fails or uses whichever is there",
				Help:    cmp.Or(pip.Recompile(lock, "--allow-unsafe"), "compile the lock again with --allow-unsafe"),
				Cause:   lock.File.Path + " leaves out packages that it needs",
			})
		}
	}
	for lock, pkg := range packages(p) {
		for _, edge := range pkg.Edges {
			finding := engine.Finding{Span: edge.Name.Span, Subject: edge.Name.Value}
			switch {
			case edge.Dangles() && edge.Refused != nil:
				finding.Message = fmt.Sprintf("%s depends on %s, but the lock gives it %s", pkg, edge.Name.Value, edge.Refused)
				finding.Related = []engine.Note{{Span: edge.Refused.Name.Span, Message: "the entry"}}
			case edge.Dangles():
				finding.Message = fmt.Sprintf("%s depends on %s, which the lock lacks", pkg, edge.Name.Value)
			case edge.Kind == model.NeedsOne && len(edge.Targets) > 1 && (!repeated(edge.Targets) || !p.Running("duplicate-pin")):
				finding.Message = fmt.Sprintf("%s depends on %s, which matches %d entries", pkg, edge.Name.Value, len(edge.Targets))
				for _, target := range edge.Targets[:2] {
					finding.Related = append(finding.Related, engine.Note{Span: target.Name.Span, Message: target.String()})
				}
			default:
				continue
			}
			finding.Message = pkg.Clauses.Cite("closure-complete", finding.Message)
			finding.Help, finding.Cause = remedy(lock, edge.Help)
			finding.Facts = fact.Of(pkg.Name.Value, "needs", edge.Name.Value)
			p.Report(finding)
		}
	}
}

// repeated reports whether several entries are copies of one.
func repeated(entries []*model.Package) bool {
	identity := entries[0].Identity
	return identity != "" && !slices.ContainsFunc(entries, func(pkg *model.Package) bool { return pkg.Identity != identity })
}
