package installer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/npm"
)

const (
	ignoreIt           = "put `# lockcheck:ignore locked-install REASON` above the command"
	testsOtherVersions = "if the job is there to test other versions, " + ignoreIt
)

// fromRoot returns a command as it is typed at the root of the repository, for a directory that may be unknown.
func fromRoot(dir, command string) string { return locks.In(cmp.Or(dir, "."), command) }

// createHelp says how a project gets its first lock.
func (c *call) createHelp(m locks.Tool, p project) string {
	help := "run `" + fromRoot(p.dir, m.Create) + "` and " + format.CommitHelp(c.snapshot, path.Join(p.dir, m.Locks[0]))
	if m.Name == npm.Tool.Name && c.settingIn(p.at, js.NpmSettings, "package-lock") == off {
		return "remove package-lock=false from .npmrc, " + help
	}
	return help
}

// here returns the directory of the repository in which the command runs, or else the root.
func (c *call) here() string {
	if dir, presence := c.Locate(c.snapshot, "."); presence == model.Present && dir != "" {
		return dir
	}
	if c.Job.Kind == model.ImageStage {
		return c.Span.File.Dir()
	}
	return "."
}

// serves reports whether the command could use a lock where it runs. A requirements file can be named from anywhere.
func (c *call) serves(lock *model.Lock) bool {
	_, within := model.Within(path.Join("/", c.here()), path.Join("/", lock.File.Dir()))
	return within || lock.Format == "pip"
}

// followsMatrix reports whether a CI job's matrix chooses one of the packages, or its version.
func (c *call) followsMatrix(specs []model.Word) bool {
	return slices.ContainsFunc(specs, func(w model.Word) bool {
		return strings.Contains(w.Span.Text(), "matrix.") || strings.Contains(w.Origin.Text(), "matrix.") ||
			(w.Varies || !w.Known()) && strings.Contains(c.Span.Text(), "matrix.")
	})
}

func itOrThem(names []string) string {
	if len(names) == 1 {
		return "it"
	}
	return "them"
}

func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = locks.Quote(name)
	}
	return strings.Join(quoted, " ")
}
