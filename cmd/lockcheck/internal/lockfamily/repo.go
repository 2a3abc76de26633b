// Package lockfamily gives the lock commands a repository's policy and locks, and holds them to the
// offline rules.
package lockfamily

import (
	"context"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/rules/general"
	"github.com/lockcheck/lockcheck/rules/lock"
	"github.com/lockcheck/lockcheck/rules/policy"
)

// A Repo is a repository with a sound policy.
type Repo struct {
	*lockpolicy.Family
	Snapshot *engine.Snapshot
	// covers reports whether the configuration wants findings about a file.
	covers func(path string) bool
}

// Open reads the policy of a snapshot that was taken with some options. Their `exclude` can then
// excuse a file that is only watched, but none that the policy names.
func Open(ctx context.Context, configured *engine.Snapshot, options engine.Options) (*Repo, error) {
	options.Scope.Exclude = nil
	s := configured.Under(options)
	r := &Repo{Family: lockpolicy.LoadFamily.Get(s), Snapshot: s, covers: configured.Covers}
	if r.Family != nil {
		return r, nil
	}
	path := lockpolicy.Setting.Get(s).Word
	if s.File(path) == nil {
		return nil, fmt.Errorf("there is no lock policy at %s; write one, or name it in settings.policy.file", path)
	}
	result, err := r.lint(ctx, func(f engine.Finding) bool { return f.Span.File.Path == path })
	if err != nil {
		return nil, err
	}
	return nil, &Rejection{result}
}

// With returns the repository as it would be with other content in some of its locks.
func (r *Repo) With(locks engine.Overlay) *Repo {
	s := r.Snapshot.With(locks)
	return &Repo{Family: lockpolicy.LoadFamily.Get(s), Snapshot: s, covers: r.covers}
}

// A Rejection holds the findings that keep a command from going on.
type Rejection struct{ Result *engine.Result }

func (r *Rejection) Error() string { return "the lock family does not pass the offline rules" }

// Verify returns a [*Rejection] if the family has findings that count. Nothing that the
// configuration disables, ignores or softens has a say.
func (r *Repo) Verify(ctx context.Context, counts func(engine.Finding) bool) error {
	result, err := r.lint(ctx, func(f engine.Finding) bool {
		path := f.Span.File.Path
		concerned := r.Names(path) || f.Rule.Name == "lock-inventory" && r.covers(path)
		return concerned && f.Severity != engine.Warning && counts(f)
	})
	if err == nil && len(result.Findings) > 0 {
		return &Rejection{result}
	}
	return err
}

// Any makes every finding count.
func Any(engine.Finding) bool { return true }

func (r *Repo) lint(ctx context.Context, keep func(engine.Finding) bool) (*engine.Result, error) {
	registry, err := engine.NewRegistry(slices.Concat(general.Rules(), lock.Rules(), policy.Rules())...)
	if err != nil {
		return nil, err
	}
	result, err := engine.Run(ctx, engine.Job{
		Registry: registry, Selection: engine.Selection{Preset: engine.Standard}, Snapshot: r.Snapshot, NoIgnores: true,
	})
	if err != nil {
		return nil, err
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f engine.Finding) bool { return !keep(f) })
	return result, result.Err
}
