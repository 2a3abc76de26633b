package policy

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

//go:embed source-binding.md
var sourceBindingDoc string

var sourceBinding = &engine.Rule{
	Code: "POL007", Name: "source-binding", Category: category, Severity: engine.Error,
	Summary:  "Only the lock policy says where packages come from.",
	Doc:      sourceBindingDoc,
	Settings: settings,
	Run:      withFamily(checkSourceBinding),
}

func checkSourceBinding(p *engine.Pass, family *lockpolicy.Family) {
	for _, manifest := range family.Manifests {
		checkOptions(p, manifest)
	}
	for _, supplement := range family.Supplements {
		checkOptions(p, supplement)
	}
	for _, member := range family.Members {
		if member.File != nil {
			checkOptions(p, member.File)
			checkBindings(p, family, member)
		}
	}
}

func checkOptions(p *engine.Pass, file *pip.File) {
	for _, option := range file.Options {
		if option.ChoosesSource() {
			p.Report(engine.Finding{
				Span: option.Span, Subject: option.Name, Facts: fact.Of(option.Span.Text()),
				Message: option.Name + " chooses where packages come from, which only the lock policy may do",
				Help:    "remove it, and say it in the policy: with [index.NAME] and [[bind]], or with build-from-source",
			})
		}
	}
}

func checkBindings(p *engine.Pass, family *lockpolicy.Family, member *lockpolicy.Member) {
	bound := family.Bound(member.Platform)
	for _, pkg := range member.Linked.Packages {
		name, bindings := pkg.Name.Value, bound[pkg.Name.Value]
		switch local := pep440.LocalOf(pkg.Version.Value); {
		case len(bindings) == 0 && local != "":
			p.Report(engine.Finding{
				Span: pkg.Version.Span, Subject: name, Facts: fact.Of(name, "+"+local),
				Message: fmt.Sprintf("%s is a local build, but the policy binds %s to no index here", pkg, name),
				Help:    "add a [[bind]] that names the index with this build, or lock a public version",
			})
		case len(bindings) == 1 && member.OnlyIndex != nil && bindings[0].Index != member.OnlyIndex.Name:
			p.Report(engine.Finding{
				Span: pkg.Name.Span, Subject: name, Facts: fact.Of(name, bindings[0].Index),
				Message: fmt.Sprintf("%s is bound to the index %q, but this lock may use only %q", name, bindings[0].Index, member.OnlyIndex.Name),
				Help:    "move the package to a later lock, or change its binding",
				Related: []engine.Note{{Span: bindings[0].At("index"), Message: "the binding"}},
			})
		}
	}
}
