// Package installer knows what the command lines of package managers mean. Each tool has a file,
// and a case in [tool].
package installer

import (
	"maps"
	"path"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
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

// A call is one command, as a tool's reader sees it.
type call struct {
	*reader
	*history
	*model.Command
}

// Read returns every install of the jobs, in order.
func Read(s *engine.Snapshot, jobs []*model.Job, locks []*model.Lock) []*model.Install {
	r := &reader{snapshot: s, locks: locks, provided: map[*model.Lock]map[string]bool{}}
	r.written = sync.OnceValue(func() map[string]bool { return mentioned(jobs) })
	histories := map[*model.Job]*history{}
	for _, job := range jobs {
		h := &history{synced: map[string]bool{}, hashed: map[string]bool{}, settings: map[string]bool{}}
		if parent := histories[job.Parent]; parent != nil {
			h = &history{maps.Clone(parent.synced), maps.Clone(parent.hashed), maps.Clone(parent.settings), parent.unknownWriter, parent.venvs}
		}
		histories[job], h.unknownWriter = h, h.unknownWriter || len(job.Unread)+len(job.Unparsed) > 0
		for i, c := range job.Commands {
			if read := tool(c.Name); read != nil && !asksForHelp(c) {
				read(&call{r, h, c})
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
	h.unknownWriter = h.unknownWriter || !harmless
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

// report adds an install. A verdict other than [model.Fixed] needs a subject and a message.
func (c *call) report(install model.Install) *model.Install {
	install.Command = c.Command
	c.installs = append(c.installs, &install)
	return &install
}

// unknowable reports an install that the repository does not decide.
func (c *call) unknowable(ecosystem model.Ecosystem, subject, why string) *model.Install {
	return c.report(model.Install{
		Ecosystem: ecosystem, Verdict: model.Unknowable, Subject: shown(subject),
		Message: "what this installs cannot be judged: " + shown(why),
	})
}

// absent reports a lock that a command calls for and that cannot be found. It is missing only if
// nothing could have made it by then.
func (c *call) absent(ecosystem model.Ecosystem, written, name string, presence model.Presence, help string) *model.Install {
	base := path.Base(written)
	switch {
	case presence != model.Missing || c.Job.Kind == model.ImageStage && c.elsewhere(base):
		return c.unknowable(ecosystem, written, written+" cannot be traced to a file of the repository")
	case c.unknownWriter || c.written()[base] || c.Conditional:
		return c.unknowable(ecosystem, name, name+" is not in the repository, but may be made, or checked for, before it is used")
	}
	return c.report(model.Install{
		Ecosystem: ecosystem, Verdict: model.LockMissing, Subject: name,
		Message: "`" + c.Name + "` calls for " + name + ", which is not in the repository", Help: help,
	})
}

// elsewhere reports whether the repository has a file of some name anywhere, as another build context might.
func (r *reader) elsewhere(base string) bool {
	for _, name := range r.snapshot.Paths() {
		if strings.HasSuffix(name, base) && path.Base(name) == base {
			return true
		}
	}
	return false
}

// shown takes the stand-ins for directories out of a text.
func shown(text string) string {
	for _, dir := range []string{model.Checkout + "/", "/current-directory/", "/image-directory/"} {
		text = strings.ReplaceAll(text, dir, "")
	}
	return text
}

// listed names a few things in a sentence.
func listed(names []string) string {
	const most = 4
	if len(names) > most {
		return strings.Join(names[:most-1], ", ") + " and others"
	}
	return strings.Join(names, ", ")
}

// fetchers are the words that make text in another language worth a person's look.
const fetchers argv.Set = "curl wget iwr irm invoke-webrequest invoke-restmethod downloadstring downloadfile install-module npx uvx pipx"

// unread says that a script which is not followed may install something. That is all that its words can show.
func (r *reader) unread(job *model.Job) {
	for _, text := range job.Unread {
		words := strings.FieldsFunc(strings.ToLower(text.Value), func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') })
		for i, word := range words {
			if fetchers.Has(word) || Installs(word) && i+1 < len(words) && argv.Set("install i add sync dlx").Has(words[i+1]) {
				r.installs = append(r.installs, &model.Install{
					Command: &model.Command{Job: job, Span: text.Span}, Verdict: model.Unknowable, Subject: word,
					Message: "this script mentions " + word + ", but is not for sh or bash, so it is not checked",
					Help:    "give it the shell bash, if that suits it",
				})
				break
			}
		}
	}
}
