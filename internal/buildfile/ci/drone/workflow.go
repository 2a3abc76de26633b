package drone

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A workflow is one document, whose steps share a workspace.
type workflow struct {
	*pipeline.Reader
	root *tree.Node
	// workspace is the variable that holds its directory.
	workspace string
	// onHost says that `image` names a program of the machine, and mayBeLocal that the file leaves that open.
	onHost, mayBeLocal, onWindows bool
	obstacle                      string
	variables                     expand.Variables
}

// hostShells are the shells for which no official image is named.
const hostShells argv.Set = "sh zsh fish nu cmd cmd.exe pwsh powershell powershell.exe /bin/sh /bin/bash /bin/zsh"

var substitution = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$|\$\{\w+\}`) })

// marks replaces $$ and the variables of the matrix. It leaves the others to the shell, which has them too.
func (w workflow) marks() pipeline.Marks {
	return pipeline.Marks{Pattern: substitution(), Value: func(mark string) expand.Value {
		if value, ok := w.variables[strings.Trim(mark, "${}")]; ok {
			return value
		}
		return expand.Value{Text: strings.Replace(mark, "$$", "$", 1)}
	}}
}

func (w workflow) read() {
	steps := w.Entries(cmp.Or(w.root.Get("steps"), w.root.Get("pipeline")))
	services := w.Entries(w.root.Get("services"))
	var clones []*tree.Node
	if clone := w.root.Get("clone"); clone.Kind() >= tree.List {
		clones = w.Entries(clone)
	}
	for _, row := range w.rows() {
		if !w.Spend(w.root.Span(), len(row)+len(steps)+len(services)+len(clones)) {
			return
		}
		env := jobs.Env{"CI": jobs.Literal("true"), w.workspace: jobs.Literal(model.Checkout)}
		w.variables = expand.Variables{}
		for name, node := range row {
			w.variables[name] = expand.Value{Text: node.Value()}.SetAt(name, node.Span())
			env[name] = model.Word{Text: node.Text(), Origin: node.Span(), Varies: true}
		}
		env = w.Env(env, w.root.Get("environment"), w.marks())
		job := &jobs.Plain{Name: cmp.Or(w.root.Get("name"), w.root).Text(), Mounts: pipeline.MountsFor(w.root)}
		for _, service := range services {
			job.Services = append(job.Services, cmp.Or(service.Get("name").Value(), service.Key().Value))
		}
		for _, node := range slices.Concat(clones, services, steps) {
			if filter := node.Get("when", "matrix"); filter == nil || row.Matches(filter) {
				job.Steps = append(job.Steps, w.step(node, env))
			}
		}
		for _, node := range steps {
			w.Is(node, tree.Map)
		}
		w.Add(job)
	}
}

func (w workflow) step(node *tree.Node, env jobs.Env) jobs.Step {
	step := jobs.Step{Start: shell.Start{
		Shell: "sh", Flags: []string{"-e"}, Env: w.Env(env, node.Get("environment"), w.marks()), Conditional: node.Get("when") != nil,
		Dir: model.Join(model.Checkout, w.Word(node.Get("directory").Text(), w.marks()).Value),
	}}
	if w.onWindows {
		step.Shell = "powershell"
	}
	name := pipeline.Interpolate(node.Get("image").Value(), w.variables)
	switch isShell := name.Text != "" && hostShells.Has(name.Text); {
	case w.mayBeLocal && isShell, w.onHost && (isShell || name.Text == "bash"):
		pipeline.UseShell(&step, name.Text+" -e")
	case !w.onHost:
		w.image(node, name)
	}
	if failure := node.Get("failure"); failure.Value() == "ignore" {
		pipeline.Tolerate(&step, failure)
	}
	for condition := range node.Get("when").All() {
		step.Regardless = step.Regardless || condition.Value() == "failure"
	}
	for _, command := range node.Get("commands").OneOrMany() {
		w.Script(&step, command, w.marks())
	}
	if len(step.Scripts) == 0 {
		step.Words = w.Words(slices.Concat(node.Get("entrypoint").Items(), node.Get("command").Items()), w.marks())
	}
	return step
}

func (w workflow) image(step *tree.Node, name expand.Value) {
	ref := w.Image(step.Get("image"), name)
	ref.Obstacle = cmp.Or(w.obstacle, ref.Obstacle)
	if w.mayBeLocal && name.Text == "bash" {
		ref.Obstacle = "if this is the shell of the local backend, add `backend: local` to `labels`; if not, give the image a tag, and run `lockcheck pin`"
	}
	if step.Get("pull").Value() == "never" {
		ref.Exempt = "it is never pulled"
	}
}
