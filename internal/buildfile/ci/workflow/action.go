package workflow

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// uses follows a step that runs an action: into it if it is local, or else for what well-known ones change.
func (r *stepRunner) uses(step *Step, start shell.Start) {
	if _, local := Local(step.Uses.Value); local {
		r.localAction(step, start)
		return
	}
	input := func(name string) string { return r.expand(step, step.With[name].Value, 0).Value }
	repository, _, _ := strings.Cut(strings.ToLower(step.Uses.Value), "@")
	action := path.Base(repository)
	r.cache(step, action)
	switch at := model.Join(model.Checkout, input("path")); {
	case action == "checkout":
		r.checkout(step, at)
	case strings.Contains(action, "download"):
		r.Mounts = &model.Mount{At: at, Earlier: r.Mounts}
	case action == "setup-python", action == "setup-uv" && input("activate-environment") == "true":
		r.env = jobs.With(r.env, jobs.Env{"pythonLocation": jobs.Literal("python " + input("python-version"))})
	case action == "setup-ruby" && input("bundler-cache") == "true":
		r.env = jobs.With(r.env, jobs.Env{"BUNDLE_DEPLOYMENT": jobs.Literal("true")})
	}
}

func (r *stepRunner) checkout(step *Step, at string) {
	mount := &model.Mount{At: at, Source: ".", Replaces: true, Earlier: r.Mounts}
	switch repository, ref := step.With["repository"].Value, step.With["ref"].Value; {
	case repository != "" && !strings.Contains(repository, "github."):
		mount.Source = ""
	case ref != "" && !strings.Contains(ref, "github."): // another commit may have other files
		mount.Replaces, mount.Earlier = false, &model.Mount{At: at, Replaces: true, Earlier: r.Mounts}
	}
	if r.Mounts = mount; mount.Source != "" {
		r.checkedOutAt, _ = model.Within(at, model.Checkout)
	}
}

func (r *stepRunner) localAction(step *Step, start shell.Start) {
	f, ok := script.Get(r.View, Parser, Target(r.Snapshot, step.Uses.Value))
	if r.actions++; !ok || !f.Action || r.actions > maxActions || f == step.Job.File {
		return
	}
	const actionPath = "GITHUB_ACTION_PATH"
	own := r.definitions(step, step.Env, 0)
	own[actionPath] = jobs.Literal(path.Join(model.Checkout, r.checkedOutAt, f.File.Dir()))
	outerEnv, outerInputs := r.env, r.inputs
	r.inputs, r.env = r.definitions(step, step.With, 0), jobs.With(r.env, own)
	start.Caller = &model.Command{Job: r.Job, Span: step.Uses.Span, Name: "uses", Caller: start.Caller}
	r.steps(f.Jobs[0].Steps, start)

	// What the action exported stays, and what was set for it alone goes.
	r.inputs, r.env = outerInputs, jobs.With(r.env, own)
	for name := range own {
		if delete(r.env, name); outerEnv[name].Value != "" {
			r.env[name] = outerEnv[name]
		}
	}
}
