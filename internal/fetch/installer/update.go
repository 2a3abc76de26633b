package installer

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/cargo"
	"github.com/lockcheck/lockcheck/internal/locks/composer"
	"github.com/lockcheck/lockcheck/internal/locks/ruby/bundler"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file follows commands that change a lock. That is a fault only if the job builds with the result.

// A purpose is what a job does as a whole.
type purpose struct {
	// maintains says that it exists to update the locks, or may.
	maintains bool
	// lastBuild is the index of the last command that may use installed packages, or -1.
	lastBuild int
	// shownToGit has the name of each file that a git command of the job is given.
	shownToGit map[string]bool
}

const (
	// committers are the actions that commit what a job has changed.
	committers argv.Set = "create-pull-request git-auto-commit-action add-and-commit github-push-action pull-request commit-action ghcommit-action"
	// Neither these programs nor these verbs of a package manager use what is installed.
	clerks        argv.Set = "git gh glab diff cmp jq cp mv tee head tail date wc sort"
	clericalVerbs argv.Set = "mod get work lock export outdated audit list ls tree show config dedupe"
)

func purposeOf(job *model.Job) purpose {
	p := purpose{lastBuild: -1, shownToGit: map[string]bool{}, maintains: job.Kind == model.Standalone || slices.ContainsFunc(job.Actions, func(action model.Text) bool {
		name, _, _ := strings.Cut(action.Value, "@")
		return committers.Has(path.Base(name))
	})}
	for i, c := range job.Commands {
		p.maintains = p.maintains || job.Kind != model.ImageStage && (c.Is("git commit") || c.Is("gh pr create"))
		if builds(c) {
			p.lastBuild = i
		}
		if c.Name == "git" {
			for _, arg := range c.Args {
				p.shownToGit[path.Base(arg.Value)] = true
			}
		}
	}
	if job.Kind == model.ImageStage || job.Kind == model.DevContainer { // what it installs is its product
		p.lastBuild = len(job.Commands)
	}
	return p
}

func builds(c *model.Command) bool {
	known := installerOf[c.Name]
	if known == nil || known.verbs == nil {
		return !quiet.Has(c.Name) && !clerks.Has(c.Name)
	}
	line := known.verbs.parse(c)
	return !clericalVerbs.Has(line.First()) && said(line, known.verbs.updates) == "" && said(line, known.verbs.relocks) == ""
}

// buildsWithIt reports whether the job goes on to use what the command changes, and does not exist to commit it.
func (c *call) buildsWithIt() bool {
	first := c.Command
	for first.Caller != nil {
		first = first.Caller
	}
	actionFollows := slices.ContainsFunc(c.Job.Actions, func(action model.Text) bool {
		return action.Span.File == first.Span.File && action.Span.Start > first.Span.Start && !strings.Contains(action.Value, "/upload-artifact@")
	})
	return !c.purpose().maintains && (c.index < c.purpose().lastBuild || actionFollows)
}

// keepsVersions has, by tool, the options with which an update leaves the choice of versions to the repository.
var keepsVersions = map[string]argv.Set{
	cargo.Tool.Name: "--precise -w --workspace --offline --locked --frozen", composer.Tool.Name: "--lock", bundler.Tool.Name: "--ruby --bundler",
}

// update judges a command such as `npm update` or `uv add`, which chooses versions on the day.
func (c *call) update(m locks.Tool, line argv.Line, dir, typed string) {
	line.Shift()
	switch p := c.find(m, dir); {
	case m.Ecosystem.Name == model.NPM && line.Has("-g --global"):
		if len(line.Operands) == 0 {
			c.unknown(model.NPM, typed, "the repository does not say which packages `"+typed+" -g` finds to update").Isolated = true
		}
		c.nodePackages(typed+" -g", line.Operands)
	case line.Has(keepsVersions[m.Name]):
	case c.buildsWithIt():
		delete(c.proofs, p.lock)
		c.unlocks(m, p, typed)
	}
}

// unlocks reports a command that puts versions of the day in place of a project's lock.
func (c *call) unlocks(m locks.Tool, p project, typed string) {
	commit := "commit " + p.lock
	if p.lock == "" {
		commit = format.CommitHelp(c.snapshot, path.Join(p.dir, m.Locks[0]))
	}
	install := c.report(model.Install{
		Ecosystem: m.Ecosystem.Name, Verdict: model.Floating, Subject: cmp.Or(p.lock, p.manifest, typed),
		Message: "`" + typed + "` picks new versions on every run, and the job builds with them",
		Help:    "run it by hand, " + commit + ", and drop it here; " + testsOtherVersions,
	})
	if p.lock != "" {
		install.Locks = []string{p.lock}
	}
}

// relock notes a command that writes a lock and installs nothing.
func (c *call) relock(m locks.Tool, line argv.Line, dir, typed string) {
	p := c.find(m, dir)
	keeps := c.proven(p) || line.Has("--check --check-exists --locked --frozen --frozen-lockfile --script")
	if p.lock != "" && (!keeps || line.Has("-U --upgrade -P --upgrade-package --update --regenerate")) {
		c.alter(p.lock, "`"+typed+"` has rewritten")
	}
}

// alter notes what has happened to a lock, which an earlier install then settles no more.
func (h *history) alter(lock, what string) {
	h.altered[lock] = what
	maps.DeleteFunc(h.synced, func(key string, _ *model.Command) bool { return strings.HasSuffix(key, " "+lock) })
}

// noteLockFiles follows commands that take a lock away, or show that it is as it was committed.
func (c *call) noteLockFiles() {
	switch {
	case c.Name == "rm", c.Name == "unlink", c.Name == "mv":
		operands := argv.Syntax{}.Parse(c.Args).Operands
		for i, operand := range operands {
			if !tools.Claims(path.Base(operand.Value)) {
				continue
			}
			if name, presence := c.Locate(c.snapshot, operand.Value); presence == model.Present && c.Name == "mv" && i == len(operands)-1 {
				delete(c.altered, name)
			} else if presence == model.Present {
				c.alter(name, "`"+c.Name+"` has removed")
			}
		}
	case len(c.altered) == 0:
	case c.Is("git diff --exit-code") && c.Unheeded:
	case c.Is("git diff --exit-code"), c.Is("git diff --quiet"), c.Is("git checkout"), c.Is("git restore"), c.Is("git reset --hard"), c.Is("git stash"):
		named := slices.DeleteFunc(argv.Syntax{}.Parse(c.Args).Operands[1:], func(w model.Word) bool { return w.Value == "HEAD" })
		maps.DeleteFunc(c.altered, func(lock, _ string) bool {
			return len(named) == 0 || slices.ContainsFunc(named, func(w model.Word) bool { return w.Value == "." || path.Base(w.Value) == path.Base(lock) })
		})
	}
}

// reportAltered reports an install from a lock that the job has removed or rewritten, if it is one.
func (c *call) reportAltered(m locks.Tool, p project, typed string) bool {
	what := c.altered[p.lock]
	if what == "" || c.purpose().maintains {
		return false
	}
	c.report(model.Install{
		Ecosystem: m.Ecosystem.Name, Verdict: model.Unenforced, Subject: p.lock, Locks: []string{p.lock},
		Message: "`" + typed + "` does not install " + p.lock + " as it is committed: " + what + " it",
		Help:    "leave the lock as it is, and use `" + m.Enforce + "`; " + testsOtherVersions,
	})
	return true
}
