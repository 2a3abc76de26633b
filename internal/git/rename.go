package git

import (
	"context"
	"slices"
)

// Renames maps each path of a commit that has since been renamed, in a later commit or in the
// index, to its path today. A copy is no rename. Neither is a move that is not staged: git does not
// see it, and to compare the files on disk would run the repository's filters.
func (r *Repo) Renames(ctx context.Context, commit string) (map[string]string, error) {
	renames, err := r.renames(ctx, commit, "--find-renames")
	if err != nil { // a partial clone lacks the old contents, but equal ids still tell an unchanged file
		return r.renames(ctx, commit, "--find-renames=100%")
	}
	return renames, nil
}

func (r *Repo) renames(ctx context.Context, commit, similarity string) (map[string]string, error) {
	listing, err := r.output(ctx, "diff-index", "--cached", "--relative", "-z", "--name-status", "--diff-filter=R", similarity, commit, "--")
	if err != nil {
		return nil, err
	}
	renames := map[string]string{}
	for record := range slices.Chunk(records(listing), 3) { // status, old path, new path
		renames[record[1]] = record[2]
	}
	return renames, nil
}
