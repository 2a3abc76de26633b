package workflow

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// uses follows a step that runs an action: into it if it is local, or else for what well-known ones change.
func (r *stepRunner) uses(step *Step, start shell.Start) {
	if _, local := localPath(step.Uses.Value); local {
		r.localAction(step, start)
		return
	}
	input := func(name string) string { return r.expand(step, step.With[name].Value, 0).Value }
	action := path.Base(step.action())
	r.cache(step, action)
	r.setUp(step, action)
	r.scripts(step, start)
	switch at := model.Join(model.Checkout, input("path")); {
	case step.checksOut():
		r.checkout(step, start, at)
	case step.buildsImage() && input("load") == "true":
		for tag := range strings.FieldsSeq(strings.ReplaceAll(input("tags"), ",", " ")) {
			r.exec(start, step.With["tags"].Span, "docker", "tag", script.Placeholder("result"), tag)
		}
	case strings.Contains(action, "download"):
		r.Mounts = &model.Mount{At: at, Earlier: r.Mounts}
	case action == "setup-python", action == "setup-uv" && input("activate-environment") == "true":
		r.env = jobs.With(r.env, jobs.Env{"pythonLocation": jobs.Literal("python " + input("python-version"))})
	case action == "setup-ruby" && input("bundler-cache") == "true":
		r.env = jobs.With(r.env, jobs.Env{"BUNDLE_DEPLOYMENT": jobs.Literal("true")})
	}
}

// scripts follows the shell text that a known action runs.
func (r *stepRunner) scripts(step *Step, start shell.Start) {
	known := step.known()
	for name := range strings.FieldsSeq(string(known.scripts)) {
		inner := *step
		inner.Run, inner.Dir, inner.Shell = step.With[name], step.With["working-directory"], step.With["shell"]
		if known.away {
			inner.Dir = model.Text{Value: "${HOME}"}
		}
		if inner.Run.Value != "" {
			r.run(&inner, start)
		}
	}
}

// exec adds the command that an action amounts to. No text spells it out, so it has no editor.
func (r *stepRunner) exec(start shell.Start, at engine.Span, line ...string) {
	words := make([]model.Word, len(line))
	for i, value := range line {
		words[i].Text = model.Text{Value: value, Span: at}
	}
	start.Dir, start.Env = model.Checkout, r.env
	from := len(r.Job.Commands)
	r.Exec(start, words)
	for _, c := range r.Job.Commands[from:] {
		c.Editor = nil
	}
}

func (r *stepRunner) localAction(step *Step, start shell.Start) {
	f, ok := Parser.Get(r.Snapshot, localFile(r.Snapshot, step.Uses.Value))
	if name, _ := localPath(step.Uses.Value); !ok && r.cloned { // it may come from another repository's checkout
		r.exec(start, step.Uses.Span, "./"+path.Join(name, "action.yml"))
	}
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
