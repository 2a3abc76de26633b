package circleci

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

// home stands for ~ while directories are compared.
const home = "/home/circleci"

// A job collects the steps of one run.
type job struct {
	*pipeline.Reader
	plain *jobs.Plain
	// base is what each step starts from.
	base jobs.Step
	// dir is the working directory, and checkout that of the repository.
	dir, checkout string
}

func (s *scope) newJob(name model.Text) *job {
	return &job{
		Reader: s.Reader, plain: &jobs.Plain{Name: name, Mounts: pipeline.MountsFor(s.root)}, dir: home + "/project",
		base: jobs.Step{Start: shell.Start{Shell: "bash", Flags: []string{"-eo", "pipefail"}, Env: jobs.Env{"CI": jobs.Literal("true")}}},
	}
}

// job reads a definition, with the steps that its use in a workflow puts around it.
func (s *scope) job(name model.Text, node *tree.Node, use value) {
	j, def := s.newJob(name), value{node, s}
	j.executor(def.get("executor"))
	j.machine(def)
	j.steps(use.get("pre-steps"), false)
	j.steps(def.get("steps"), false)
	j.steps(use.get("post-steps"), false)
	s.Add(j.plain)
}

// orbJob reads what a job of a remote orb is given to run, and to run in.
func (s *scope) orbJob(name model.Text, given *tree.Node) {
	j := s.newJob(name)
	j.plain.Mounts = pipeline.AmongOthers() // the orb may work in any directory
	j.executor(value{cmp.Or(s.matrix["executor"], given.Get("executor")), s}.resolved())
	j.handed(value{given, s})
	s.Add(j.plain)
}

func (j *job) executor(use value) {
	if use.Node == nil {
		return
	}
	name := value{cmp.Or(use.Get("name"), use.Node), use.in}.word()
	switch def := use.in.find("executors", name); {
	case def.node != nil:
		j.machine(value{def.node, use.in.call(def, use.Node)})
	case strings.HasPrefix(name, "win") && strings.Contains(name, "/"):
		j.base.Shell = "powershell"
		pipeline.UseShell(&j.base, use.get("shell").word())
	}
	j.machine(value{inlineExecutor(use.Node), use.in})
}

// inlineExecutor returns the mapping if it spells out an executor, rather than naming one.
func inlineExecutor(node *tree.Node) *tree.Node {
	if node.Get("name") != nil {
		return nil
	}
	return node
}

// machine reads the keys that a job and an executor share.
func (j *job) machine(v value) {
	docker := v.get("docker")
	for i, container := range j.Items(docker.Node) {
		if !j.Is(container, tree.Map) {
			continue
		}
		name := j.Expand(container.Get("image").Text(), docker.in.marks())
		j.Image(container.Get("image"), pipeline.Then(name, pipeline.Interpolate(name.Text, nil))) // variables of the project's settings
		if i == 0 {
			j.base.Env = j.Env(j.base.Env, container.Get("environment"), docker.in.marks())
		}
		if host := container.Get("name").Value(); host != "" {
			j.plain.Services = append(j.plain.Services, host)
		}
	}
	if jobs.NamesWindows(v.Get("machine", "image").Text()) || jobs.NamesWindows(v.Get("resource_class").Text()) {
		j.base.Shell = "powershell"
	}
	pipeline.UseShell(&j.base, cmp.Or(v.get("shell").word(), v.Get("machine", "shell").Value()))
	j.base.Env = j.Env(j.base.Env, v.Get("environment"), v.in.marks())
	j.dir = within(j.dir, v.get("working_directory").word(), home)
}

// within returns the directory that a setting names, or else the current one. A relative one starts at from.
func within(current, setting, from string) string {
	for _, prefix := range []string{"~", "$HOME", "${HOME}"} {
		if rest, ok := strings.CutPrefix(setting, prefix); ok {
			return model.Join(home, "./"+rest)
		}
	}
	if setting == "" {
		return current
	}
	return model.Join(from, setting)
}

func (j *job) steps(list value, conditional bool) {
	for _, item := range j.Items(list.Node) {
		step := value{item, list.in}.resolved()
		j.Enter(item.Span(), func() { j.step(step, conditional) })
	}
}

func (j *job) step(step value, conditional bool) {
	name, given := nameAndArguments(step.Node)
	arguments := value{given, step.in}
	switch def := step.in.find("commands", name.Value); {
	case step.Kind() == tree.List:
		j.steps(step, conditional)
	case def.node != nil:
		j.steps(value{def.node, step.in.call(def, given)}.get("steps"), conditional)
	case name.Value == "run", name.Value == "deploy":
		j.run(arguments.resolved(), conditional)
	case name.Value == "steps":
		if list := arguments.resolved(); list.Kind() == tree.List {
			j.steps(list, conditional)
		}
	case name.Value == "when", name.Value == "unless":
		j.branch(arguments, name.Value == "when", conditional)
	case name.Value == "checkout":
		j.checkout = within(j.dir, arguments.get("path").word(), j.dir)
	case step.Get("run") != nil: // a key of it is indented too little
		j.run(step.get("run"), conditional)
	default:
		j.handed(arguments)
	}
}

// branch follows the steps of a condition, unless the arguments of a call rule them out.
func (j *job) branch(v value, wanted, conditional bool) {
	condition := v.get("condition")
	decided := condition.Kind() == tree.Bool && condition.Key().Value != "default"
	if !decided || condition.True() == wanted {
		j.steps(v.get("steps"), conditional || !decided)
	}
}

// handed follows the steps among the arguments of a remote orb.
func (j *job) handed(arguments value) {
	isStep := func(item *tree.Node) bool {
		name, _ := nameAndArguments(item)
		return name.Value == "run" || arguments.in.find("commands", name.Value).node != nil
	}
	for _, member := range arguments.Members() {
		name, argument := member.Key().Value, value{member, arguments.in}.resolved()
		switch {
		case name == "requires", name == "context":
		case strings.HasSuffix(name, "steps") && argument.Kind() == tree.List, slices.ContainsFunc(argument.Items(), isStep):
			j.steps(argument, false)
		case strings.HasSuffix(name, "command") && strings.Contains(argument.Value(), " "):
			j.run(argument, true)
		}
	}
}

func (j *job) run(v value, conditional bool) {
	step, command := j.base, v
	if v.Kind() == tree.Map {
		command = v.get("command")
	}
	step.Conditional = conditional || v.Get("when").Value() == "on_fail"
	step.Regardless = v.Get("when").Value() == "always" || v.Get("when").Value() == "on_fail"
	step.Dir = within(j.dir, v.get("working_directory").word(), j.dir)
	if rest, ok := model.Within(step.Dir, cmp.Or(j.checkout, j.dir)); ok {
		step.Dir = model.Join(model.Checkout, rest)
	}
	step.Env = j.Env(step.Env, v.Get("environment"), v.in.marks())
	pipeline.UseShell(&step, v.get("shell").word())
	if background := v.Get("background"); background.True() {
		pipeline.Tolerate(&step, background)
	}
	j.Script(&step, command.Node, command.in.marks())
	j.plain.Steps = append(j.plain.Steps, step)
}
