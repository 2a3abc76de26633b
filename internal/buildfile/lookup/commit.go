// Package lookup asks servers for the commits and hashes that repairs write, and finds the places for them.
package lookup

import (
	"context"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/version/gittag"
)

// Commit returns the commit of a tag or branch, and the name that says most exactly which release that is.
// HEAD, or no revision, means the default branch, and gets no name.
func Commit(ctx context.Context, remote engine.Remote, repository engine.Repository, revision string) (commit, name string, err error) {
	if repository.Head = revision == "" || strings.EqualFold(revision, "HEAD"); repository.Head {
		revision = "HEAD"
	}
	refs, err := remote.Refs(ctx, repository)
	if err != nil {
		return "", "", err
	}
	ref, found := refs.Find(revision)
	switch {
	case !found:
		return "", "", engine.Unpinnable("the repository has no tag or branch " + revision)
	case repository.Head:
		return ref.Commit, "", nil
	}
	return ref.Commit, gittag.MostSpecific(refs, shortName(revision), ref.Commit), nil
}

func shortName(revision string) string {
	return strings.TrimPrefix(strings.TrimPrefix(revision, "refs/tags/"), "refs/heads/")
}
