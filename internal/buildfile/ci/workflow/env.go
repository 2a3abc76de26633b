package workflow

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// variants returns how many times a step differs over the matrix, and on how many expressions.
func (r *stepRunner) variants(step *Step) (most, axes int) {
	texts := []string{step.Run.Value, step.Dir.Value}
	for _, env := range []expand.Definitions{step.Env, step.Job.Env} {
		for name, definition := range env {
			if strings.Contains(definition.Value, "matrix") && strings.Contains(step.Run.Value, name) {
				texts = append(texts, definition.Value)
			}
		}
	}
	most = 1
	seen := map[string]bool{}
	for _, text := range texts {
		for start, end := range expressionsIn(text) {
			if expression := text[start:end]; !seen[expression] && strings.Contains(expression, "matrix") {
				seen[expression] = true
				if n := len(step.Scope().Expand(expression)); n > 1 {
					most, axes = min(max(most, n), maxVariants), axes+1
				}
			}
		}
	}
	return most, axes
}

// expand evaluates the expressions of a text, for one variant of its step.
func (r *stepRunner) expand(step *Step, text string, variant int) model.Word {
	var result model.Word
	from := 0
	for start, end := range expressionsIn(text) {
		value := r.evaluate(step, text[start:end], variant)
		result.Value += text[from:start] + value.Value
		result.Varies, from = result.Varies || value.Varies, end
		if len(result.Value) > 1<<16 {
			return jobs.Literal(script.Placeholder("expression"))
		}
	}
	result.Value += text[from:]
	return result
}

func (r *stepRunner) evaluate(step *Step, expression string, variant int) model.Word {
	name := strings.TrimSpace(expression[len("${{") : len(expression)-len("}}")])
	context, key, _ := strings.Cut(name, ".")
	switch given, isGiven := r.inputs[strings.ToLower(key)]; {
	case name == "github.workspace" || name == "github.action_path":
		if value, ok := r.env["GITHUB_"+strings.ToUpper(key)]; ok {
			return value
		}
	case name == "runner.temp":
		return jobs.Literal("${RUNNER_TEMP}")
	case context == "inputs" && isGiven:
		return given
	case context == "env" && step.Env[key].Value == "" && r.env[key].Value != "" && !r.env[key].Varies:
		return r.env[key]
	case context == "secrets" || context == "steps" || context == "needs" || context == "github":
		if !strings.Contains(name, " ") {
			return jobs.Literal(script.Placeholder(name))
		}
	}
	values := step.Scope().Expand(expression)
	value := jobs.Word(values[min(variant, len(values)-1)], engine.Span{})
	value.Varies = len(values) > 1 || strings.Contains(name, "inputs.")
	return value
}

func (r *stepRunner) definitions(step *Step, written expand.Definitions, variant int) jobs.Env {
	env := make(jobs.Env, len(written))
	for name, definition := range written {
		value := r.expand(step, definition.Value, variant)
		value.Span, value.Origin = definition.Span, definition.Span
		env[name] = value
	}
	return env
}

func (r *stepRunner) stepEnv(step *Step, variant int) jobs.Env {
	own := r.definitions(step, step.Env, variant)
	if variant == 0 {
		return own
	}
	return jobs.With(r.definitions(step, step.Job.Env, variant), own)
}

// export takes over the variables that commands write to $GITHUB_ENV.
func (r *stepRunner) export(commands []*model.Command) {
	set := jobs.Env{}
	for _, c := range commands {
		if c.OutputFile.Value != "${GITHUB_ENV}" && (c.Name != "tee" || !c.Is("tee ${GITHUB_ENV}")) {
			continue
		}
		if c.Name == "tee" && len(c.Pipe) > 0 {
			c = c.Pipe[0]
		}
		texts := []model.Word{c.Input}
		if c.Name == "echo" {
			texts = argv.Syntax{}.Parse(c.Args).Operands
		}
		for _, text := range texts {
			for line := range strings.Lines(text.Value) {
				if name, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok {
					text.Value, text.Origin, text.Varies = value, text.Span, text.Varies || c.Conditional
					set[name] = text
				}
			}
		}
	}
	r.env = jobs.With(r.env, set)
}
