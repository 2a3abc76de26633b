// Package installer knows what the command lines of package managers mean. Each tool has a file,
// and a case in [tool].
package installer

import (
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// tool returns the reader of a program's command line, or nil if the program installs nothing.
func tool(name string) func(*call) {
	switch name {
	case "pip":
		return pipCommand
	case "uv", "uvx":
		return uvCommand
	case "pipx":
		return pipxCommand
	case "poetry":
		return poetryCommand
	case "pdm":
		return pdmCommand
	case "pipenv":
		return pipenvCommand
	case "conda", "mamba", "micromamba":
		return condaCommand
	case "npm", "npx":
		return npmCommand
	case "pnpm", "pnpx":
		return pnpmCommand
	case "yarn":
		return yarnCommand
	case "bun", "bunx":
		return bunCommand
	case "go":
		return goCommand
	case "cargo":
		return cargoCommand
	case "bundle", "bundler":
		return bundlerCommand
	case "gem":
		return gemCommand
	case "composer":
		return composerCommand
	case "apt", "apt-get", "apk", "dnf", "yum", "microdnf":
		return systemCommand
	case "lockcheck":
		return lockcheckCommand
	}
	return nil
}

// Installs reports whether a program is one that fetches packages.
func Installs(name string) bool { return tool(name) != nil }

// A reader goes through the jobs of a repository.
type reader struct {
	snapshot *engine.Snapshot
	locks    []*model.Lock
	installs []*model.Install
	// written has the name of each file that a command other than an install mentions, and so may write.
	written func() map[string]bool
	// provided caches the package and command names of each lock.
	provided map[*model.Lock]map[string]bool
}

// A call is one command, as a tool's reader sees it.
type call struct {
	*reader
	*history
	*model.Command
	registries []model.Registry
}

// Read returns every install of the jobs, in order.
func Read(s *engine.Snapshot, jobs []*model.Job, locks []*model.Lock) []*model.Install {
	r := &reader{snapshot: s, locks: locks, provided: map[*model.Lock]map[string]bool{}}
	r.written = sync.OnceValue(func() map[string]bool { return mentioned(jobs) })
	histories := map[*model.Job]*history{}
	for _, job := range jobs {
		h := histories[job.Parent].fork()
		histories[job], h.unknownWriter = h, h.unknownWriter || len(job.Unread)+len(job.Unparsed) > 0
		for i, c := range job.Commands {
			if read := tool(c.Name); read != nil && !asksForHelp(c) {
				read(&call{reader: r, history: h, Command: c})
			}
			// A command that is followed into a script leaves the writing to the commands of that.
			if i+1 == len(job.Commands) || job.Commands[i+1].Caller != c {
				h.note(c)
			}
		}
		r.unread(job)
	}
	return r.installs
}

func asksForHelp(c *model.Command) bool {
	for _, arg := range c.Args {
		if arg.Value == "--help" || len(c.Args) == 1 && argv.Set("--version -v -V -h").Has(arg.Value) {
			return true
		}
	}
	return false
}
