package engine

import (
	"context"
	"iter"
)

// A revision is a [Source] that has a history.
type revision interface {
	Versions(ctx context.Context, name string) iter.Seq2[string, error]
}

// Versions yields a file as each commit left it, from the oldest up to the snapshot's own, or nothing
// unless the snapshot is of a commit. An error stands for a part of the history that cannot be read.
func (s *Snapshot) Versions(ctx context.Context, name string) iter.Seq2[*File, error] {
	return func(yield func(*File, error) bool) {
		source, ok := s.untraced().source.(revision)
		if !ok {
			return
		}
		for content, err := range source.Versions(ctx, name) {
			if !yield(NewFile(name, []byte(content)), err) {
				return
			}
		}
	}
}
