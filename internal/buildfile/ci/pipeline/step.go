package pipeline

import (
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/shell"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// Tolerate records the setting with which a job goes on after the step fails.
func Tolerate(step *jobs.Step, setting *tree.Node) {
	step.Mask, step.Tolerated = &engine.Note{Span: setting.Span(), Message: setting.Key().Value + " hides its failure"}, true
}

// UseShell gives a step the shell that a command line names, if it names one.
func UseShell(step *jobs.Step, line string) {
	if words := script.Shebang("#!" + strings.TrimPrefix(line, "#!")); len(words) > 0 {
		step.Shell, step.Flags = strings.TrimSuffix(words[0], ".exe"), words[1:]
	}
}

// Interpolate replaces $NAME and ${NAME:-default} as a shell would.
func Interpolate(text string, variables expand.Variables) expand.Value {
	if !strings.Contains(text, "$") {
		return expand.Value{Text: text}
	}
	// The lexer takes a part that is not known for an error.
	const standIn = "\uE000"
	value := variables.Expand(shell.NewLex('\\'), strings.ReplaceAll(text, expand.Outside, standIn))
	value.Text = strings.ReplaceAll(value.Text, standIn, expand.Outside)
	return value
}

// Then returns the result of a second round of expansion, with what is known of the sources of both.
func Then(first, second expand.Value) expand.Value {
	first.Text, first.Origins = "", slices.Clip(first.Origins)
	first.Append(second)
	return first
}

// AmongOthers is the repository in a directory that holds more, so that a path which it lacks is not missing.
func AmongOthers() *model.Mount {
	return &model.Mount{At: model.Checkout, Source: ".", Earlier: &model.Mount{At: model.Checkout}}
}
