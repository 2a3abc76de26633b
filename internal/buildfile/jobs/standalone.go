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
	"github.com/lockcheck/lockcheck/internal/shell/makefile"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// standalone follows each script and Makefile by itself.
func (d driver) standalone() []Task {
	s := d.snapshot
	var tasks []Task
	for _, file := range s.FindBuilt(mayHoldCommands) {
		if !d.generated(s, file.Path) && (makefile.Named(file.Path) || shell.Interpreter(file) != "") {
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
	case ".sh", ".bash":
		return true
	case "":
		// A name in capitals, such as LICENSE or BUILD, is not worth opening.
		base := name[strings.LastIndexByte(name, '/')+1:]
		return base != strings.ToUpper(base) && base != "Dockerfile"
	}
	return makefile.Named(name)
}

func byItself(v *script.View, file *engine.File) []*model.Job {
	job := &model.Job{Kind: model.Standalone, Name: model.Text{Value: file.Path, Span: file.Whole()}}
	as := path.Join(model.Checkout, file.Path)
	switch {
	case makefile.Default(file.Name()):
		shell.NewWalker(v, job, Checkout()).Makefile(shell.Start{Dir: path.Dir(as)}, file.Name())
	case makefile.Named(file.Path), shell.Interpreter(file) == "make":
		shell.NewWalker(v, job, guessedDir(file)).Makefile(shell.Start{Dir: format.CallerDir}, as)
	case script.IsShell(cmp.Or(shell.Interpreter(file), "sh")):
		shell.NewWalker(v, job, guessedDir(file)).Standalone(shell.Start{Dir: format.CallerDir}, file, as)
	default:
		return nil
	}
	return []*model.Job{job}
}

// guessedDir has a relative path looked for beside the file, and then in each directory above.
// One that is in none of them is not known to be missing.
func guessedDir(file *engine.File) *model.Mount {
	mounts := &model.Mount{At: format.CallerDir, Earlier: Checkout()}
	for _, dir := range slices.Backward(slices.Collect(format.Upward(file.Dir()))) {
		mounts = &model.Mount{At: format.CallerDir, Source: dir, Earlier: mounts}
	}
	return mounts
}
