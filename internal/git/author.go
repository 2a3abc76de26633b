package git

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
)

// GitDir returns the directory of git's own files, which all work trees of a clone share.
func (r *Repo) GitDir(ctx context.Context) (string, error) {
	answer, err := r.output(ctx, "rev-parse", "--git-common-dir")
	dir := strings.TrimSuffix(answer, "\n")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(r.Dir, dir)
	}
	return dir, err
}

// HeadTime returns when HEAD was committed, in seconds since 1970.
func (r *Repo) HeadTime(ctx context.Context) (int64, error) {
	answer, err := r.output(ctx, "log", "-1", "--no-show-signature", "--format=%ct", "HEAD", "--")
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(strings.TrimSpace(answer), 10, 64)
}

// UserEmail returns the user's address, or "" if git knows none.
func (r *Repo) UserEmail(ctx context.Context) string {
	answer, _ := r.output(ctx, "config", "user.email") // it fails if that is not set
	return strings.TrimSpace(answer)
}

// LastCommitter returns the address of whoever last committed a file, if HEAD has that file.
func (r *Repo) LastCommitter(ctx context.Context, name string) (email string, tracked bool, err error) {
	if listing, err := r.output(ctx, "ls-tree", "HEAD", "--", name); err != nil || listing == "" {
		return "", false, err
	}
	answer, err := r.output(ctx, "log", "-1", "--no-show-signature", "--format=%ce%n%P", "HEAD", "--", name)
	email, parents, _ := strings.Cut(strings.TrimSpace(answer), "\n")
	// The oldest commit of a shallow clone seems to have added every file.
	if err == nil && parents == "" && r.Truncated(ctx) {
		err = errors.New("the clone is shallow; run `git fetch --unshallow`")
	}
	return email, true, err
}
