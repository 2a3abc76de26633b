// Package stage takes one commit of a published project. All later work is on that copy.
package stage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/archive"
	"github.com/lockcheck/lockcheck/internal/git"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/words"
)

// maxBytes bounds the history, and again the files of the commit.
const maxBytes = 2 << 30

var errTooLarge = errors.New("the repository is larger than the limit of 2 GiB")

// A Commit is a staged commit. Close it when done.
type Commit struct {
	ID    string
	Files *archive.Archive
	// GitDir has its history, and no trace of where that came from. A deposit has none.
	GitDir string

	file *os.File
}

// Close releases the files. Nothing was written through them since they were read back.
func (c *Commit) Close() { _ = c.file.Close() }

// Tar returns the files as one tar stream, which is the same for the same commit.
func (c *Commit) Tar() io.Reader { return io.NewSectionReader(c.file, 0, maxBytes) }

// Take stages the HEAD of a git source below dir, a private directory. Nothing is checked out.
func Take(ctx context.Context, source Source, dir string) (*Commit, error) {
	git := gitRunner{dir: filepath.Join(dir, "clone")}
	if err := clone(ctx, git, source); err != nil {
		return nil, err
	}
	id, err := git.output(ctx, "rev-parse", "--quiet", "--verify", "HEAD^{commit}")
	if err != nil {
		return nil, errors.New("the repository has no commit, or no default branch")
	}
	c := &Commit{ID: strings.TrimSpace(id), GitDir: filepath.Join(git.dir, ".git")}
	if err := git.run(ctx, nil, "read-tree", c.ID); err != nil {
		return nil, err
	}
	if source.Clone != "" {
		if err := checkClean(ctx, git, source); err != nil {
			return nil, err
		}
	}
	// The remote and the reflog both name the source, and go into a stranger's container otherwise.
	if err := errors.Join(git.run(ctx, nil, "remote", "remove", "origin"), os.RemoveAll(filepath.Join(c.GitDir, "logs"))); err != nil {
		return nil, err
	}
	if c.file, err = os.Create(filepath.Join(dir, "commit.tar")); err != nil {
		return nil, err
	}
	if err := c.export(ctx, git); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func clone(ctx context.Context, git gitRunner, source Source) error {
	if err := os.Mkdir(git.dir, 0o700); err != nil {
		return err
	}
	address := source.URL
	if source.Clone != "" {
		address, git = source.Clone, git.with("protocol.file.allow=always")
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		for ; ctx.Err() == nil; time.Sleep(time.Second) {
			if sizeOf(git.dir) > maxBytes {
				stop(errTooLarge)
			}
		}
	}()
	// Without --no-local, stashes and whatever else was never published would come along.
	err := git.run(ctx, nil, "clone", "--quiet", "--no-checkout", "--no-local", "--single-branch", "--template=", "--origin=origin", "--", address, ".")
	if err == nil && sizeOf(git.dir) > maxBytes {
		return errTooLarge
	}
	return err
}

// sizeOf measures a directory in which files come and go.
func sizeOf(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += info.Size()
		}
		return nil
	})
	return size
}

// checkClean compares a work tree with the commit. It goes through the staged repository, because
// the clone's own configuration could name filters, and its index could hide changes.
func checkClean(ctx context.Context, git gitRunner, source Source) error {
	if err := copyExcludes(ctx, source.Clone, git.dir); err != nil {
		return err
	}
	listing, err := git.with("core.fileMode=false").output(ctx, "--work-tree="+source.Clone,
		"status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored", "--ignore-submodules=all")
	if err != nil {
		return err
	}
	var dirty []string
	for line := range strings.FieldsFuncSeq(listing, func(c rune) bool { return c == 0 }) {
		state, name := line[1], line[len("XY "):]
		authors := source.Authoring && (state == '!' || name == vaibify.AttestationPath)
		if !authors && !vaibify.IsRecord(name) { // an earlier run may have filed one
			dirty = append(dirty, name+map[byte]string{'?': " (untracked)", '!': " (ignored)", 'D': " (deleted)"}[state])
		}
	}
	if len(dirty) > 0 {
		help := "commit or remove these, or rerun a fresh clone: `git clone . ../fresh`, then `lockcheck envelope reproduce ../fresh`"
		if source.Authoring {
			help = "commit these; have git ignore any that are not to be published"
		}
		return fmt.Errorf("the clone is not clean, and only what is committed counts: %s\n%s", words.Few(dirty, 8), help)
	}
	return nil
}

// copyExcludes has the staged repository ignore what a clone ignores outside its .gitignore files.
func copyExcludes(ctx context.Context, clone, staged string) error {
	gitDir, err := (&git.Repo{Dir: clone, Top: clone}).GitDir(ctx)
	if err != nil {
		return err
	}
	patterns, _ := os.ReadFile(filepath.Join(gitDir, "info", "exclude")) // there need be none
	info := filepath.Join(staged, ".git", "info")
	return errors.Join(os.MkdirAll(info, 0o777), os.WriteFile(filepath.Join(info, "exclude"), patterns, 0o666))
}

// export packs the files as a checkout on Linux has them: links and modes too, on any host.
func (c *Commit) export(ctx context.Context, git gitRunner) error {
	info := filepath.Join(c.GitDir, "info")
	attributes := []byte("* -export-ignore -export-subst -filter\n")
	if err := errors.Join(os.MkdirAll(info, 0o777), os.WriteFile(filepath.Join(info, "attributes"), attributes, 0o666)); err != nil {
		return err
	}
	out := &bounded{Writer: c.file, room: maxBytes}
	err := git.with("core.autocrlf=false", "core.eol=lf", "core.attributesFile="+os.DevNull, "tar.umask=022").
		run(ctx, out, "archive", "--format=tar", c.ID)
	if out.room < 0 {
		return errTooLarge
	} else if err != nil {
		return err
	}
	c.Files, err = archive.Index(c.file, "")
	return errors.Join(err, os.RemoveAll(info))
}

type bounded struct {
	io.Writer
	room int64
}

func (b *bounded) Write(p []byte) (int, error) {
	if b.room -= int64(len(p)); b.room < 0 {
		return 0, errTooLarge
	}
	return b.Writer.Write(p)
}
