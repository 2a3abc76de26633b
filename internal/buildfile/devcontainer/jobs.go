package devcontainer

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// listTasks returns a task for the hooks of each dev container.
func listTasks(s *engine.Snapshot) []jobs.Task {
	var tasks []jobs.Task
	for _, file := range s.FindBuilt(Named) {
		tasks = append(tasks, jobs.Task{File: file, Part: "hooks", Follow: func(v *script.View) []*model.Job {
			if f, ok := Parser.Get(v.Snapshot, file); ok {
				return []*model.Job{hooksJob(v, f)}
			}
			return nil
		}})
	}
	return tasks
}

func hooksJob(v *script.View, f *File) *model.Job {
	job := &model.Job{Kind: model.DevContainer, Name: model.Text{Value: f.File.Path, Span: f.File.Whole()}}
	start := shell.Start{Dir: path.Join(model.Checkout, f.Workspace()), Env: jobs.Env{}}
	// The tool puts in its own variables before any shell sees the text.
	expanded := func(text model.Text) *script.Source {
		return script.Substitute(script.Of(text).In(script.JSON), script.Delimited(text.Value, "${", "}"), func(variable string) string {
			switch {
			case strings.HasSuffix(variable, "WorkspaceFolder}"):
				return start.Dir
			case strings.HasPrefix(variable, "${localEnv:"), strings.HasPrefix(variable, "${containerEnv:"):
				return script.Placeholder(variable)
			}
			return variable
		})
	}
	asWord := func(text model.Text) model.Word {
		return model.Word{Text: model.Text{Value: expanded(text).Text(), Span: text.Span}, Origin: text.Span}
	}
	for name, value := range f.Env {
		start.Env[name] = asWord(value)
	}
	w := jobs.NewWalker(v, job, jobs.Checkout())
	for _, command := range f.Commands {
		var words []model.Word
		for _, text := range command.Words {
			words = append(words, asWord(text))
		}
		w.Exec(start, words)
		w.Run(start, expanded(command.Script))
	}
	return job
}
