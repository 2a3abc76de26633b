package build

import (
	_ "embed"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

//go:embed unmasked-gate.md
var unmaskedGateDoc string

var unmaskedGate = &engine.Rule{
	Code: "BLD009", Name: "unmasked-gate", Category: category, Severity: engine.Warning,
	OptIn: true, OnWhen: inputs.UnderPolicy,
	Summary:  "A gate that fails also fails its job.",
	Doc:      unmaskedGateDoc,
	Settings: []*engine.Setting{gateCommands, requiredGates, lockpolicy.Setting},
	Run:      checkUnmaskedGate,
}

const (
	lintGate = "lockcheck run"
	lockGate = "lockcheck lock check"
)

var gateCommands = &engine.Setting{
	Owner: "unmasked-gate", Key: "gates", Kind: engine.WordsSetting,
	Default: engine.Value{List: []string{lintGate, lockGate, "lockcheck lock audit", "lockcheck lock install", "lockcheck envelope reproduce"}},
	Doc:     "The commands whose failure must fail their job.",
}

var requiredGates = &engine.Setting{
	Owner: "unmasked-gate", Key: "required", Kind: engine.WordsSetting,
	Doc: "The gates that some CI job must run.",
}

func checkUnmaskedGate(p *engine.Pass) {
	required := requiredGates.Get(p.Snapshot)
	gates, ran := slices.Concat(required.List, gateCommands.Get(p.Snapshot).List), map[string]bool{}
	jobs := inputs.Commands.Get(p.Snapshot)
	for _, job := range jobs {
		if job.Kind == model.Standalone || job.Kind == model.DevContainer {
			continue
		}
		for _, c := range job.Commands {
			matched := ""
			for _, gate := range slices.Backward(gates) {
				if runs(c, gate) {
					matched, ran[gate] = gate, ran[gate] || job.Kind == model.CIJob
				}
			}
			if matched == "" {
				continue
			}
			if mask, help := maskOf(p.Snapshot, c, jobs); mask != nil {
				p.Report(engine.Finding{
					Span: c.Span, Severity: errorUnderPolicy(p.Snapshot), Subject: matched, Related: append(c.Trail(), *mask),
					Message: "`" + matched + "` cannot be relied on to fail the job: " + mask.Message, Help: help,
				})
			}
		}
	}
	checkFilters(p, jobs)
	for _, gate := range required.List {
		if !ran[gate] {
			p.Report(engine.Finding{
				Span: required.Span, Severity: errorUnderPolicy(p.Snapshot), Subject: gate,
				Message: "no CI job runs `" + gate + "`", Help: "add a step that runs it",
			})
		}
	}
}

// runs reports whether a command is a gate. With no command of its own, lockcheck lints.
func runs(c *model.Command, gate string) bool {
	if c.Name == "lockcheck" && (gate == lintGate || gate == "lockcheck") {
		line := argv.Syntax{Ordered: true, Valued: "--root --config --color"}.Parse(c.Args)
		return !line.Has("--version -v --help -h") && (line.First() == "run" || len(line.Operands) == 0 || len(line.Options) > 0 &&
			!isSubcommand(line.First()))
	}
	return c.Is(gate)
}

func isSubcommand(word string) bool {
	return argv.Set("rules explain init baseline list diff lsp pin stamp ion lock envelope version help completion").Has(word)
}

// maskOf returns what hides the failure of a gate, and how to put that right.
func maskOf(s *engine.Snapshot, c *model.Command, jobs []*model.Job) (*engine.Note, string) {
	if c.Mask != nil {
		return c.Mask, "run it as a step of its own, with nothing that catches its failure"
	}
	for _, arg := range c.Args {
		if arg.Value == "--exit-zero" || arg.Value == "--exit-zero=true" {
			return &engine.Note{Span: arg.Span, Message: "--exit-zero hides its failure"}, "take out --exit-zero"
		}
	}
	if c.Step == nil {
		return nil, ""
	}
	// Only the lock check must follow the selector. The check of images is held to it once it tries to.
	chosen, isLockCheck := selection{snapshot: s, jobs: jobs, gate: c, line: "locks"}, c.Is(lockGate)
	if !isLockCheck {
		chosen.line = "images"
	}
	help := "run it always, or `if: steps.ID.outputs." + chosen.line + " == 'true'`, where an earlier step ID runs " +
		"`lockcheck lock affected --base REV >> \"$GITHUB_OUTPUT\"`"
	for _, condition := range c.Step.Conditions {
		if fault := chosen.fault(condition.Value); fault != "" && (isLockCheck || fault != notSelected) {
			return &engine.Note{Span: condition.Span, Message: fault}, help
		}
	}
	if isLockCheck && c.Conditional && len(c.Step.Conditions) == 0 && !slices.ContainsFunc(c.Job.Commands, isSelector) {
		return &engine.Note{Span: c.Span, Message: "it runs under a test that is not the output of `lockcheck lock affected`"}, help
	}
	return nil, ""
}
