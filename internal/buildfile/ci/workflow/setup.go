package workflow

import (
	"path"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// setUp follows what an action means for the package managers that run after it.
func (r *stepRunner) setUp(step *Step, action string) {
	r.Job.Actions = append(r.Job.Actions, step.Uses)
	input := func(name string) model.Word {
		word := r.expand(step, step.With[name].Value, 0)
		word.Span = step.With[name].Span
		return word
	}
	switch action {
	case "setup-node":
		registry, variable := input("registry-url"), js.ActionRegistry
		if input("scope").Value != "" || format.Host(registry.Value) == "npm.pkg.github.com" { // there it takes the owner for the scope
			variable = js.ActionScopeRegistry
		}
		if registry.Value != "" {
			r.env = jobs.With(r.env, jobs.Env{variable: registry})
		}
	case "setup-pixi": // it installs with --locked if there is a lock, which settles that for the job
		dir := model.Join(model.Checkout, input("working-directory").Value)
		if dir = model.Join(dir, input("manifest-path").Value); path.Ext(dir) == ".toml" {
			dir = path.Dir(dir)
		}
		if input("run-install").Value != "false" && input("locked").Value != "false" && r.Open(dir, "pixi.lock") != nil {
			r.env = jobs.With(r.env, jobs.Env{"PIXI_LOCKED": jobs.Literal("true")})
		}
	}
}
