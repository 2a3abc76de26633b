package build

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/workflow"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A selection follows the answer of `lock affected`, the selector, to the conditions of a gate.
type selection struct {
	snapshot *engine.Snapshot
	jobs     []*model.Job
	gate     *model.Command
	// line is the selector's output that the gate ought to follow: "locks" or "images".
	line string
}

const notSelected = "its condition is not the output of `lockcheck lock affected`"

func isSelector(c *model.Command) bool { return c.Is("lockcheck lock affected") }

// fault says why a condition may be false while the selector would call for the gate, or returns "".
func (s selection) fault(condition string) string {
	fault, alternatives := notSelected, strings.Split(condition, "||")
	for _, alternative := range alternatives {
		switch why := s.faultOf(bare(alternative), len(alternatives) == 1); why {
		case "":
			return ""
		case notSelected:
		default:
			fault = why
		}
	}
	return fault
}

// bare strips a condition of all that does not change when it holds.
func bare(condition string) string {
	condition = strings.NewReplacer("${{", "", "}}", "", " ", "", "\n", "", "always()", "true", "!cancelled()", "true", "success()", "true").Replace(condition)
	return strings.Trim(strings.TrimSuffix(strings.TrimPrefix(strings.Trim(condition, "()"), "true&&"), "&&true"), "()")
}

// faultOf judges one alternative of a condition.
func (s selection) faultOf(condition string, only bool) string {
	output, failsOpen := strings.CutSuffix(condition, "!='false'")
	output, compared := strings.CutSuffix(output, "=='true'")
	if condition == "true" {
		return ""
	} else if !failsOpen && !compared {
		return notSelected
	}
	selector, fault := s.trace(output)
	switch {
	case fault == notSelected:
		return fault
	case selector != nil && comparesWithItself(selector):
		return "`lockcheck lock affected` compares the commit with itself, so it finds no change"
	case failsOpen: // an answer that is lost lets the gate run
		return ""
	case fault != "":
		return fault
	case !delivers(selector):
		return "`lockcheck lock affected` does not write its two lines to $GITHUB_OUTPUT, so the condition is never true"
	case only && slices.ContainsFunc(selector.Step.Conditions, s.narrows):
		return "`lockcheck lock affected` has a condition of its own, and wherever that is false the check is skipped too"
	}
	return ""
}

func (s selection) narrows(condition model.Text) bool {
	return bare(condition.Value) != "true" && !slices.Contains(s.gate.Step.Conditions, condition)
}

// trace returns the selector behind steps.ID.outputs.NAME or needs.JOB.outputs.NAME, or why none is.
func (s selection) trace(output string) (*model.Command, string) {
	parts := strings.Split(output, ".")
	if len(parts) == 4 && parts[0] == "needs" && parts[2] == "outputs" {
		return s.traceJob(parts[1], parts[3])
	}
	commands := s.gate.Job.Commands
	i := slices.IndexFunc(commands, s.answers(func(step string) bool { return step == output }))
	if i < 0 {
		return nil, notSelected
	} else if i > slices.Index(commands, s.gate) {
		return nil, "`lockcheck lock affected` runs after it, so the condition is never true"
	}
	return commands[i], ""
}

// answers returns a test for a selector, by the expression that reads its line.
func (s selection) answers(matches func(expression string) bool) func(*model.Command) bool {
	return func(c *model.Command) bool {
		return isSelector(c) && c.Step != nil && matches("steps."+c.Step.ID+".outputs."+s.line)
	}
}

func (s selection) traceJob(name, output string) (*model.Command, string) {
	own := s.gate.Job.Name
	i := slices.IndexFunc(s.jobs, func(job *model.Job) bool { return job.Name.Span.File == own.Span.File && job.Name.Value == name })
	if i < 0 || !slices.ContainsFunc(s.jobs[i].Commands, isSelector) {
		return nil, notSelected
	}
	file, ok := workflow.Parser.Get(s.snapshot, own.Span.File)
	if !ok {
		return nil, notSelected
	}
	var passed string
	for _, job := range file.Jobs {
		if job.ID.Value == own.Value && !slices.Contains(job.Needs, name) {
			return nil, "its job does not need the job " + name + ", so the condition is never true"
		} else if job.ID.Value == name {
			passed = job.Outputs[output].Value
		}
	}
	commands := s.jobs[i].Commands
	if j := slices.IndexFunc(commands, s.answers(func(step string) bool { return strings.Contains(passed, step) })); j >= 0 {
		return commands[j], ""
	} else if passed != "" {
		return nil, notSelected
	}
	return nil, "the job " + name + " has no output " + output + ", so the condition is never true"
}

func selectorLine(selector *model.Command) argv.Line {
	return argv.Syntax{Valued: "--base --format --root --config --color"}.Parse(selector.Args)
}

func comparesWithItself(selector *model.Command) bool {
	return slices.Contains([]string{"HEAD", "@", "${GITHUB_SHA}", script.Placeholder("github.sha")}, selectorLine(selector).Value("--base").Value)
}

// delivers reports whether the answer of a selector can reach the outputs of its step: directly, or
// through a pipe, a file or a variable to a command that writes there.
func delivers(selector *model.Command) bool {
	isOutputs := func(w model.Word) bool { return strings.Contains(w.Value, "GITHUB_OUTPUT") }
	var passedOn, written bool
	for c := selector; c != nil; c = c.Caller {
		if isOutputs(c.OutputFile) {
			return selectorLine(selector).Value("--format").Value != "json"
		}
		passedOn = passedOn || c.OutputFile.Value != ""
	}
	for _, c := range selector.Job.Commands {
		if c.Step != nil && c.Step.ID == selector.Step.ID {
			written = written || isOutputs(c.OutputFile) || slices.ContainsFunc(c.Args, isOutputs)
			passedOn = passedOn || c.Name == "exec" || len(c.Pipe) > 0 ||
				slices.ContainsFunc(append(slices.Clip(c.Args), c.Input), func(w model.Word) bool { return len(w.From) > 0 })
		}
	}
	return passedOn && written
}
