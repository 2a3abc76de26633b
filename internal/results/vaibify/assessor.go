package vaibify

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// Policy is the one comparison policy that is understood.
const Policy = "comparison-v1"

// An Assessor is the program that grades a rerun. It is never run: only its data is read.
type Assessor struct {
	File *engine.File
	// Policy is the comparison policy that it records. It is zero if there is none.
	Policy model.Text
	// Garbled says that the policy's line is there, and names no policy.
	Garbled bool
	// Plan is nil if none can be extracted.
	Plan   *Plan
	PlanAt engine.Span
}

// A Plan is what an assessor expects of a rerun.
type Plan struct {
	Schema  int        `json:"iPlanSchemaVersion"`
	Carried []string   `json:"listCarriedPaths"`
	Steps   []PlanStep `json:"listSteps"`
}

// A PlanStep is a step that a rerun executes.
type PlanStep struct {
	Label   string               `json:"sStepLabel"`
	Dir     string               `json:"sStepDirectory"`
	Data    []string             `json:"listDataInvocations"`
	Plot    []string             `json:"listPlotInvocations"`
	Tests   map[Section][]string `json:"dictTestGroups"`
	Outputs []PlanOutput         `json:"listOutputs"`
}

// A PlanOutput is a file that a step of a plan makes.
type PlanOutput struct {
	Path    string  `json:"sPath"`
	Section Section `json:"sSection"`
}

// Invocations returns the ids of all the step's commands.
func (s PlanStep) Invocations() []string {
	ids := slices.Concat(s.Data, s.Plot)
	for _, group := range s.Tests {
		ids = append(ids, group...)
	}
	return ids
}

var assessorParser = &engine.Parser[*Assessor]{Parse: parseAssessor}

func parseAssessor(r *engine.Reading) (*Assessor, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	a := &Assessor{File: r.File, PlanAt: r.File.Whole()}
	const marker, variable = "# vaibify-comparison-policy", "DICT_ASSESSMENT_PLAN"
	if line := r.File.Line(2); strings.HasPrefix(line.Text(), marker) {
		policy, spaced := strings.CutPrefix(line.Text(), marker+": ")
		a.Policy, a.Garbled = model.Text{Value: policy, Span: line}, !spaced || !identifier(policy)
	}
	if start := strings.LastIndex(r.Text, "\n"+variable) + 1; start > 0 {
		line, _, _ := strings.Cut(r.Text[start:], "\n")
		a.Plan, a.PlanAt = readPlan(line), r.File.Span(start, start+len(variable))
	}
	return a, nil
}

// readPlan takes the JSON out of the Python string on a line.
func readPlan(line string) *Plan {
	open := strings.IndexAny(line, `'"`)
	if open < 0 {
		return nil
	}
	quote := line[open]
	var document []byte
	for rest := line[open+1:]; rest != ""; {
		if rest[0] == quote {
			var plan Plan
			if json.Unmarshal(document, &plan) != nil || plan.Schema != 1 {
				return nil
			}
			return &plan
		}
		// Go has all the escapes that Python's repr writes.
		c, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			return nil
		}
		document, rest = append(document, string(c)...), tail
	}
	return nil
}
