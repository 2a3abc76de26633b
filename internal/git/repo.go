// Package git asks git about a repository that may be hostile, without running any of its code.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoRepository says that git is not installed, or does not take the directory for a work tree.
var ErrNoRepository = errors.New("not in a git work tree")

// A Repo is a directory of a git work tree. Paths are relative to that directory.
type Repo struct {
	Dir string
	// Top is the top level of the work tree.
	Top string
	// index, unless empty, is the file that stands in for the usual index.
	index string
}

// Find returns the repository that an absolute directory lies in, or nil. It starts no process.
func Find(dir string) *Repo {
	for top := dir; ; top = filepath.Dir(top) {
		if exists(filepath.Join(top, ".git")) {
			return &Repo{Dir: dir, Top: top}
		}
		if top == filepath.Dir(top) {
			return nil
		}
	}
}

// redirections are the variables with which a hook's git points its children at its own repository.
var redirections = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}

// command prepares git so that no setting of the repository can start a program or a fetch.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	safe := []string{"--no-pager", "--no-optional-locks", "--no-replace-objects", "--work-tree=" + r.Top, "-c", "core.fsmonitor=false"}
	cmd := exec.CommandContext(ctx, "git", append(safe, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirections, name)
	})
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	if r.index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+r.index)
	}
	return cmd
}

func (r *Repo) output(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	switch err := cmd.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%w: git is not installed", ErrNoRepository)
	case err != nil && bytes.Contains(stderr.Bytes(), []byte("not a git repository")):
		return "", ErrNoRepository
	case err != nil:
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}

func records(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, "\x00"), "\x00")
}

// Commit returns the id of the commit that a revision names.
func (r *Repo) Commit(ctx context.Context, revision string) (string, error) {
	id, err := r.output(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", fmt.Errorf("this clone has no revision %q; %s", revision, fetchHelp)
	}
	return strings.TrimSpace(id), err
}

// MergeBase returns the id of the commit from which HEAD and a revision parted.
func (r *Repo) MergeBase(ctx context.Context, revision string) (string, error) {
	id, err := r.output(ctx, "merge-base", "--end-of-options", revision+"^{commit}", "HEAD")
	if err == nil {
		return strings.TrimSpace(id), nil
	}
	if _, err := r.Commit(ctx, revision); err != nil {
		return "", err
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", fmt.Errorf("this clone has no commit that %q and HEAD share; %s", revision, fetchHelp)
	}
	return "", err
}

const fetchHelp = "get it with `git fetch origin BRANCH` or, in a shallow clone, `git fetch --unshallow` " +
	"(`fetch-depth: 0` for actions/checkout, `GIT_DEPTH: 0` on GitLab)"
