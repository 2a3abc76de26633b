package compile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily/install"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily/pytool"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// UpdateCompiler moves the family from the uv that made it to the one that is now pinned. The old
// uv locks the new one, which is installed by its hash and then makes every lock, its own included.
// So the new uv is never run on trust, and the two must agree on what it is.
func UpdateCompiler(ctx context.Context, repo *lockfamily.Repo, options Options) ([]Lock, error) {
	if err := prepare(ctx, repo, options); err != nil {
		return nil, err
	}
	lock := compilerLock(repo.Policy)
	if lock == nil {
		return nil, fmt.Errorf("no lock has %s as an input, so the new uv cannot be installed by its hash; add a [[lock]] for it", repo.Compiler)
	}
	old, err := start(ctx, options)
	if err != nil {
		return nil, err
	}
	defer old.close()
	if err := checkOld(repo, lock, old.version); err != nil {
		return nil, err
	}

	first, uv, err := old.installSuccessor(ctx, repo, lock)
	if err != nil {
		return nil, err
	}
	options.UV = uv
	successor, err := start(ctx, options)
	if err != nil {
		return nil, err
	}
	defer successor.close()
	if !pep440.Equal(successor.version, repo.CompilerVersion()) {
		return nil, fmt.Errorf("the package of uv %s holds a program that says it is uv %s", repo.CompilerVersion(), successor.version)
	}
	locks, err := successor.family(ctx, repo)
	if err != nil {
		return nil, err
	}
	for _, second := range locks {
		if second.Path == first.Path && !slices.Equal(second.Data, first.Data) {
			return nil, fmt.Errorf("uv %s and uv %s write %s differently, so nothing was changed; try a version between the two",
				old.version, successor.version, first.Path)
		}
	}
	return locks, nil
}

// compilerLock returns the smallest lock that has the compiler's manifest as an input, or nil.
func compilerLock(policy *lockpolicy.Policy) *lockpolicy.Lock {
	locks := slices.DeleteFunc(slices.Clone(policy.Locks), func(l *lockpolicy.Lock) bool { return !slices.Contains(l.Inputs, policy.Compiler) })
	if len(locks) == 0 {
		return nil
	}
	return slices.MinFunc(locks, func(a, b *lockpolicy.Lock) int {
		return len(a.Inputs) + len(a.Extends) - len(b.Inputs) - len(b.Extends)
	})
}

// checkOld makes sure that the running uv is the one that made the committed locks.
func checkOld(repo *lockfamily.Repo, lock *lockpolicy.Lock, running string) error {
	if madeByOther(repo, repo.CompilerVersion()).Value == "" {
		return errors.New("no lock was made by another uv than the pinned one; change the pin first, or run `" + lockpolicy.WriteCommand + "`")
	}
	if other := madeByOther(repo, running); other.Value != "" {
		return fmt.Errorf("%s was made by uv %s, but this is uv %s; name the old uv with --uv, or restore the lock if it was edited",
			other.Span.File.Path, other.Value, running)
	}
	for _, output := range lock.Outputs {
		file := repo.Member(output).File
		if file == nil {
			continue
		}
		for _, entry := range file.Entries {
			if entry.Name.Value == "uv" && !pep440.Equal(entry.Version(), running) {
				return fmt.Errorf("%s has uv %s, but was made by uv %s; restore it", output.Path, entry.Version(), running)
			}
		}
	}
	return nil
}

// installSuccessor locks the pinned uv, and installs it into a new environment in c's directory.
func (c *compiler) installSuccessor(ctx context.Context, repo *lockfamily.Repo, lock *lockpolicy.Lock) (candidate Lock, uv string, err error) {
	c.options.Progress("making an environment for uv " + repo.CompilerVersion())
	environment := filepath.Join(c.tool.Dir, "environment")
	python := pytool.Tool{Path: c.python, Dir: c.tool.Dir, Env: pytool.PipEnv()}
	if printed, err := python.Run(ctx, "-I", "-m", "venv", environment); err != nil {
		return Lock{}, "", fmt.Errorf("making an environment: %w\n%s", err, strings.TrimSpace(printed))
	}
	programs := filepath.Join(environment, "bin")
	if runtime.GOOS == "windows" {
		programs = filepath.Join(environment, "Scripts")
	}
	target, err := install.Probe(ctx, filepath.Join(programs, "python"))
	if err != nil {
		return Lock{}, "", err
	}
	outputs, err := target.Outputs(repo.Policy, stagesFor(repo.Policy, lock))
	if err != nil {
		return Lock{}, "", err
	}

	output := outputs[len(outputs)-1]
	c.options.Progress("compiling " + output.Path + " with uv " + c.version)
	text, err := c.lock(ctx, repo, output, keptVersions(repo, c.options))
	if err != nil {
		return Lock{}, "", err
	}
	candidate = lockOver(repo.Snapshot.File(output.Path), output.Path, text)
	c.options.Progress("installing uv " + repo.CompilerVersion())
	plan, err := install.NewPlan(ctx, repo.With(engine.Overlay{output.Path: candidate.Data}), target, outputs)
	if err != nil {
		return Lock{}, "", err
	}
	return candidate, filepath.Join(programs, "uv"), plan.Run(ctx, func(string) {})
}

// stagesFor returns the stages of the install that ends with a lock, or else that lock alone.
func stagesFor(policy *lockpolicy.Policy, lock *lockpolicy.Lock) []string {
	for _, name := range slices.Sorted(maps.Keys(policy.Install)) {
		if stages := policy.Install[name]; stages[len(stages)-1] == lock.Name {
			return stages
		}
	}
	return []string{lock.Name}
}
