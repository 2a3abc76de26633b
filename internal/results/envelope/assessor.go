package envelope

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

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
