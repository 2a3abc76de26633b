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
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

const (
	// maxVariants is how many values of a matrix one step is followed for.
	maxVariants = 8
	// maxActions bounds how many local actions one job is followed into.
	maxActions = 200
)

// listTasks returns a task for each job of a workflow, and for each composite action.
func listTasks(s *engine.Snapshot) []jobs.Task {
	var tasks []jobs.Task
	for _, f := range Files.Get(s) {
		for _, job := range f.Jobs {
			if len(job.Steps) > 0 {
				tasks = append(tasks, jobs.Task{File: f.File, Part: "job " + job.ID.Value, Follow: func(v *script.View) []*model.Job { return []*model.Job{workflowJob(v, job, nil)} }})
			} else if called := localFile(s, job.Uses.Value); called != nil && len(job.With) > 0 {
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
		r.Run(start, script.Substitute(script.Of(step.Run).In(script.YAML), expressionsIn(step.Run.Value), func(expression string) string {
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
