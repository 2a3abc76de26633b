package git

import (
	"context"
	"slices"
)

// Untracked lists, sorted, the files that are neither tracked nor ignored.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	listing, err := r.output(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return slices.Sorted(slices.Values(records(listing))), err
}
