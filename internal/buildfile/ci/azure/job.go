package azure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell"
)

// A job collects the steps of one run.
type job struct {
	inherited
	plain *jobs.Plain
	env   jobs.Env
	// windows says that `script` is for cmd.
	windows   bool
	checkouts int
}

func (from inherited) newJob(v value) *job {
	name := cmp.Or(v.Get("job"), v.Get("deployment"), v.Node).Text()
	return &job{inherited: from, plain: &jobs.Plain{Name: name}, env: from.vars.env(), windows: from.onWindows()}
}

// job reads the containers and steps of a level, if it has any, for each run of its matrix.
func (from inherited) job(v value) {
	lists := append(v.all("steps"), hooks(v.get("strategy"))...)
	containers := slices.Concat(v.all("container"), v.get("services").members())
	if len(lists)+len(containers) == 0 {
		return
	}
	var runs []inherited
	for _, row := range v.get("strategy").get("matrix").members() {
		row.conditional = false // it is a run of its own
		runs = append(runs, inherited{from.vars.define(row), from.pool})
	}
	if len(runs) == 0 {
		runs = append(runs, from)
	}
	for _, each := range runs {
		if !v.in.Spend(v.Span(), 1+len(each.vars)) {
			return
		}
		j := each.newJob(v)
		for _, container := range containers {
			each.container(container)
		}
		for _, service := range v.get("services").members() {
			j.plain.Services = append(j.plain.Services, service.key)
		}
		for _, list := range lists {
			j.steps(list)
		}
		v.in.Add(j.plain)
	}
}

// hooks returns the lists of steps in the strategy of a deployment.
func hooks(v value) (lists []value) {
	for _, member := range v.members() {
		if member.key == "steps" {
			lists = append(lists, member)
		} else if member.key != "matrix" {
			v.in.Enter(member.Span(), func() { lists = append(lists, hooks(member)...) })
		}
	}
	return lists
}

// onWindows judges by the names of the pool and of its image.
func (from inherited) onWindows() bool {
	names := []value{from.pool, from.pool.get("vmImage"), from.pool.get("image"), from.pool.get("os"), from.pool.get("name")}
	return slices.ContainsFunc(names, func(v value) bool {
		name := strings.ToLower(from.vars.word(v).Value)
		return strings.Contains(name, "windows") || strings.Contains(name, "win20")
	})
}

func (j *job) steps(list value) {
	for _, v := range list.list() {
		switch {
		case v.get("template").Node != nil:
			if !v.template(j.vars, func(root value) {
				for _, steps := range root.all("steps") {
					j.steps(steps)
				}
			}) {
				j.handed(v.get("parameters"))
			}
		case v.get("checkout").Node != nil:
			j.checkout(v)
		case v.get("enabled").Value() == "false" && v.Get("enabled").Kind() == tree.Bool:
		default:
			j.step(v)
		}
	}
}

func (j *job) checkout(v value) {
	// With several repositories, each lies in a directory of its own.
	source := v.get("checkout")
	if j.checkouts++; j.checkouts > 1 || v.get("path").Node != nil || source.Value() != "self" {
		j.plain.Mounts = pipeline.AmongOthers()
	}
	for _, address := range j.vars.values(source) {
		if strings.Contains(address.Text, "://") {
			checkOut(source, address)
		}
	}
}

func (j *job) step(v value) {
	inputs := v.get("inputs")
	condition := strings.ToLower(v.get("condition").Value())
	dir := cmp.Or(j.vars.word(v.get("workingDirectory")).Value, j.vars.word(inputs.get("workingDirectory")).Value,
		j.vars.word(inputs.get("workingDir")).Value, j.vars.word(inputs.get("cwd")).Value)
	step := jobs.Step{Start: shell.Start{
		Dir: model.Join(model.Checkout, strings.ReplaceAll(dir, `\`, "/")), Env: j.env, Shell: "bash", // with no -e
		Conditional: v.conditional || condition != "" && condition != "succeeded()",
		Regardless:  strings.Contains(condition, "always(") || strings.Contains(condition, "failed("),
	}}
	if members := v.get("env").members(); len(members) > 0 && v.in.Spend(v.Span(), len(j.env)) {
		env := jobs.Env{}
		for _, member := range members {
			env[member.key] = j.vars.word(member)
		}
		step.Env = jobs.With(j.env, env)
	}
	if lenient := v.get("continueOnError"); lenient.Value() == "true" {
		pipeline.Tolerate(&step, lenient.Node)
	}
	native := "bash"
	if j.windows || strings.Contains(condition, "windows") && !strings.Contains(condition, "ne(") && !strings.Contains(condition, "not(") {
		native = "cmd"
	}
	for _, member := range v.members() {
		switch member.key {
		case "script":
			j.script(step, native, member)
		case "bash", "pwsh", "powershell":
			j.script(step, member.key, member)
		case "task":
			j.task(step, native, member.resolved(), inputs)
		}
	}
}

func (j *job) script(step jobs.Step, program string, text value) {
	for _, text := range text.branches() {
		step.Shell, step.Scripts, step.Sources = program, nil, nil
		text.in.Script(&step, text.Node, (&expander{vars: j.vars, inScript: true}).marks(text.in))
		j.plain.Steps = append(j.plain.Steps, step)
	}
}
