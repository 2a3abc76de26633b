package installer

import (
	"maps"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// history is what the earlier commands of a job have done.
type history struct {
	// synced has the command that has installed each project lock, by tool and path.
	synced map[string]*model.Command
	// hashed has the Python locks that have been installed.
	hashed map[string]bool
	// added has the npm packages that have been installed by name.
	added map[string]bool
	// config has what commands such as `bundle config` have set.
	config map[configKey]model.Word
	// releases has the major version of each package manager that has been installed.
	releases map[string]int
	// proofs has, by its path, each lock that is known to fit its manifest.
	proofs map[string]proof
	// altered says, for each lock that has been removed or rewritten, what has done so.
	altered map[string]string
	// moved says that files have been copied or linked, which is not followed.
	moved bool
	// unknownWriter says that a program has run that may have written any file.
	unknownWriter bool
	venvs         int
}

// fork returns the history of a job that continues this one. Nil has nothing in it.
func (h *history) fork() *history {
	if h == nil {
		return &history{
			synced: map[string]*model.Command{}, hashed: map[string]bool{}, added: map[string]bool{},
			config: map[configKey]model.Word{}, releases: map[string]int{}, proofs: map[string]proof{}, altered: map[string]string{},
		}
	}
	child := *h
	child.synced, child.hashed, child.added = maps.Clone(h.synced), maps.Clone(h.hashed), maps.Clone(h.added)
	child.config, child.releases, child.proofs = maps.Clone(h.config), maps.Clone(h.releases), maps.Clone(h.proofs)
	child.altered = maps.Clone(h.altered)
	return &child
}

// quiet programs write no file that they are not given by name.
const quiet argv.Set = "cd pushd popd set echo printf ls cat test [ pwd true : exit export which command mkdir rm chmod chown sleep " +
	"source . venv virtualenv dirname basename grep sed pip pipx apt apt-get apk dnf yum lockcheck useradd groupadd adduser touch corepack"

func (h *history) note(c *model.Command) {
	h.dropProofs(c)
	h.noteNpmrc(c)
	h.moved = h.moved || argv.Set("cp mv ln rsync").Has(c.Name)
	if c.Name == "corepack" {
		for _, arg := range c.Args {
			if strings.Contains(arg.Value, "@") {
				h.noteRelease(arg.Value)
			}
		}
	}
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
