package git

import (
	"context"
	"errors"
	"iter"
	"strings"
)

// Versions yields what a file has held up to the tree's commit, oldest first, for [engine.Snapshot.Versions].
func (t *Tree) Versions(ctx context.Context, name string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		ids, err := t.repo.blobsOf(ctx, t.commit, name)
		if err == nil && t.repo.Truncated(ctx) {
			err = errors.New("the clone is shallow; " + fetchHelp)
		}
		if err != nil && !yield("", err) {
			return
		}
		for _, id := range ids {
			if !yield(t.objects.read(id)) {
				return
			}
		}
	}
}

// blobsOf returns the id that each commit which wrote a file gave it, oldest first.
func (r *Repo) blobsOf(ctx context.Context, commit, name string) ([]string, error) {
	path := ":(literal)" + name
	commits, err := r.output(ctx, "rev-list", "--reverse", "--topo-order", commit, "--", path)
	if err != nil {
		return nil, err
	}
	diff := r.command(ctx, "diff-tree", "--stdin", "--root", "-m", "-r", "--no-commit-id", "--diff-filter=AM", "--", path)
	diff.Stdin = strings.NewReader(commits)
	changes, err := diff.Output()
	var ids []string
	for line := range strings.Lines(string(changes)) {
		if fields := strings.Fields(line); len(fields) > 3 { // two modes, the old id and the new
			ids = append(ids, fields[3])
		}
	}
	return ids, err
}
