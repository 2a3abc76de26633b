package workflow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

const (
	// maxVariants is how many values of a matrix one step is followed for.
	maxVariants = 8
	// maxActions bounds how many local actions one job is followed into.
	maxActions = 200
)

// Jobs returns a task for each job of a workflow, and for each composite action.
func Jobs(s *engine.Snapshot) []jobs.Task {
	var tasks []jobs.Task
	for _, f := range Files.Get(s) {
		for _, job := range f.Jobs {
			if len(job.Steps) > 0 {
				tasks = append(tasks, jobs.Task{File: f.File, Part: "job " + job.ID.Value, Follow: func(v *script.View) []*model.Job { return []*model.Job{workflowJob(v, job, nil)} }})
			} else if called := Target(s, job.Uses.Value); called != nil && len(job.With) > 0 {
				tasks = append(tasks, jobs.Task{File: f.File, Part: "job " + job.ID.Value, Follow: func(v *script.View) []*model.Job { return calledJobs(v, job, called.Path) }})
			}
		}
	}
	return tasks
}

// A stepRunner follows the steps of one job.
type stepRunner struct {
	*shell.Walker
	// env is what the job and its earlier steps have set.
	env jobs.Env
	// inputs are those that a caller gives the action under way.
	inputs jobs.Env
	// anyWindows and allWindows say on which runs of the matrix the default shell is PowerShell.
	anyWindows, allWindows bool
	checkedOutAt           string
	actions                int
	// cloned says that another repository has been checked out.
	cloned bool
}

// calledJobs follows those jobs of a local workflow that run one of its inputs, with the values that a caller gives.
func calledJobs(v *script.View, caller *Job, name string) []*model.Job {
	f, ok := Parser.Get(v.Snapshot, v.File(name))
	if !ok {
		return nil
	}
	runsInput := func(step *Step) bool {
		return isExpression(strings.TrimSpace(step.Run.Value)) && strings.Contains(step.Run.Value, "inputs.")
	}
	var all []*model.Job
	for _, job := range f.Jobs {
		if slices.ContainsFunc(job.Steps, runsInput) {
			all = append(all, workflowJob(v, job, new(stepRunner).definitions(&Step{Job: caller}, caller.With, 0)))
		}
	}
	return all
}

func workflowJob(v *script.View, written *Job, inputs jobs.Env) *model.Job {
	job := &model.Job{Kind: model.CIJob, Name: written.ID, Services: written.ServiceNames}
	r := &stepRunner{
		Walker: jobs.NewWalker(v, job, jobs.Checkout()), inputs: inputs,
		env: jobs.Env{"CI": jobs.Literal("true"), "GITHUB_WORKSPACE": jobs.Literal(model.Checkout)},
	}
	if written.File.Action {
		job.Kind, r.Mounts.Earlier = model.CompositeAction, &model.Mount{At: model.Checkout}
		r.env["GITHUB_ACTION_PATH"] = jobs.Literal(path.Join(model.Checkout, written.File.File.Dir()))
	}
	for _, label := range written.RunsOn {
		values := written.Scope().Expand(label.Value)
		onWindows := func(label expand.Value) bool { return jobs.NamesWindows(model.Text{Value: label.Text + label.Missing}) }
		r.anyWindows = r.anyWindows || slices.ContainsFunc(values, onWindows)
		r.allWindows = r.allWindows || !slices.ContainsFunc(values, func(label expand.Value) bool { return !onWindows(label) })
		if len(values) == 1 && values[0].Known() {
			job.Runners = append(job.Runners, model.Text{Value: values[0].Text, Span: label.Span})
		}
	}
	// Where the labels do not say which system it is, the scripts may.
	r.allWindows = r.allWindows || !r.anyWindows && slices.ContainsFunc(written.Steps, func(step *Step) bool {
		return step.Shell.Value == "" && (strings.Contains(step.Run.Value, "$env:") || strings.Contains(step.Run.Value, "$Env:"))
	})
	first := &Step{Job: written}
	r.env = jobs.With(jobs.With(r.env, r.definitions(first, written.File.Env, 0)), r.definitions(first, written.Env, 0))
	r.steps(written.Steps, guarded(shell.Start{Step: &model.Step{}}, written.Scope(), written.If, written.ContinueOnError))
	return job
}

// guarded adds what the `if` and `continue-on-error` of a job or step mean for its commands.
func guarded(start shell.Start, scope Scope, condition, lenient model.Text) shell.Start {
	start.Step = new(*start.Step)
	if condition.Value != "" {
		start.Step.Conditions = append(slices.Clip(start.Step.Conditions), condition)
		// One that asks about the event says nothing of which files there are.
		start.Conditional = start.Conditional || slices.ContainsFunc([]string{"hashFiles", "matrix.", "steps.", "inputs."},
			func(context string) bool { return strings.Contains(condition.Value, context) })
		if never(scope, condition.Value) {
			start.Mask = &engine.Note{Span: condition.Span, Message: "its condition is never true"}
		}
	}
	if isTrue(scope, lenient) {
		start.Mask = &engine.Note{Span: lenient.Span, Message: "continue-on-error hides its failure"}
	}
	return start
}

func isTrue(scope Scope, setting model.Text) bool {
	value, _ := scope.Constant(setting.Value)
	return strings.EqualFold(value, "true")
}

// asksAbout reports whether the condition of any step depends on how one of them went.
func asksAbout(steps []*Step, one *Step) bool {
	return one.ID.Value != "" && slices.ContainsFunc(steps, func(step *Step) bool {
		return strings.Contains(step.If.Value, "steps."+one.ID.Value+".outcome")
	})
}

func runsAfterFailure(condition string) bool {
	return !strings.Contains(condition, "steps.") &&
		(strings.Contains(condition, "always()") || strings.Contains(condition, "failure()") || strings.Contains(condition, "!cancelled()"))
}

func never(scope Scope, condition string) bool {
	if !strings.Contains(strings.ToLower(condition), "false") {
		return false
	}
	if !strings.Contains(condition, "${{") {
		condition = "${{ " + condition + " }}"
	}
	value, constant := scope.Constant(condition)
	return constant && strings.EqualFold(value, "false") && !strings.Contains(condition, "env.") && !strings.Contains(condition, "inputs.")
}

func (r *stepRunner) steps(steps []*Step, outer shell.Start) {
	for _, step := range steps {
		start := guarded(outer, step.Scope(), step.If, step.ContinueOnError)
		start.Step.ID = cmp.Or(outer.Step.ID, step.ID.Value)
		start.Tolerated = outer.Tolerated || isTrue(step.Scope(), step.ContinueOnError) && !asksAbout(steps, step)
		start.Regardless = outer.Regardless || runsAfterFailure(step.If.Value)
		if step.Run.Value == "" {
			r.uses(step, start)
		} else {
			r.run(step, start)
		}
	}
}

func (r *stepRunner) run(step *Step, start shell.Start) {
	program, ok := r.shell(step)
	if !ok {
		r.Job.Unread = append(r.Job.Unread, step.Run)
		return
	}
	start.Shell, start.Flags = program[0], program[1:]
	from := len(r.Job.Commands)
	variants, axes := r.variants(step)
	start.Conditional = start.Conditional || axes > 1 // values of two axes may be paired as no run pairs them
	for variant := range variants {
		start.Dir = model.Join(model.Checkout, r.expand(step, step.Dir.Value, variant).Value)
		start.Env = jobs.With(r.env, r.stepEnv(step, variant))
		r.Run(start, script.Substitute(script.Of(step.Run).In(script.YAML), Expressions(step.Run.Value), func(expression string) string {
			return r.expand(step, expression, variant).Value
		}))
	}
	r.export(r.Job.Commands[from:])
}

// shell returns the shell of a step with its options, and false if that is no sh.
func (r *stepRunner) shell(step *Step) ([]string, bool) {
	name := r.expand(step, step.Shell.Value, 0).Value
	switch words := script.Shebang("#!" + name); name {
	case "":
		condition := strings.ToLower(step.If.Value)
		onlyWindows := strings.Contains(condition, "windows") && !strings.Contains(condition, "!")
		return []string{"bash", "-e"}, !r.allWindows && (!r.anyWindows || !onlyWindows)
	case "bash":
		return []string{"bash", "-eo", "pipefail"}, true
	case "sh":
		return []string{"sh", "-e"}, true
	default:
		return words, words != nil && script.IsShell(words[0])
	}
}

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
		for start, end := range Expressions(text) {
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
	for start, end := range Expressions(text) {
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
