package shell

import (
	"maps"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file has what several task runners do alike.

// FirstOf returns the first of some names that is a file in a directory, and its path as the job sees it.
func (w *Walker) FirstOf(dir string, names argv.Set) (*engine.File, string) {
	for name := range strings.FieldsSeq(string(names)) {
		if file := w.OpenTasks(dir, name); file != nil {
			return file, model.Join(dir, name)
		}
	}
	return nil, ""
}

// Nearest is like [Walker.FirstOf], but goes on to the directories above. It does not leave one that
// the repository lacks, since the job may have put such a file there.
func (w *Walker) Nearest(dir string, names argv.Set) (*engine.File, string) {
	for ; ; dir = path.Dir(dir) {
		if file, at := w.FirstOf(dir, names); file != nil {
			return file, at
		}
		if _, presence := w.Mounts.Locate(w.Snapshot, dir); presence != model.Present || dir == path.Dir(dir) {
			return nil, ""
		}
	}
}

// Given returns the file that an option names: that file itself, or the first of some names in that directory.
func (w *Walker) Given(dir, name string, names argv.Set) (*engine.File, string) {
	if file, at := w.FirstOf(model.Join(dir, name), names); file != nil {
		return file, at
	}
	return w.OpenTasks(dir, name), model.Join(dir, name)
}

// Spend counts bytes that a runner has expanded against the job's limit, and reports whether it may go on.
func (t *Tasks) Spend(bytes int) bool {
	t.Charge(bytes+bytesPerStep, nil)
	return !t.walker.stopped
}

// Export returns a start with more variables in its environment.
func (t *Tasks) Export(start Start, variables map[string]model.Word) Start {
	if len(variables) > 0 && t.Spend((len(start.Env)+len(variables))*bytesPerStep) {
		env := make(map[string]model.Word, len(start.Env)+len(variables))
		maps.Copy(env, start.Env)
		maps.Copy(env, variables)
		start.Env = env
	}
	return start
}

// CutArguments parts a runner's own arguments from those after --, which it passes on to its tasks.
func CutArguments(args []model.Word) (own []model.Word, passed []string) {
	for i, arg := range args {
		if arg.Value == "--" {
			return args[:i], argv.Strings(args[i+1:])
		}
	}
	return args, nil
}

// Quoted returns arguments as a shell must be given them. What is not known of them stays so.
func Quoted(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		if quoted[i] = arg; arg == "" || strings.ContainsAny(arg, " \t\r\n\"'`\\|&;<>()#") {
			quoted[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$(", `\$(`).Replace(arg) + `"`
		}
	}
	return strings.Join(quoted, " ")
}
