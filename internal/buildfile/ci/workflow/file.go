// Package workflow reads GitHub workflows and the metadata of actions.
package workflow

import (
	"cmp"
	"path"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A File is a workflow or an action, with no expression evaluated.
type File struct {
	File *engine.File
	// Action says that the file is an action. The steps of a composite one form its only job.
	Action bool
	Env    expand.Definitions
	// Inputs has the default of each input that has one, by its name in lower case.
	Inputs expand.Definitions
	// choices has each value that a person can pick for an input.
	choices []expand.Definitions
	Jobs    []*Job
	// Image is what a Docker action runs: docker://IMAGE, or the path of a Dockerfile.
	Image model.Text
}

// A Job is a list of steps, or a call of another workflow.
type Job struct {
	File *File
	// ID is the job's key.
	ID                  model.Text
	If, ContinueOnError model.Text
	// RunsOn has the runner's labels.
	RunsOn       []model.Text
	Needs        []string
	Env, Outputs expand.Definitions
	// Container and Services are images.
	Container model.Text
	Services  []model.Text
	// ServiceNames are the host names under which steps reach the services.
	ServiceNames []string
	Steps        []*Step
	// Uses is the workflow that the job calls, and With its inputs.
	Uses model.Text
	With expand.Definitions

	matrix func() []combination
}

// A Step runs a script or an action.
type Step struct {
	Job                     *Job
	ID, If, ContinueOnError model.Text
	Uses, Run               model.Text
	// Shell and Dir, the working directory, fall back on the defaults of the job and the workflow.
	Shell, Dir model.Text
	// Env is the step's own. It adds to that of the job, which adds to that of the file.
	Env expand.Definitions
	// With has the action's inputs, by their names in lower case.
	With expand.Definitions

	// runs is nil unless If looks at the matrix.
	runs func() []combination
}

// Parser reads a workflow or an action.
var Parser = &engine.Parser[*File]{Limit: tree.YAMLLimit, Parse: parse}

// Named reports whether a path is that of a workflow that GitHub, Gitea or Forgejo runs, or of an action.
func Named(name string) bool { return isWorkflow(name) || isAction(name) }

func isWorkflow(name string) bool {
	forge, base, ok := strings.Cut(name, "/workflows/")
	return ok && (forge == ".github" || forge == ".gitea" || forge == ".forgejo") && !strings.Contains(base, "/") && format.IsYAML(base)
}

func isAction(name string) bool {
	base := name[strings.LastIndexByte(name, '/')+1:]
	return base == "action.yml" || base == "action.yaml"
}

// localPath returns the path, from the root, of an action or workflow of the same repository.
func localPath(uses string) (string, bool) {
	if !strings.HasPrefix(uses, "./") && !strings.HasPrefix(uses, "$/") && !strings.HasPrefix(uses, "../") && uses != "." {
		return "", false
	}
	return path.Clean(strings.Replace(uses, "$/", "./", 1)), true
}

// localFile returns the file of the local action or workflow that uses names, or nil.
func localFile(s *engine.Snapshot, uses string) *engine.File {
	name, ok := localPath(uses)
	switch {
	case !ok:
		return nil
	case isWorkflow(name):
		return s.File(name)
	}
	return cmp.Or(s.File(name+"/action.yml"), s.File(name+"/action.yaml"))
}

func parse(r *engine.Reading) (*File, error) {
	guessed := !isWorkflow(r.File.Path)
	if guessed && !strings.Contains(r.Text, "runs") && format.Damage(r) == nil {
		return nil, engine.ErrOtherFormat
	}
	root, err := tree.LossyYAML(r)
	switch {
	case err != nil && guessed && strings.Contains(r.Text, "{%"):
		return nil, format.UnlessTemplate(r, err)
	case err != nil:
		return nil, err
	case root == nil, guessed && root.Get("runs") == nil:
		return nil, engine.ErrOtherFormat
	}
	f := &File{File: r.File, Action: root.Get("jobs") == nil && root.Get("runs") != nil, Inputs: expand.Definitions{}}
	if f.Action {
		return f, f.readAction(root)
	}
	return f, f.readWorkflow(root)
}

func (f *File) readAction(root *tree.Node) error {
	runs := root.Get("runs")
	f.readInputs(root.Get("inputs"))
	f.Image = runs.Get("image").Text()
	job := &Job{File: f, ID: runs.Key(), matrix: readMatrix(nil)}
	f.Jobs = []*Job{job}
	return cmp.Or(runs.Want(tree.Map), job.readSteps(runs.Get("steps"), nil, nil))
}

func (f *File) readWorkflow(root *tree.Node) error {
	if err := cmp.Or(root.Want(tree.Map), root.Get("jobs").WantOrNull(tree.Map)); err != nil {
		return err
	}
	f.Env = definitions(root.Get("env"))
	f.readInputs(root.Get("on", "workflow_dispatch", "inputs"))
	f.readInputs(root.Get("on", "workflow_call", "inputs"))
	for _, node := range root.Get("jobs").Members() {
		job := f.readJob(node)
		steps := job.readSteps(node.Get("steps"), node.Get("defaults", "run"), root.Get("defaults", "run"))
		if err := cmp.Or(node.Want(tree.Map), steps); err != nil {
			return err
		}
		f.Jobs = append(f.Jobs, job)
	}
	return nil
}

func (f *File) readInputs(inputs *tree.Node) {
	for _, input := range inputs.Members() {
		if fallback := input.Get("default"); fallback.Value() != "" {
			f.Inputs[strings.ToLower(input.Key().Value)] = fallback.Text()
		}
		for _, option := range input.Get("options").Items() {
			f.choices = append(f.choices, expand.Definitions{strings.ToLower(input.Key().Value): option.Text()})
		}
	}
}

func (f *File) readJob(node *tree.Node) *Job {
	job := &Job{
		File: f, ID: node.Key(), If: node.Get("if").Text(), ContinueOnError: node.Get("continue-on-error").Text(),
		Env: definitions(node.Get("env")), Outputs: definitions(node.Get("outputs")),
		Container: imageOf(node.Get("container")),
		Uses:      node.Get("uses").Text(), With: inputs(node.Get("with")),
		matrix: readMatrix(node.Get("strategy")),
	}
	job.RunsOn = tree.Texts(cmp.Or(node.Get("runs-on", "labels"), node.Get("runs-on")).OneOrMany())
	for _, needed := range node.Get("needs").OneOrMany() {
		job.Needs = append(job.Needs, needed.Value())
	}
	services := node.Get("services")
	if services.Kind() == tree.String { // an expression
		job.Services = append(job.Services, services.Text())
	}
	for _, service := range services.Members() {
		job.Services = append(job.Services, imageOf(service))
		job.ServiceNames = append(job.ServiceNames, strings.ToLower(service.Key().Value))
	}
	return job
}

func imageOf(container *tree.Node) model.Text {
	if container.Kind() == tree.Map {
		return container.Get("image").Text()
	}
	return container.Text()
}

func (j *Job) readSteps(steps, jobDefaults, fileDefaults *tree.Node) error {
	for _, node := range steps.Items() {
		if err := cmp.Or(node.Want(tree.Map), node.Get("uses").Want(tree.String)); err != nil {
			return err
		}
		if group := node.Get("parallel"); group.Kind() == tree.List {
			if err := j.readSteps(group, jobDefaults, fileDefaults); err != nil {
				return err
			}
			continue
		}
		setting := func(key string) model.Text {
			return cmp.Or(node.Get(key), jobDefaults.Get(key), fileDefaults.Get(key)).Text()
		}
		step := &Step{
			Job: j, ID: node.Get("id").Text(), If: node.Get("if").Text(), ContinueOnError: node.Get("continue-on-error").Text(),
			Uses: node.Get("uses").Text(), Run: node.Get("run").Text(),
			Shell: setting("shell"), Dir: setting("working-directory"),
			Env: definitions(node.Get("env")), With: inputs(node.Get("with")),
		}
		if strings.Contains(step.If.Value, "matrix") {
			step.runs = sync.OnceValue(step.admitted)
		}
		j.Steps = append(j.Steps, step)
	}
	return steps.WantOrNull(tree.List)
}

func definitions(mapping *tree.Node) expand.Definitions {
	return byKey(mapping, func(key string) string { return key })
}

func inputs(mapping *tree.Node) expand.Definitions { return byKey(mapping, strings.ToLower) }

func byKey(mapping *tree.Node, name func(key string) string) expand.Definitions {
	if len(mapping.Members()) == 0 {
		return nil
	}
	found := make(expand.Definitions, len(mapping.Members()))
	for _, member := range mapping.Members() {
		found[name(member.Key().Value)] = member.Text()
	}
	return found
}
