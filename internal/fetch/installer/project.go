package installer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A stance is how a command treats the project's lock.
type stance int

const (
	// trusts installs from the lock whether or not it fits the manifest, and fails without one.
	trusts stance = iota
	// requires installs from the lock, and fails unless there is one that fits.
	requires
	// obeys does the same if there is a lock.
	obeys
	// consults starts from the lock, and picks other versions where that does not fit the manifest.
	consults
	// departs is told that it need not keep to the lock.
	departs
	// unknownStance has options that the repository does not give.
	unknownStance
)

// A project is where a command finds its manifest and lock, as paths of the repository.
type project struct {
	// dir is empty if the command's directory is not known to be in the repository.
	dir, manifest, lock string
	// at is its directory as the command sees it.
	at string
	// expected says what there is at the place where the lock should be.
	expected model.Presence
}

// find looks for the project from a directory upwards, as the tools do.
func (c *call) find(m locks.Tool, dir string) project {
	p := project{at: c.Abs(dir)}
	for at := range above(p.at) {
		for _, name := range slices.Concat(m.Manifests[:1], m.Locks) {
			if found := c.match(at, name); found != "" && p.dir == "" {
				p.dir, p.at = path.Dir(found), at
				c.snapshot.Need(found)
			}
		}
		// A directory that the repository lacks is one that the job has made, with a project of its own.
		if _, presence := c.Mounts.Locate(c.snapshot, at); p.dir != "" || presence != model.Present && c.Job.Kind != model.ImageStage {
			break
		}
	}
	_, p.expected = c.Mounts.Locate(c.snapshot, path.Join(p.at, m.Locks[0]))
	if p.dir == "" {
		return p
	}
	if c.Job.Kind == model.ImageStage {
		p.expected = model.Missing // the manifest was traced, so its lock would lie beside it
	}
	if name := path.Join(p.dir, m.Manifests[0]); c.snapshot.Listed(name) {
		p.manifest = name
	} else if strings.Contains(m.Manifests[0], "*") {
		p.manifest = c.match(p.at, m.Manifests[0])
	}
	for dir := range format.Upward(p.dir) {
		for _, name := range m.Locks {
			if name = path.Join(dir, name); c.snapshot.Listed(name) && (dir == p.dir || c.covers(name, p.manifest)) {
				p.lock = name
				return p
			}
		}
	}
	return p
}

// match returns the first file of the repository that the command finds in a directory under a name, which may hold a star.
func (c *call) match(dir, pattern string) string {
	names := []string{pattern}
	if strings.Contains(pattern, "*") {
		names = nil
		for m, n := c.Mounts, 0; m != nil && n < maxMounts; m, n = m.Earlier, n+1 {
			if rest, within := model.Within(dir, m.At); within && m.Source != "" {
				names = append(names, c.snapshot.Glob(path.Join(m.Source, rest), pattern)...)
			} else if matched, _ := path.Match(pattern, path.Base(m.At)); matched { // a file that is copied by itself
				names = append(names, m.At)
			}
		}
		for i, name := range names {
			names[i] = path.Base(name)
		}
		slices.Sort(names)
	}
	for _, name := range names {
		if found, presence := c.Mounts.Locate(c.snapshot, path.Join(dir, name)); presence == model.Present {
			return found
		}
	}
	return ""
}

// workspaceRoot returns the directory of a project's lock, or else its own, as the command sees it.
func (c *call) workspaceRoot(p project) string {
	for dir := range above(p.at) {
		if p.lock != "" && c.fileAt(dir, path.Base(p.lock)) != nil {
			return dir
		}
	}
	return p.at
}

// installProject judges a command, written as typed, that installs a whole project.
func (c *call) installProject(m locks.Tool, p project, how stance, typed string) {
	if c.reportAltered(m, p, typed) {
		return
	}
	install := model.Install{Ecosystem: m.Ecosystem.Name}
	if p.lock != "" {
		install.Locks = []string{p.lock}
	}
	if how == consults && c.proven(p) {
		how = obeys
	}
	switch arrives := c.arrives(p); {
	case arrives == model.Missing && (how > requires || !c.unknownWriter):
		install.Verdict, install.Subject = model.Unenforced, p.lock
		install.Message = "`" + typed + "` picks new versions on every run, as " + p.lock + " is not copied into the image before it"
		install.Help = "COPY it with the manifest, and keep it out of .dockerignore"
		if how <= requires {
			install.Verdict, install.Message = model.LockMissing, "`"+typed+"` calls for "+p.lock+", which is not copied into the image before it"
		} else if how > obeys {
			install.Help += "; then use `" + m.Enforce + "`"
		}
	case arrives == model.Missing, arrives == model.Elsewhere && how == obeys:
		c.unknown(m.Ecosystem.Name, p.lock, p.lock+" cannot be traced into the image").Locks = install.Locks
		return
	case p.lock != "" && how <= obeys, how <= requires && p.expected != model.Missing: // it keeps to a lock, or fails
		if m.Ecosystem.Name == model.PyPI {
			c.hashed[p.lock] = true
		}
		if how != trusts && !c.proven(p) {
			c.prove(m, p)
		}
	case how <= requires:
		c.absent(m.Ecosystem.Name, m.Locks[0], path.Join(p.dir, m.Locks[0]), p.expected, c.createHelp(m, p))
		return
	case how == unknownStance:
		c.unknown(m.Ecosystem.Name, typed, "some options of `"+typed+"` come from outside the repository").Locks = install.Locks
		return
	case p.dir == "" && jobs.IsLoneTest(c.Command): // on a project that the test writes
		return
	case p.dir == "" && (p.expected != model.Missing || c.unknownWriter):
		c.unknown(m.Ecosystem.Name, typed, "the directory of `"+typed+"` cannot be traced to a project of the repository")
		return
	case p.lock == "" && c.snapshot.Absent(path.Join(p.dir, m.Manifests[0])):
		c.unknown(m.Ecosystem.Name, typed, path.Join(p.dir, m.Manifests[0])+" is not in this checkout")
		return
	case p.lock == "" && !c.hasDependencies(m, p):
		return
	case p.lock == "":
		install.Verdict, install.Subject = model.Floating, cmp.Or(p.manifest, path.Join(p.dir, m.Manifests[0]))
		install.Message = "`" + typed + "` picks new versions for " + install.Subject + " on every run, as there is no " + m.Locks[0]
		install.Cause = install.Subject + " has no lock"
		if install.Help = c.createHelp(m, p); how != obeys {
			install.Help += "; then use `" + m.Enforce + "`"
		}
	default:
		c.unenforcedBy(&install, m, p, how, typed)
	}
	c.reportProject(install, p, how)
}

// hasDependencies reports whether a manifest may ask for any package.
func (c *call) hasDependencies(m locks.Tool, p project) bool {
	file := c.snapshot.File(p.manifest)
	return file == nil || m.NeedsNothing == nil || !m.NeedsNothing(file) || m.WorkspaceFile != "" && c.snapshot.Listed(path.Join(p.dir, m.WorkspaceFile))
}
