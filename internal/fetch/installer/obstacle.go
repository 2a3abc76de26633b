package installer

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// unenforcedBy words an install that starts from its lock and may leave it, and repairs it if that is safe.
func (c *call) unenforcedBy(install *model.Install, m locks.Tool, p project, how stance, typed string) {
	install.Verdict, install.Subject = model.Unenforced, p.lock
	install.Message = "`" + typed + "` does not enforce " + p.lock + ": if that is out of date, it picks new versions instead of failing"
	if how == departs {
		install.Message = "`" + typed + "` does not enforce " + p.lock + ": as it is called, it is free to pick other versions"
	}
	use := "use `" + m.Enforce + "`"
	if install.Help = c.obstacle(m, p, typed, use); install.Help != "" {
		return
	}
	if install.Help, install.Suggestion = use, c.enforcing(m, how, typed); install.Suggestion == nil && how == departs {
		install.Help += ", with no option or setting against that; " + testsOtherVersions
	}
}

// obstacle returns the help for an install that would fail, or miss its purpose, if it only enforced its lock; or else "".
func (c *call) obstacle(m locks.Tool, p project, typed, use string) string {
	lock := c.lockAt(p.lock)
	switch {
	case lock == nil:
		return "once " + p.lock + " can be read, " + use
	case !c.inStep(lock):
		return p.lock + " may be out of date: " + lock.RelockHelp() + ", and then " + use
	case c.purpose().maintains && (c.Job.Kind == model.Standalone || !strings.HasSuffix(typed, " run")), c.inspects(p.lock):
		return use + "; if it is there to update or check the lock, " + ignoreIt
	case c.Conditional && c.installedBefore(p.lock, model.Fixed):
		return "drop this fallback, so that a lock which is out of date fails the job"
	case c.Name == "npm" && (c.installedBefore(p.lock, model.Unenforced) || c.installedBefore(p.lock, model.Fixed)):
		return use + " for the job's first install; a second one would delete what that has installed"
	}
	if editor := c.manifestEditor(m, p); editor != nil {
		return "`" + editor.Name + "` may change the project before it: commit that change, and " + use + "; " + testsOtherVersions
	}
	if manifest := c.notCopied(lock, p); manifest != "" {
		return "COPY " + manifest + " before it, as the lock is checked against that too, and " + use
	}
	if needed := c.lockLacks(m, lock); needed != "" {
		return needed + ", and then " + use
	}
	return ""
}

// inStep reports whether a lock surely fits its manifests.
func (r *reader) inStep(lock *model.Lock) bool {
	fits, known := r.fitting[lock]
	if !known {
		fits = len(lock.Omitted) == 0 &&
			!slices.ContainsFunc(lock.Stamps, func(s model.Stamp) bool { return s.Recorded.Value != s.Actual }) &&
			!slices.ContainsFunc(lock.Manifests, func(m *model.Manifest) bool {
				return m.Outdated || slices.ContainsFunc(m.Requirements, func(r model.Requirement) bool { return r.Fit != model.Met })
			})
		r.fitting[lock] = fits
	}
	return fits
}

// inspects reports whether the job asks git what has become of a lock.
func (c *call) inspects(lock string) bool { return c.purpose().shownToGit[path.Base(lock)] }

// installedBefore reports whether one of the job's last installs is from a lock, with a verdict.
func (c *call) installedBefore(lock string, verdict model.Verdict) bool {
	return slices.ContainsFunc(c.installs[max(len(c.installs)-maxLookBack, 0):], func(i *model.Install) bool {
		return i.Command.Job == c.Job && i.Command.Span != c.Span && i.Verdict == verdict && slices.Contains(i.Locks, lock)
	})
}

// maxLookBack bounds the earlier commands and installs that are searched, which keeps a job's cost linear.
const maxLookBack = 500

// manifestEditor returns an earlier command of the job that may have changed a project's manifest or lock, or nil.
func (c *call) manifestEditor(m locks.Tool, p project) *model.Command {
	earlier := c.Job.Commands[max(c.index-maxLookBack, 0):c.index]
	for job := c.Job; ; earlier = job.Commands[max(len(job.Commands)-maxLookBack, 0):] {
		for _, other := range earlier {
			if !leavesProject(other) && mayEdit(other, c.Name, m.Manifests[0], p.lock) {
				return other
			}
		}
		if job = job.Parent; job == nil {
			return nil
		}
	}
}

// leavesProject reports whether a command only looks as if it changed a project.
func leavesProject(c *model.Command) bool {
	return c.Is("git checkout") || slices.ContainsFunc(c.Args, func(w model.Word) bool { return argv.Set("global -g --global tool").Has(w.Value) })
}

// notCopied returns a manifest of a workspace that an image lacks when the command runs, or "".
func (c *call) notCopied(lock *model.Lock, p project) string {
	// Each of NuGet's projects has its own lock, and Bun 1.5 passes over a member that is not there.
	if c.Job.Kind != model.ImageStage || lock.Ecosystem == model.NuGet || c.Name == "bun" && !c.namesOldBun(p) {
		return ""
	}
	root := c.workspaceRoot(p)
	for _, m := range lock.Manifests {
		below, _ := filepath.Rel(lock.File.Dir(), m.File.Path) // both are relative to the root
		if c.fileAt(root, filepath.ToSlash(below)) == nil {
			return m.File.Path
		}
	}
	return ""
}

var oldBun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)bun(_version)?[-:@= ]"?v?(0\.|1\.[0-4]\b)`) })

// namesOldBun reports whether the command's file or the project's manifest asks for a Bun before 1.5.
func (c *call) namesOldBun(p project) bool {
	return slices.ContainsFunc([]*engine.File{c.Span.File, c.fileAt(c.workspaceRoot(p), js.ManifestName)}, func(f *engine.File) bool {
		return f != nil && oldBun().MatchString(f.Text())
	})
}

// resolvesOtherwise has, by program, the options and variables under which a lock that was made without them does not fit.
var resolvesOtherwise = map[string]argv.Set{
	"uv": "--no-sources --no-sources-package --exclude-newer --exclude-newer-package --prerelease --fork-strategy --no-config --config-file " +
		"--index --default-index --index-url --extra-index-url --find-links UV_NO_SOURCES UV_EXCLUDE_NEWER UV_PRERELEASE UV_RESOLUTION " +
		"UV_NO_CONFIG UV_INDEX UV_DEFAULT_INDEX UV_INDEX_URL UV_EXTRA_INDEX_URL UV_FIND_LINKS",
	"dotnet": "-r --runtime -a --arch --os --ucr --use-current-runtime --self-contained --sc",
	"deno":   "-e --entrypoint --import-map JSR_URL",
	"cargo":  "--config -Z",
	"pnpm":   "--lockfile-dir --ignore-workspace --merge-git-branch-lockfiles",
	"pipenv": "-r --requirements -e --editable",
	"dart":   "PUB_HOSTED_URL", "flutter": "PUB_HOSTED_URL",
}

// lockLacks says what must be done to a lock before this command can enforce it, or returns "".
func (c *call) lockLacks(m locks.Tool, lock *model.Lock) string {
	args := c.Args
	if c.Is("uv run") { // what follows is for the program that it runs
		ordered := argv.Syntax{Valued: argv.UVValued, Ordered: true}
		_, line := ordered.Parse(args).Then(ordered)
		args = args[:len(args)-len(line.Operands)]
	}
	for name := range strings.FieldsSeq(string(resolvesOtherwise[c.Name])) {
		given := func(w model.Word) bool { return w.Value == name || strings.HasPrefix(w.Value, name+"=") }
		if c.Env[name].Value != "" || slices.ContainsFunc(args, given) {
			return "make sure that " + lock.File.Path + " is made with the same " + name
		}
	}
	switch {
	case m.Name == "yarn" && strings.Contains(m.Enforce, "--immutable") != (lock.Format == "yarn-berry"):
		return "write " + lock.File.Path + " again with the Yarn that runs here"
	case lock.Ecosystem == model.RubyGems && !forAnyLinux(lock):
		return "run `" + locks.In(lock.File.Dir(), "bundle lock --add-platform x86_64-linux") + "`"
	case lock.Ecosystem == model.Mise && !strings.Contains(lock.File.Text(), "platforms.linux-"):
		return lock.RelockHelp()
	}
	return ""
}

// forAnyLinux reports whether Bundler, which adds no platform to a frozen lock, can install it on Linux.
func forAnyLinux(lock *model.Lock) bool {
	_, rest, _ := strings.Cut(lock.File.Text(), "\nPLATFORMS")
	platforms, _, _ := strings.Cut(rest, "\nDEPENDENCIES")
	return strings.Contains(platforms, "ruby") || strings.Contains(platforms, "linux")
}
