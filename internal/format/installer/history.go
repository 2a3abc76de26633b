package installer

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

// history is what the earlier commands of a job have done.
type history struct {
	// synced has the project locks that have been installed or reported, by tool and path.
	synced map[string]bool
	// hashed has the Python locks that have been installed.
	hashed map[string]bool
	// settings has what commands such as `bundle config` have switched on.
	settings map[string]bool
	// unknownWriter says that a program has run that may have written any file.
	unknownWriter bool
	venvs         int
}

// quiet programs write no file that they are not given by name.
const quiet argv.Set = "cd pushd popd set echo printf ls cat test [ pwd true : exit export which command mkdir rm chmod chown sleep " +
	"source . venv virtualenv dirname basename grep sed pip pipx apt apt-get apk dnf yum lockcheck useradd groupadd adduser touch corepack"

func (h *history) note(c *model.Command) {
	if c.Name == "venv" || c.Name == "virtualenv" || c.Name == "uv" && c.Is("uv venv") {
		h.venvs++
		return
	}
	if h.unknownWriter {
		return
	}
	makesLocks := c.Name == "uv" && (c.Is("uv lock") || c.Is("uv export") || c.Is("uv compile") || c.Is("uv init") || c.Is("uv add"))
	installs := c.Is("uv pip") || c.Is("uv tool") || c.Is("go install") || c.Is("npm ci") || c.Is("npm -g")
	harmless := quiet.Has(c.Name) || installs && !makesLocks || len(c.Args) == 1 && asksForHelp(c)
	h.unknownWriter = !harmless
}

func mentioned(jobs []*model.Job) map[string]bool {
	names := map[string]bool{}
	for _, job := range jobs {
		for _, c := range job.Commands {
			names[path.Base(c.OutputFile.Value)] = true
			if c.Name == "echo" || c.Is("pip install") || c.Is("uv pip install") || c.Is("uv pip sync") {
				continue
			}
			for _, arg := range c.Args {
				names[path.Base(arg.Value[strings.IndexByte(arg.Value, '=')+1:])] = true
			}
		}
	}
	return names
}
