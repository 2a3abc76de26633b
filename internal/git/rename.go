package git

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// Renames maps each path of a commit that has since been renamed, in a later commit or in the
// index, to its path today. A copy is no rename. Neither is a move that is not staged: git does not
// see it, and to compare the files on disk would run the repository's filters.
func (r *Repo) Renames(ctx context.Context, commit string) (map[string]string, error) {
	fates, err := r.fates(ctx, "diff-index", "--cached", commit)
	maps.DeleteFunc(fates, func(_, to string) bool { return to == "" })
	return fates, err
}

// Trace follows paths that are gone through one commit after another, and maps those that lead to
// a file that is present. It finds what [Repo.Renames] misses: a file that was renamed, and then
// changed beyond recognition.
func (r *Repo) Trace(ctx context.Context, gone []string, present func(name string) bool) map[string]string {
	fates, err := r.fates(ctx, "diff-index", "--cached", "HEAD")
	if err != nil {
		return nil
	}
	next := func(name string) string {
		if _, known := fates[name]; !known {
			commit := r.LastChange(ctx, "HEAD", name)
			step, _ := r.fates(ctx, "diff-tree", "-r", commit+"^", commit) // without that commit, the trail ends
			fates[name] = ""
			maps.Copy(fates, step)
		}
		return fates[name]
	}
	traced := map[string]string{}
	for _, from := range gone {
		var trail []string
		to := from
		for to != "" && !present(to) && !slices.Contains(trail, to) {
			trail, to = append(trail, to), next(to)
		}
		if present(to) {
			traced[from] = to
		}
	}
	return traced
}

// LastChange returns the last commit up to a revision that changed or removed a file, or "" if
// git knows of none.
func (r *Repo) LastChange(ctx context.Context, revision, name string) string {
	id, _ := r.output(ctx, "rev-list", "--max-count=1", "--end-of-options", revision, "--", ":(literal)"+name)
	return strings.TrimSpace(id)
}

// Truncated reports whether the clone is shallow, so that its history may lack a rename.
func (r *Repo) Truncated(ctx context.Context) bool {
	answer, _ := r.output(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true\n"
}

// fates runs a diff, and maps each path that only its old side has to its new path, or to "".
func (r *Repo) fates(ctx context.Context, diff string, sides ...string) (map[string]string, error) {
	list := func(similarity string) (string, error) {
		options := []string{diff, "--relative", "-z", "--name-status", "--diff-filter=DR", "--find-renames=" + similarity}
		return r.output(ctx, slices.Concat(options, sides, []string{"--"})...)
	}
	listing, err := list("50%")
	if err != nil { // a partial clone lacks the old contents, but equal ids still tell an unchanged file
		if listing, err = list("100%"); err != nil {
			return nil, err
		}
	}
	fates := map[string]string{}
	for rest := records(listing); len(rest) > 0; { // a status, the old path and, for a rename, the new one
		if rest[0] == "D" {
			fates[rest[1]], rest = "", rest[2:]
		} else {
			fates[rest[1]], rest = rest[2], rest[3:]
		}
	}
	return fates, nil
}
