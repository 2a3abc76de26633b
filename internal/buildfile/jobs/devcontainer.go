package jobs

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/devcontainer"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

func devContainers(s *engine.Snapshot) []task {
	var tasks []task
	for _, file := range s.FindBuilt(devcontainer.Named) {
		tasks = append(tasks, task{file, "hooks", func(v *script.View) []*model.Job {
			if f, ok := script.Get(v, devcontainer.Parser, file); ok {
				return []*model.Job{hooks(v, f)}
			}
			return nil
		}})
	}
	return tasks
}

func hooks(v *script.View, f *devcontainer.File) *model.Job {
	job := &model.Job{Kind: model.DevContainer, Name: model.Text{Value: f.File.Path, Span: f.File.Whole()}}
	start := shell.Start{Dir: path.Join(model.Checkout, f.Workspace()), Env: environment{}}
	// The tool puts in its own variables before any shell sees the text.
	expanded := func(text model.Text) *script.Source {
		return substitute(script.Of(text), delimited(text.Value, "${", "}"), func(variable string) string {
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
	w := shell.NewWalker(v, job, checkout())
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
