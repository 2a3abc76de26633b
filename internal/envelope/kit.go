package envelope

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/pip"
	"github.com/lockcheck/lockcheck/internal/format/vaibify"
)

// lacks returns the finding for a file of the rerun kit that is absent.
func (s Subject) lacks(name string) []engine.Finding {
	if s.reportedAbsent(name) {
		return nil
	}
	var f findings
	f.fail(s.ClaimedAt, name, "there is no %s, which Level 3 requires", name).help("generate it in vaibify, then " + runSeal)
	return f
}

// kitFile reads a file of the rerun kit. If it cannot, it returns what there is to say instead.
func kitFile[T any](s Subject, name string, parser *engine.Parser[*T]) (*T, []engine.Finding) {
	file := s.Snapshot.File(name)
	if file == nil {
		return nil, s.lacks(name)
	}
	if value, ok := parser.Get(s.Snapshot, file); ok {
		return value, nil
	}
	var f findings
	switch _, err := parser.Peek(file); {
	case errors.Is(err, engine.ErrOtherFormat):
		f.fail(file.Whole(), name, "%s has no content", name).help(regenerate)
	case !s.Reported("well-formed"):
		f = append(f, unreadable(engine.AsProblem(file, err)))
	}
	return nil, f
}

// LockHashed checks that there is a lock, with a SHA-256 for each entry.
func (s Subject) LockHashed() []engine.Finding {
	lock, instead := kitFile(s, vaibify.LockPath, pip.Parser)
	if lock == nil {
		return instead
	}
	var f findings
	if len(lock.Entries) == 0 {
		f.fail(lock.File.Whole(), vaibify.LockPath, "the lock has no entries").help(regenerate)
	}
	for _, entry := range lock.Entries {
		switch {
		case slices.ContainsFunc(entry.Hashes, func(h model.Hash) bool { return h.Algorithm == "sha256" && h.Fault == "" }):
		case slices.ContainsFunc(entry.Hashes, func(h model.Hash) bool { return h.Fault != "" }) && s.Reported("hash-format"):
		case entry.Package().Pin() == model.Unpinned && s.Reported("hash-present"):
		default:
			f.fail(entry.Span, entry.Name.Value, "%s has no --hash=sha256: in the lock", entry.Span.Text()).help(regenerate)
		}
	}
	return f
}

// ScriptPresent checks that the rerun script and its assessor are there, pinned, and of a known policy.
func (s Subject) ScriptPresent() []engine.Finding {
	var f findings
	for _, name := range []string{vaibify.ScriptPath, vaibify.AssessorPath} {
		if s.absent(name) {
			f = append(f, s.lacks(name)...)
		} else if s.hasEntries() && s.Pinned(name) == nil && !s.Reported("checksum-complete") {
			f.fail(s.Manifest.File.Whole(), name, "the manifest lacks %s", name).help(runSeal)
		}
	}
	return append(f, s.PolicyKnown()...)
}

// PolicyKnown checks that the assessor, if it records a comparison policy, records the one that is understood.
func (s Subject) PolicyKnown() []engine.Finding {
	var f findings
	switch a := s.Assessor; {
	case a == nil:
	case a.Garbled:
		f.fail(a.Policy.Span, "policy", "this line names no comparison policy").help(regenerate)
	case a.Policy.Value != "" && a.Policy.Value != vaibify.Policy:
		f.doubt(a.Policy.Span, "policy", "lockcheck does not know the comparison policy %s", a.Policy.Value).help(upgrade)
	}
	return f
}

// PlanAgrees checks that the assessor expects the steps, commands and outputs that the project has.
func (s Subject) PlanAgrees() []engine.Finding {
	a := s.Assessor
	if a == nil || !s.loads() || Gravest(s.PolicyKnown()) == engine.Unknown {
		return nil
	}
	if s.Reported("project-valid") && slices.ContainsFunc(s.Project.Steps, func(step *vaibify.Step) bool { return step.Disabled.File != nil }) {
		return nil // the disabled step is the cause
	}
	var f findings
	if a.Plan == nil {
		f.doubt(a.PlanAt, "plan", "no plan can be read from the assessor, so it is not compared with the project").help(regenerate)
	} else if difference := planDifference(a.Plan, s.Project); difference != "" {
		f.fail(a.PlanAt, "plan", "the assessor's plan differs from the project: it %s", difference).help(regenerate)
	}
	return f
}

func planDifference(plan *vaibify.Plan, project *vaibify.Project) string {
	// Each side is reduced to a list of facts, which are then compared as sets.
	var planned, declared []string
	for _, step := range plan.Steps {
		planned = append(planned, stepFact(step.Label, step.Dir))
		for _, id := range step.Invocations() {
			planned = append(planned, "the command "+id)
		}
		for _, output := range step.Outputs {
			planned = append(planned, outputFact(step.Label, output.Section, output.Path))
		}
	}
	for _, name := range plan.Carried {
		planned = append(planned, "the carried file "+name)
	}
	for _, step := range project.Steps {
		if !step.Executed() {
			continue
		}
		declared = append(declared, stepFact(step.Label, step.Dir))
		for _, command := range step.Invocations() {
			declared = append(declared, "the command "+command.ID)
		}
		for _, output := range step.Outputs {
			if output.Path.Path != "" {
				declared = append(declared, outputFact(step.Label, output.Section, output.Path.Path))
			}
		}
	}
	for _, output := range project.Carried() {
		declared = append(declared, "the carried file "+output.Path.Path)
	}
	var parts []string
	if lacking := without(declared, planned); len(lacking) > 0 {
		parts = append(parts, "lacks "+some(lacking))
	}
	if extra := without(planned, declared); len(extra) > 0 {
		parts = append(parts, "has "+some(extra))
	}
	return strings.Join(parts, ", and ")
}

func stepFact(label, dir string) string {
	return fmt.Sprintf("the step %s in %s", label, path.Clean(dir))
}

func outputFact(label string, section vaibify.Section, name string) string {
	return fmt.Sprintf("the %s output %s of %s", section, name, label)
}

// without returns the items that others does not have, in order.
func without(items, others []string) []string {
	has := make(map[string]bool, len(others))
	for _, other := range others {
		has[other] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return has[item] })
}
