package policy

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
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
		checkURLsHashed(p, family, manifest)
	}
	for _, supplement := range family.Supplements {
		checkOptions(p, supplement)
	}
	for _, member := range family.Members {
		if member.File != nil {
			checkOptions(p, member.File)
			checkBindings(p, family, member)
			checkURLsBuilt(p, family, member.File)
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

// isDirectURL accepts an entry at a URL that the policy allows. Any other is for immutable-source.
func isDirectURL(family *lockpolicy.Family, entry *pip.Entry) bool {
	return pip.Source(entry.URL).Kind == model.FromURL && slices.Contains(family.DirectURLs, entry.Name.Value)
}

func checkURLsHashed(p *engine.Pass, family *lockpolicy.Family, manifest *pip.File) {
	for _, entry := range manifest.Entries {
		if name := entry.Name.Value; isDirectURL(family, entry) && len(entry.Approved()) == 0 {
			p.Report(engine.Finding{
				Span: entry.URL.Span, Subject: name, Facts: fact.Of(name, "unhashed"),
				Message: "the URL of " + name + " has no SHA-256 hash, so each compile locks whatever it then serves",
				Help:    "end it with #sha256=HEX, as its publisher gives that",
			})
		}
	}
}

func checkURLsBuilt(p *engine.Pass, family *lockpolicy.Family, lock *pip.File) {
	for _, entry := range lock.Entries {
		if name := entry.Name.Value; isDirectURL(family, entry) && !entry.IsWheel() && !slices.Contains(family.BuildFromSource, name) {
			p.Report(engine.Finding{
				Span: entry.URL.Span, Subject: name, Facts: fact.Of(name, "source"),
				Message: "the URL of " + name + " names no wheel, so pip would build it with tools that it fetches without a hash",
				Help:    "name a wheel, or add " + name + " to build-from-source and its build tools to an earlier stage",
			})
		}
	}
}
