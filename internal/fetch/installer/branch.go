package installer

import (
	"path"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// maxLockTests bounds the tests of one job that are followed, as each takes a walk through the job.
const maxLockTests = 32

// ruledOut returns the commands that cannot run if this is a test such as [ -f yarn.lock ], for a
// lock that the project does not have. Templates use those to serve any package manager.
func (c *call) ruledOut() (commands []*model.Command, tested bool) {
	args, taken, other := c.Args, &c.OnSuccess, &c.OnFailure
	if c.Name != "[" && c.Name != "test" || !c.Tested || c.Job.Kind == model.Standalone || c.Job.Kind == model.CompositeAction {
		return nil, false
	}
	if len(args) > 0 && args[0].Value == "!" {
		args, taken, other = args[1:], other, taken
	}
	if n := len(args); n != 2 && (n != 3 || args[2].Value != "]") || !argv.Set("-f -e -s -r").Has(args[0].Value) || !c.lacksLock(args[1].Value) {
		return nil, false
	}
	seen := map[*model.Sequel]bool{}
	reach(other, seen)
	return reach(taken, seen), true
}

// lacksLock reports whether a path names a lock that the repository does not have beside its manifest.
func (c *call) lacksLock(name string) bool {
	tool := tools.ForLock(path.Base(name))
	if tool == nil || len(tool.Manifests) == 0 || c.moved {
		return false
	}
	_, presence := c.Locate(c.snapshot, name)
	manifest := c.fileAt(path.Dir(c.Abs(name)), tool.Manifests[0])
	return presence != model.Present && manifest != nil && !c.snapshot.Listed(path.Join(manifest.Dir(), path.Base(name)))
}

// reach returns the commands that a place leads to without passing one that has been seen.
func reach(from *model.Sequel, seen map[*model.Sequel]bool) (commands []*model.Command) {
	for todo := []*model.Sequel{from}; len(todo) > 0; {
		at := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; at == nil || seen[at] {
			continue
		}
		seen[at], todo = true, append(todo, at.Next, at.Or)
		if c := at.Command; c != nil {
			commands, todo = append(commands, c), append(todo, &c.OnSuccess, &c.OnFailure)
		}
	}
	return commands
}
