package policy

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

//go:embed lock-header.md
var lockHeaderDoc string

var lockHeader = &engine.Rule{
	Code: "POL005", Name: "lock-header", Category: category, Severity: engine.Error,
	Summary:  "Every generated lock has its header, and nothing else besides its pins.",
	Doc:      lockHeaderDoc,
	Settings: settings,
	Run:      withFamily(checkLockHeader),
}

func checkLockHeader(p *engine.Pass, family *lockpolicy.Family) {
	policyDigest := lockpolicy.Digest(family.File)
	for member, header := range headers(family, func(fault lockpolicy.Fault) { reportFault(p, fault) }) {
		if hasOtherCompiler(family, header) {
			finding := otherMaker(member.Linked, header.Compiler, "uv", family.CompilerVersion(), family.CompilerManifest().Entries[0].Span)
			finding.Help = "to move to the pinned uv, run `lockcheck lock update-compiler` with the old one"
			finding.Cause = "the locks were made with another uv than the policy pins"
			p.Report(finding)
		}
		checkOnlyPins(p, member.File, header, member.Linked.Stale())
		if header.Policy.Value != policyDigest && p.Running("input-digest") {
			continue // the change to the policy is the cause of any other difference
		}
		if family.Python != "" && header.Python.Value != family.Python {
			p.Report(otherMaker(member.Linked, header.Python, "Python", family.Python, family.At("python")))
		}
		if header.Platform.Value != member.Platform.String() {
			p.Report(otherMaker(member.Linked, header.Platform, "the platform", member.Platform.String(), member.Lock.At("output")))
		}
	}
}

func hasOtherCompiler(family *lockpolicy.Family, header *lockpolicy.Header) bool {
	pinned := family.CompilerVersion()
	return pinned != "" && !pep440.Equal(header.Compiler.Value, pinned)
}

func otherMaker(lock *model.Lock, recorded model.Text, what, wanted string, source engine.Span) engine.Finding {
	return engine.Finding{
		Span: recorded.Span, Subject: what, Facts: fact.Of(what, recorded.Value), Help: writeHelp, Cause: lock.Stale(),
		Message: fmt.Sprintf("the header names %s %s, but the policy calls for %s", what, recorded.Value, wanted),
		Related: []engine.Note{{Span: source, Message: "called for here"}},
	}
}

func checkOnlyPins(p *engine.Pass, lock *pip.File, header *lockpolicy.Header, cause string) {
	report := func(at engine.Span, what string) {
		p.Report(engine.Finding{
			Span: at, Subject: what, Facts: fact.Of(at.Text()), Cause: cause,
			Message: "a generated lock holds only its header and its pins, and this is " + what,
			Help:    "remove it, or " + writeHelp,
		})
	}
	for _, comment := range lock.Comments {
		if comment.Span.Start >= header.End {
			report(comment.Span, "a comment")
		}
	}
	for _, include := range lock.Includes {
		report(include.Path.Span, "an include")
	}
	for _, option := range lock.Options {
		if !option.ChoosesSource() || !p.Running("source-binding") {
			report(option.Span, "an option")
		}
	}
}
