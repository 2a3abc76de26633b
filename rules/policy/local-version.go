package policy

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

//go:embed local-version.md
var localVersionDoc string

var localVersion = &engine.Rule{
	Code: "POL008", Name: "local-version", Category: category, Severity: engine.Error,
	Summary:  "Every bound package is the build that its binding allows.",
	Doc:      localVersionDoc,
	Settings: settings,
	Run:      withFamily(checkLocalVersion),
}

func checkLocalVersion(p *engine.Pass, family *lockpolicy.Family) {
	for _, member := range family.Members {
		if member.Linked == nil {
			continue
		}
		bound := family.Bound(member.Platform)
		for _, pkg := range member.Linked.Packages {
			bindings, local := bound[pkg.Name.Value], pep440.LocalOf(pkg.Version.Value)
			allows := func(b *lockpolicy.Binding) bool { return b.Local == nil || slices.Contains(b.Local, local) }
			if len(bindings) == 0 || pkg.Floating || pkg.Version.Value == "" || slices.ContainsFunc(bindings, allows) {
				continue
			}
			p.Report(engine.Finding{
				Span: pkg.Version.Span, Subject: pkg.Name.Value, Facts: fact.Of(pkg.Name.Value, "+"+local),
				Message: fmt.Sprintf("%s has %s, but its binding allows only %s", pkg, describeTags(local), describeTags(bindings[0].Local...)),
				Help:    "bind it to the index that has the wanted build, or add the tag to `local`; then " + member.Linked.RelockHelp(),
				Related: []engine.Note{{Span: bindings[0].At("local"), Message: "the tags that are allowed"}},
			})
		}
	}
}

func describeTags(tags ...string) string {
	words := make([]string, len(tags))
	for i, tag := range tags {
		if words[i] = "the local tag +" + tag; tag == "" {
			words[i] = "no local tag"
		}
	}
	return strings.Join(words, " or ")
}
