// Package installer knows what the command lines of package managers mean. Each tool has a file,
// and a line in [installers].
package installer

import (
	"slices"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A reader goes through the jobs of a repository.
type reader struct {
	snapshot *engine.Snapshot
	locks    []*model.Lock
	installs []*model.Install
	// written has the name of each file that a command other than an install mentions, and so may write.
	written func() map[string]bool
	// provided caches the package and command names of each lock.
	provided map[*model.Lock]map[string]bool
	// fitting caches whether each lock fits its manifests.
	fitting map[*model.Lock]bool
	// judgedElsewhere has the commands whose text another job reaches in a way that tells more.
	judgedElsewhere map[*model.Command]bool
	// unenforced has, under [AllInstalls], the install of each command that may depart from its lock.
	unenforced map[*model.Command]*model.Install
}

// A call is one command, as a tool's reader sees it.
type call struct {
	*reader
	*history
	*model.Command
	registries []model.Registry
	// index is its place among the commands of the job.
	index   int
	purpose func() purpose
}

// Read returns every install of the jobs, in order, but for those of the commands that are judged elsewhere.
func Read(s *engine.Snapshot, jobs []*model.Job, locks []*model.Lock, judgedElsewhere map[*model.Command]bool) []*model.Install {
	r := &reader{
		snapshot: s, locks: locks, provided: map[*model.Lock]map[string]bool{}, fitting: map[*model.Lock]bool{},
		judgedElsewhere: judgedElsewhere, unenforced: map[*model.Command]*model.Install{},
	}
	r.written = sync.OnceValue(func() map[string]bool { return mentioned(jobs) })
	histories := map[*model.Job]*history{}
	for _, job := range jobs {
		h := histories[job.Parent].fork()
		histories[job], h.unknownWriter = h, h.unknownWriter || len(job.Unread)+len(job.Unparsed) > 0
		r.follow(job, h)
		r.unread(job)
	}
	return slices.DeleteFunc(r.installs, func(run *model.Install) bool { return judgedElsewhere[run.Command] })
}

// follow judges the commands of one job.
func (r *reader) follow(job *model.Job, h *history) {
	c := &call{reader: r, history: h, purpose: sync.OnceValue(func() purpose { return purposeOf(job) })}
	ruledOut, lockTests := map[*model.Command]bool{}, 0
	toolDownloads := ToolDownloads.Get(r.snapshot).Bool
	for i, command := range job.Commands {
		if ruledOut[command] && command.Conditional {
			continue
		}
		c.Command, c.index, c.registries = command, i, nil
		if known := installerOf[c.Name]; known != nil && !asksForHelp(command) {
			before := len(r.installs)
			if known.read(c); known.verbs != nil && len(r.installs) == before {
				known.verbs.account(c, known.ecosystem)
			}
		} else if c.Name == "git" {
			c.submodules()
		}
		if toolDownloads {
			c.ownDownload()
		}
		if lockTests < maxLockTests {
			others, tested := c.ruledOut()
			for _, other := range others {
				ruledOut[other] = true
			}
			if tested {
				lockTests++
			}
		}
		// A command that is followed into a script leaves the writing to the commands of that.
		if i+1 == len(job.Commands) || job.Commands[i+1].Caller != command {
			c.noteLockFiles()
			h.note(command)
		}
	}
}

func asksForHelp(c *model.Command) bool {
	for _, arg := range c.Args {
		if arg.Value == "--help" || len(c.Args) == 1 && argv.Set("--version -v -V -h").Has(arg.Value) {
			return true
		}
	}
	return false
}

// ownArgs returns the arguments before --, after which they are for another program.
func ownArgs(c *model.Command) []model.Word {
	if end := slices.IndexFunc(c.Args, func(w model.Word) bool { return w.Value == "--" }); end >= 0 {
		return c.Args[:end]
	}
	return c.Args
}
