package download

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

const fetchHead = "FETCH_HEAD"

// fromOtherRemote follows the git commands that bring in a branch of a remote which the job has added or fetched.
func (t *tracker) fromOtherRemote(c *model.Command, dir, verb string, line argv.Line) {
	if len(line.Operands) == 0 {
		return
	}
	first, atCommit := line.Operands[0], slices.ContainsFunc(argv.Strings(line.Operands), model.IsCommit)
	switch {
	case verb == "fetch":
		if t.remotes[fetchHead] = t.remotes[first.Value]; t.isAddress(first.Value) {
			t.remotes[fetchHead] = first
		}
		if atCommit {
			delete(t.remotes, fetchHead)
		}
	case verb == "pull" && !atCommit:
		t.bringIn(c, t.remotes[first.Value], line.Operands[1:])
	case argv.Set("checkout switch reset merge rebase cherry-pick").Has(verb) && t.cloneAt(dir) == nil:
		for _, operand := range line.Operands {
			if name, _, isBranch := strings.Cut(operand.Value, "/"); isBranch || name == fetchHead {
				t.bringIn(c, t.remotes[name], nil)
			}
		}
	}
}

func (t *tracker) bringIn(c *model.Command, url model.Word, revisions []model.Word) {
	if !t.isAddress(url.Value) || isThisRepository(url.Value) {
		return
	}
	p := t.start(c, url)
	p.repository, p.advice = true, "fetch and name a full commit in place of the branch"
	for _, revision := range revisions {
		p.pin(revision.Value)
	}
	if slices.ContainsFunc(t.job.Commands[t.index:], func(later *model.Command) bool { return later.Is("git push") }) {
		p.unknown = "the job pushes, so it may be there to keep a branch up to date"
	}
	t.note(p, used, "is copied in")
}
