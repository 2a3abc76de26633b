package jobs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/runners"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// standalone follows each script and file of tasks by itself.
func (d driver) standalone() []Task {
	s := d.snapshot
	var tasks []Task
	for _, file := range s.FindBuilt(mayHoldCommands) {
		if !d.generated(s, file.Path) && (runners.All.Naming(file.Path) != nil || shell.Interpreter(file) != "") {
			tasks = append(tasks, alone(file))
		}
	}
	return tasks
}

// libraries follows by itself each file that a script sources and that has no job yet, for the functions that nothing calls.
func (d driver) libraries(jobs []*model.Job) []Task {
	s := d.snapshot
	followed := map[*engine.File]bool{nil: true}
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(job *model.Job) bool { return job.Kind != model.Standalone })
	for _, job := range jobs {
		followed[job.Name.Span.File] = true
	}
	var tasks []Task
	for _, job := range jobs {
		for _, c := range job.Commands {
			if c.Name != "source" && c.Name != "." || len(c.Args) == 0 {
				continue
			}
			if name, presence := c.Locate(s, c.Args[0].Value); presence == model.Present && !followed[s.File(name)] && !d.generated(s, name) {
				tasks, followed[s.File(name)] = append(tasks, alone(s.File(name))), true
			}
		}
	}
	return tasks
}

func alone(file *engine.File) Task {
	return Task{file, "by itself", func(v *script.View) []*model.Job { return byItself(v, file) }}
}

func mayHoldCommands(name string) bool {
	switch path.Ext(name) {
	case ".sh", ".bash", ".ksh", ".mksh", ".dash", ".ash", ".zsh":
		return true
	case "":
		// A name in capitals, such as LICENSE or BUILD, is not worth opening.
		base := name[strings.LastIndexByte(name, '/')+1:]
		if base != strings.ToUpper(base) && base != "Dockerfile" {
			return true
		}
	}
	return runners.All.Naming(name) != nil
}

func byItself(v *script.View, file *engine.File) []*model.Job {
	job := &model.Job{Kind: model.Standalone, Name: model.Text{Value: file.Path, Span: file.Whole()}}
	as := path.Join(model.Checkout, file.Path)
	runner := runners.All.Naming(file.Path)
	if runner == nil { // only then is the first line worth opening the file for
		runner = runners.All.Interpreting(file)
	}
	switch {
	case runner != nil && runner.Defaults.Has(file.Name()):
		runner.Whole(NewWalker(v, job, Checkout()), shell.Start{Dir: path.Dir(as)}, file.Name())
	case runner != nil:
		runner.Whole(NewWalker(v, job, GuessedDir(file, format.CallerDir)), shell.Start{Dir: format.CallerDir}, as)
	case script.IsShell(cmp.Or(shell.Interpreter(file), "sh")):
		NewWalker(v, job, GuessedDir(file, format.CallerDir)).Standalone(shell.Start{Dir: format.CallerDir}, file, as)
	default:
		return nil
	}
	return []*model.Job{job}
}

// GuessedDir has a path under at looked for beside the file, and then in each directory above.
// One that is in none of them is not known to be missing.
func GuessedDir(file *engine.File, at string) *model.Mount {
	mounts := &model.Mount{At: at, Earlier: Checkout()}
	for _, dir := range slices.Backward(slices.Collect(format.Upward(file.Dir()))) {
		mounts = &model.Mount{At: at, Source: dir, Earlier: mounts}
	}
	return mounts
}

// IsLoneTest reports whether a command is in a script among tests, taken by itself and not as a job runs it.
func IsLoneTest(c *model.Command) bool {
	return c.Job.Kind == model.Standalone && c.Span.File != nil && format.TestsDir(c.Span.File.Path) != ""
}
