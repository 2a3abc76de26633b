package jobs

import (
	"hash/maphash"
	"slices"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A Task follows one part of the repository. Tasks run in parallel.
type Task struct {
	// File keeps the result for later snapshots, under Part. With no file it is not kept.
	File   *engine.File
	Part   string
	Follow func(*script.View) []*model.Job
}

// A result is what a task came to, and what that depends on.
type result struct {
	jobs    []*model.Job
	view    *script.View
	listing uint64
}

// results keeps with a file what its tasks came to.
var results = &engine.Parser[*sync.Map]{Parse: func(*engine.Reading) (*sync.Map, error) { return &sync.Map{}, nil }}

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

// Run follows the task by itself.
func (t Task) Run(s *engine.Snapshot) []*model.Job { return t.run(s, listing(s)) }

// run follows the task, unless an earlier snapshot has and nothing that it read has changed.
func (t Task) run(s *engine.Snapshot, listing uint64) []*model.Job {
	kept := &sync.Map{}
	if t.File != nil {
		if memo, err := results.Peek(t.File); err == nil {
			kept = memo
		}
	}
	if earlier, ok := kept.Load(t.Part); ok && earlier.(result).listing == listing && earlier.(result).view.Replay(s) {
		return earlier.(result).jobs
	}
	view := script.NewView(s)
	jobs := t.Follow(view)
	for _, job := range jobs {
		for _, text := range slices.Concat(job.Unread, job.Unparsed) {
			view.Comment(text.Span) // which of it is a comment cannot be told
		}
	}
	view.Close()
	kept.Store(t.Part, result{jobs, view, listing})
	return jobs
}
