package cloudbuild

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

const (
	// workspace is where every step finds the source.
	workspace = "/workspace"
	// maxVariables bounds the variables of all steps together, since each step has its own copy.
	maxVariables = 1 << 18
)

// listTasks returns a task for each build.
func listTasks(s *engine.Snapshot) []jobs.Task {
	var tasks []jobs.Task
	for _, file := range s.FindBuilt(named) {
		tasks = append(tasks, jobs.Task{File: file, Part: "build", Follow: func(v *script.View) []*model.Job {
			c, ok := parser.Get(v.Snapshot, file)
			if !ok {
				return nil
			}
			if len(c.steps)*(len(c.env)+len(c.substitutions)) > maxVariables {
				v.Reject(engine.Problemf(file.Whole(), "its steps have more than the limit of %d variables, so their commands are not checked", maxVariables).Of(engine.Doubtful))
				return nil
			}
			return c.plain(file).Follow(v)
		}})
	}
	return tasks
}

func (c *config) plain(file *engine.File) *jobs.Plain {
	job := &jobs.Plain{Name: model.Text{Value: file.Path, Span: file.Whole()}, Mounts: &model.Mount{At: workspace, Source: "."}}
	if file.Dir() != "." { // a trigger sends the whole repository, and a person the directory that they are in
		job.Mounts = jobs.GuessedDir(file, workspace)
	}
	for _, st := range c.steps {
		next := jobs.Step{Start: shell.Start{
			Dir: model.Join(workspace, c.substitute(st.dir).Value), Env: c.environment(st),
			Mask: st.lenient, Tolerated: st.lenient != nil,
		}}
		if st.script.Value == "" {
			next.Words = c.command(st)
		} else {
			next.Scripts = []model.Text{st.script} // it sees substitutions only as variables
		}
		if shebang := script.Shebang(st.script.Value); shebang != nil {
			next.Shell, next.Flags = shebang[0], shebang[1:]
		}
		job.Steps = append(job.Steps, next)
	}
	return job
}

func (c *config) environment(st step) jobs.Env {
	env := jobs.Env{}
	if c.automap || st.automap {
		for name := range c.substitutions {
			if value, ok := c.defaultOf(name); ok {
				env[name] = value
			}
		}
	}
	for _, entries := range [][]model.Text{c.env, st.env} {
		for _, entry := range entries {
			name, written, _ := entry.Cut("=")
			value := c.substitute(written)
			value.Origin = written.Span
			env[name.Value] = value
		}
	}
	return env
}

// command returns the program of a step and its arguments.
func (c *config) command(st step) []model.Word {
	var args []model.Word
	for _, arg := range st.args {
		args = append(args, c.substitute(arg))
	}
	program := c.substitute(st.entrypoint)
	if program.Value == "" && len(args) > 0 {
		program = model.Word{Text: model.Text{Value: entrypointOf(st.image.Text, args[0].Value), Span: args[0].Span}}
		program.Span.End = program.Span.Start // it is written nowhere
	}
	if program.Value == "" {
		return args
	}
	return append([]model.Word{program}, args...)
}

// builders are the images that are named for the program to which they give their arguments.
const builders argv.Set = "bazel bundle cargo composer curl docker dotnet gcloud git go gradle gsutil helm kubectl make mvn " +
	"npm pip pnpm poetry terraform uv wget yarn"

// entrypointOf returns the program that an image starts, judged by its name and its first argument.
// It is empty if the arguments are the whole command, as in node or ubuntu.
func entrypointOf(image, first string) string {
	image, _, _ = strings.Cut(image, "@")
	name, _, _ := strings.Cut(path.Base(image), ":")
	switch {
	case first == name || script.IsShell(path.Base(first)):
		return ""
	case builders.Has(name), script.IsShell(name) && (strings.HasPrefix(first, "-") || strings.HasSuffix(first, ".sh")):
		return name
	case first == "-c": // the image starts a shell
		return "sh"
	case strings.HasPrefix(first, "-"):
		return name
	}
	return ""
}
