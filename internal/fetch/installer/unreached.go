package installer

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format"
)

// AllInstalls is off by default because what no job reaches is run by hand, perhaps to update the lock.
var AllInstalls = &engine.Setting{
	Owner: "locked-install", Key: "all-installs", Kind: engine.BoolSetting, Strict: &engine.Value{Bool: true},
	Doc: "Also report an install that does not enforce its lock in a script, task or hook that no job reaches, " +
		"and list the later commands that a finding stands for. On under the strict preset.",
}

// reportProject reports the install of a whole project, unless no job reaches it and it may be there to update the lock.
func (c *call) reportProject(install model.Install, p project, how stance) {
	listed := install.Verdict == model.Unenforced && AllInstalls.Get(c.snapshot).Bool
	updates := how == departs || c.altered[p.lock] != ""
	scratch := jobs.IsLoneTest(c.Command) && c.Dir == format.CallerDir // its harness may start it in a project of its own
	if c.Job.Kind == model.Standalone && install.Verdict != model.Fixed && (!listed || updates || scratch) {
		return
	}
	if reported := c.report(install); listed {
		c.unenforced[c.Command] = reported
	}
}

// settled reports whether an earlier install of the job, under a key of [history.synced], answers for this command.
// If neither enforces the lock, the finding of the earlier one lists this one.
func (c *call) settled(key string, how stance) bool {
	earlier := c.synced[key]
	if !c.follows(earlier) {
		return false
	}
	first := c.unenforced[earlier]
	switch {
	case first == nil, how <= obeys:
	case c.judgedElsewhere[earlier]: // its finding is another job's, which may never come here
		return false
	default:
		first.Related = append(first.Related, engine.Note{Span: c.Span, Message: "this does not enforce it either"})
	}
	return true
}
