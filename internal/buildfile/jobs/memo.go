package jobs

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// results keeps with a file what its tasks came to.
var results engine.Memo[string, []*model.Job]

// Run follows the task by itself, and keeps nothing.
func (t Task) Run(s *engine.Snapshot, generated script.Generated) []*model.Job {
	view := script.NewView(s, generated)
	defer view.Close()
	jobs := t.Follow(view)
	for _, job := range jobs {
		for _, text := range slices.Concat(job.Unread, job.Unparsed) {
			s.Comment(text.Span) // which of it is a comment cannot be told
		}
	}
	return jobs
}

// run follows a task, unless another snapshot has and nothing that it read differs.
func (d driver) run(t Task) []*model.Job {
	if t.File == nil {
		return t.Run(d.snapshot, d.generated)
	}
	return results.Reuse(d.snapshot, t.File, t.Part, func(s *engine.Snapshot) []*model.Job { return t.Run(s, d.generated) })
}
