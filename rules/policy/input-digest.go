package policy

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

//go:embed input-digest.md
var inputDigestDoc string

var inputDigest = &engine.Rule{
	Code: "POL006", Name: "input-digest", Category: category, Severity: engine.Error,
	Summary:  "Every generated lock was made from the policy and inputs as they are now.",
	Doc:      inputDigestDoc,
	Settings: settings,
	Run:      withFamily(checkInputDigest),
}

func checkInputDigest(p *engine.Pass, family *lockpolicy.Family) {
	faulty := func(fault lockpolicy.Fault) {
		if !p.Running("lock-header") {
			reportFault(p, fault)
		}
	}
	for member, header := range headers(family, faulty) {
		changed, recorded := checkDigest(p, member.Linked, header.Policy, family.File), header.Digests()
		if hasOtherCompiler(family, header) && p.Running("lock-header") {
			delete(recorded, family.Compiler) // that rule names the command that moves to a new pin
		}
		for _, input := range member.Inputs {
			if digest, ok := recorded[input.Path()]; ok {
				changed = checkDigest(p, member.Linked, digest, input.File.File, unmet(member.Linked, input.File.File)...) || changed
			}
		}
		// A changed file may well name other inputs, which is then no news.
		if !changed {
			checkInputList(p, member, header)
		}
	}
}

// unmet points at the first requirement of a manifest that a lock does not satisfy.
func unmet(lock *model.Lock, file *engine.File) []engine.Note {
	for _, manifest := range lock.Manifests {
		if manifest.File != file {
			continue
		}
		for _, r := range manifest.Requirements {
			if r.Fit == model.Absent || r.Fit == model.Unsatisfied {
				return []engine.Note{{Span: r.Name.Span, Message: "the lock does not satisfy this requirement of " + r.Name.Value}}
			}
		}
	}
	return nil
}

func checkDigest(p *engine.Pass, lock *model.Lock, recorded model.Text, file *engine.File, notes ...engine.Note) (changed bool) {
	actual := lockpolicy.Digest(file)
	if recorded.Value == actual || file.Absence() != nil { // well-formed says that it is absent
		return false
	}
	p.Report(engine.Finding{
		Span: recorded.Span, Subject: file.Path, Content: actual, Help: writeHelp, Cause: lock.Stale(),
		Message: file.Path + " has changed since this lock was made",
		Related: append([]engine.Note{{Span: file.Whole(), Message: "the file that changed"}}, notes...),
	})
	return true
}

func checkInputList(p *engine.Pass, member *lockpolicy.Member, header *lockpolicy.Header) {
	report := func(at engine.Span, path, message string) {
		p.Report(engine.Finding{
			Span: at, Subject: path, Message: message, Help: writeHelp, Cause: member.Linked.Stale(),
			Related: []engine.Note{{Span: member.Lock.At("inputs"), Message: "the lock's inputs"}},
		})
	}
	unrecorded := map[string]bool{}
	for _, input := range member.Inputs {
		unrecorded[input.Path()] = true
	}
	for _, input := range header.Inputs {
		if !unrecorded[input.Path.Value] && !member.Incomplete {
			report(input.Path.Span, input.Path.Value, "this lock was made from "+input.Path.Value+", which is not among its inputs")
		}
		delete(unrecorded, input.Path.Value)
	}
	for path := range unrecorded {
		report(member.File.File.Whole(), path, path+" is an input of this lock, but the header does not list it")
	}
}
