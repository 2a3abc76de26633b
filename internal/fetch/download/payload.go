package download

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A use is what a job does with a download. Higher ones are graver.
type use int

const (
	untraced use = iota
	// read is a use as data, which makes it no input of the build.
	read
	// prepared is made executable or put on the path. A check may still come before it is run.
	prepared
	used
	run
)

// A payload is one download on its way through a job.
type payload struct {
	answer  bool // as in [fetch]
	command *model.Command
	url     model.Word
	// path is where it was first saved, and repository says that this is a clone.
	path       string
	repository bool
	// target is where its own command puts it, as that names it.
	target string
	// choice picks the tag or branch of a repository. live says that the job pulls it, pushes it or picks more than one.
	choice choice
	live   bool
	// several says that path is a pattern for files whose names are not known.
	several bool
	// paths are those of the files that it has been put in.
	paths []string
	// alternative is a download to the same path in another branch, as where wget stands in for curl.
	alternative *payload

	use use
	how string // as in "is unpacked"
	// stranger is the first command that is given it and of which nothing is known.
	stranger *model.Command
	// searched says that it has been read as data, but lies where a build may pick it up.
	searched bool
	// key says that it is a signing key, and fingerprinted that the job names a fingerprint after fetching it.
	key, fingerprinted bool
	// suspected says that its own command is not known, and may not fetch it at all.
	suspected bool
	// advice says how to pin it, for a program that has a way of its own.
	advice string
	// plugin is the name under which it is installed as one.
	plugin string

	// pinned says that its address or ADD fixes its content, and checks are the commands that verify it.
	pinned bool
	checks []*model.Command
	// blind are those of the checks whose hash the repository does not give.
	blind []*model.Command
	// guarded says that one of the checks has been seen to stand before a use.
	guarded bool
	// unknown says why it cannot be told whether it is verified, and badCheck why a check of it is worth nothing.
	unknown  string
	badCheck *engine.Note
}

// pin notes the commit, branch or tag at which a download is taken.
func (p *payload) pin(revision string) {
	if model.IsCommit(revision) {
		p.pinned = true
	} else if strings.HasPrefix(revision, "$") {
		p.unknown = "the repository does not say whether the revision is a commit"
	}
}

// verified reports whether it is pinned, or has a check that is not known to be worthless.
func (p *payload) verified() bool { return p.pinned || len(p.checks) > 0 }

// note records a use by the current command, unless the download has been verified by then.
func (t *tracker) note(p *payload, u use, how string) {
	if p != nil && u > p.use && (u == read || p.use >= used || !t.trusted(p)) {
		p.use, p.how = u, how
		t.note(p.alternative, u, how)
	}
}
