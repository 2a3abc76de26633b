package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The ids of the empty file and the empty tree, in SHA-1 and in SHA-256 repositories.
var emptyTreeByEmptyBlob = map[string]string{
	"e69de29bb2d1d6434b8b29ae775ad8c2e48c5391":                         "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
	"473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}

// Committing returns the repository with the index that is being committed. For `git commit --all`
// or `git commit FILE` that is a temporary one, which git names to its hooks.
func (r *Repo) Committing(ctx context.Context) (*Repo, error) {
	index := os.Getenv("GIT_INDEX_FILE")
	if index == "" {
		return r, nil
	}
	if !filepath.IsAbs(index) {
		index = filepath.Join(r.Top, index)
	}
	own, err := r.output(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	// A hook may go on to check another repository, such as a submodule. The variable is not meant for that one.
	head := filepath.Join(filepath.Dir(index), "HEAD")
	if !exists(index) || exists(head) && !sameFile(head, filepath.Join(strings.TrimSuffix(own, "\n"), "HEAD")) {
		return r, nil
	}
	return &Repo{Dir: r.Dir, Top: r.Top, index: index}, nil
}

// Staged lists, sorted, the files that a commit of the index would hold.
func (r *Repo) Staged(ctx context.Context) (*Listing, error) {
	output, err := r.output(ctx, "ls-files", "-z", "-t", "--stage")
	if err != nil {
		return nil, err
	}
	l := parseListing(output, true)
	for blob, tree := range emptyTreeByEmptyBlob {
		if !strings.Contains(output, " "+blob+" ") {
			continue
		}
		// `git add --intent-to-add` enters a file as empty, though no commit takes it. Only a diff tells the two apart.
		added, err := r.output(ctx, "diff-index", "--cached", "--ita-invisible-in-index", "--ignore-submodules=none", "--relative", "--name-only", "-z", tree, "--")
		if err != nil {
			return nil, err
		}
		l.Paths = records(added)
	}
	slices.Sort(l.Paths)
	l.Paths = slices.Compact(l.Paths) // a file in conflict has several entries
	return l, nil
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Lstat(a)
	second, secondErr := os.Lstat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
