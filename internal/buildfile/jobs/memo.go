package jobs

import (
	"hash/maphash"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A result is what a task came to, and what that depends on.
type result struct {
	jobs    []*model.Job
	view    *script.View
	listing uint64
}

// results keeps with a file what its tasks came to.
var results engine.Memo[string, result]

var seed = maphash.MakeSeed()

// listing stands for the paths of a snapshot.
func listing(s *engine.Snapshot) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	for _, name := range s.KnownPaths() {
		h.WriteString(name)
		h.WriteByte(0)
	}
	return h.Sum64()
}

// Run follows the task by itself, and keeps nothing.
func (t Task) Run(s *engine.Snapshot, generated script.Generated) []*model.Job {
	t.File = nil
	return driver{snapshot: s, generated: generated}.run(t)
}

// run follows a task, unless an earlier snapshot has and nothing that it read has changed.
func (d driver) run(t Task) []*model.Job {
	if t.File != nil {
		if earlier, ok := results.Load(t.File, t.Part); ok && earlier.listing == d.listing && earlier.view.Replay(d.snapshot) {
			return earlier.jobs
		}
	}
	view := script.NewView(d.snapshot, d.generated)
	jobs := t.Follow(view)
	for _, job := range jobs {
		for _, text := range slices.Concat(job.Unread, job.Unparsed) {
			view.Comment(text.Span) // which of it is a comment cannot be told
		}
	}
	if view.Close(); t.File != nil {
		results.Store(t.File, t.Part, result{jobs, view, d.listing})
	}
	return jobs
}
