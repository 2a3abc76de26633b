// Package compile makes the locks of a policy with uv. It writes nothing into the repository.
package compile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// Options say how to compile.
type Options struct {
	// UV and Python are the programs as the user named them. Empty ones are looked for on PATH.
	UV, Python string
	// Upgrade lets go of all committed versions, and UpgradePackages of those of some packages.
	Upgrade         bool
	UpgradePackages []string
	// Progress is told of each step as it starts.
	Progress func(step string)
}

// A Lock is an output as it should be.
type Lock struct {
	engine.Rewrite
	// Changed says that the repository has other bytes, or none.
	Changed bool
}

// Family compiles every output in the policy's order, and verifies the result as a whole.
func Family(ctx context.Context, repo *lockfamily.Repo, options Options) ([]Lock, error) {
	if err := prepare(ctx, repo, options); err != nil {
		return nil, err
	}
	pinned := repo.CompilerVersion()
	if other := madeByOther(repo, pinned); other.Value != "" {
		return nil, fmt.Errorf("%s pins uv %s, but %s was made by uv %s; run `lockcheck lock update-compiler` with that one",
			repo.Compiler, pinned, other.Span.File.Path, other.Value)
	}
	compiler, err := start(ctx, options)
	if err != nil {
		return nil, err
	}
	defer compiler.close()
	if !pep440.Equal(compiler.version, pinned) {
		return nil, fmt.Errorf("%s pins uv %s, but %s is uv %s; install the pinned one, or name it with --uv",
			repo.Compiler, pinned, compiler.tool.Path, compiler.version)
	}
	return compiler.family(ctx, repo)
}

// prepare refuses whatever is wrong before any lock is made, so that no program is started for it.
func prepare(ctx context.Context, repo *lockfamily.Repo, options Options) error {
	switch {
	case repo.Compiler == "":
		return errors.New("the policy has no `compiler`, so another tool writes its locks; set it to a manifest that pins uv")
	case repo.Python == "":
		return errors.New("the policy has no `python`; set it to the oldest Python that the locks must serve")
	}
	blank := engine.Overlay{}
	for _, member := range repo.Members {
		blank[member.Path] = nil
		if member.File == nil && repo.Snapshot.File(member.Path) != nil && !options.Upgrade {
			_, err := pip.Parser.Peek(repo.Snapshot.File(member.Path))
			return fmt.Errorf("%w\nthe versions in %s cannot be kept; restore the file, or delete it", err, member.Path)
		}
	}
	unmade := []string{"manifest-in-sync", "audit-surface", "immutable-source"} // these would hold manifests against the blanks
	err := repo.With(blank).Verify(ctx, func(f engine.Finding) bool {
		return repo.Output(f.Span.File.Path) == nil && !slices.Contains(unmade, f.Rule.Name)
	})
	if err != nil {
		return err
	}
	return errors.Join(checkManifests(repo), checkUpgrades(repo, options.UpgradePackages))
}

// madeByOther returns the first compiler in a header that is not the one given.
func madeByOther(repo *lockfamily.Repo, version string) model.Text {
	for _, member := range repo.Members {
		if member.File == nil {
			continue
		}
		if header, _ := lockpolicy.ReadHeader(member.File.File); header != nil && !pep440.Equal(header.Compiler.Value, version) {
			return header.Compiler
		}
	}
	return model.Text{}
}

// family lays each new lock over the repository as soon as it is made, so that no later one can
// read a committed lock in its place.
func (c *compiler) family(ctx context.Context, committed *lockfamily.Repo) ([]Lock, error) {
	var locks []Lock
	repo, versions := committed, keptVersions(committed, c.options)
	for i, output := range committed.Outputs {
		c.options.Progress(fmt.Sprintf("compiling %s (%d of %d)", output.Path, i+1, len(committed.Outputs)))
		text, err := c.lock(ctx, repo, output, versions)
		if err != nil {
			return nil, err
		}
		lock := lockOver(committed.Snapshot.File(output.Path), output.Path, text)
		locks, repo = append(locks, lock), repo.With(engine.Overlay{output.Path: lock.Data})
	}
	return locks, repo.Verify(ctx, lockfamily.Any)
}

// lockOver gives a lock the line ends of the file that it replaces, which a checkout may have changed.
func lockOver(old *engine.File, path, text string) Lock {
	var before string
	if old != nil {
		before, _ = old.Raw() // what cannot be read differs
	}
	if first, _, _ := strings.Cut(before, "\n"); strings.HasSuffix(first, "\r") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return Lock{Rewrite: engine.Rewrite{Path: path, Old: old, Data: []byte(text)}, Changed: text != before}
}
