package engine

import (
	"context"
	"errors"
)

// A History has the parents of each commit to which a branch or tag of a repository leads.
// It lacks the commits of forks, which a host such as GitHub also serves under the repository's name.
type History map[string][]string

// A HistoryRemote is a [Remote] that can also fetch a repository's commits.
type HistoryRemote interface {
	History(ctx context.Context, repository Repository) (History, error)
}

// FetchHistory asks a remote for a history. The error is [errors.ErrUnsupported] if it is no [HistoryRemote].
func FetchHistory(ctx context.Context, remote Remote, repository Repository) (History, error) {
	if able, ok := remote.(HistoryRemote); ok {
		return able.History(ctx, repository)
	}
	return nil, errors.ErrUnsupported
}

// Has reports whether a branch or tag leads to a commit.
func (h History) Has(commit string) bool {
	_, ok := h[commit]
	return ok
}

// Precedes reports whether one commit is an ancestor of another.
func (h History) Precedes(earlier, later string) bool {
	seen := map[string]bool{}
	for queue := []string{later}; len(queue) > 0 && !seen[earlier]; queue = queue[1:] {
		for _, parent := range h[queue[0]] {
			if !seen[parent] {
				seen[parent], queue = true, append(queue, parent)
			}
		}
	}
	return seen[earlier]
}
