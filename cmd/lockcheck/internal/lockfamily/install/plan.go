// Package install installs the locks of a policy with pip, stage by stage.
package install

import (
	"context"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A Plan is an install that is ready to run.
type Plan struct {
	target *Target
	Stages []*Stage
	// Stale has the findings which say that a lock is behind its inputs.
	Stale []engine.Finding
}

// A Stage installs one lock.
type Stage struct {
	*lockpolicy.Member
	// Index is nil where pip is left to its own default.
	Index *lockpolicy.Index
	// Pages are those of the bound packages.
	Pages []string
	// FromSource names the packages that are built.
	FromSource []string
	// Present has the entries that are installed already, and not by an earlier stage. pip would
	// take them without a look at any hash, so they are installed anew.
	Present []*pip.Entry
}

// staleness names the rules which say that a lock is behind its inputs, and nothing about its
// safety. They must not stop an install, since it takes one to get the compiler that cures them.
var staleness = []string{"lock-header", "input-digest", "manifest-in-sync", "audit-surface"}

// NewPlan verifies some outputs, and works out what pip may see while it installs each.
func NewPlan(ctx context.Context, repo *lockfamily.Repo, target *Target, outputs []*lockpolicy.Output) (*Plan, error) {
	plan := &Plan{target: target}
	err := repo.Verify(ctx, func(f engine.Finding) bool {
		installed, stale := slices.Contains(outputs, repo.Output(f.Span.File.Path)), slices.Contains(staleness, f.Rule.Name)
		if installed && stale {
			plan.Stale = append(plan.Stale, f)
		}
		return installed && !stale
	})
	if err != nil {
		return nil, err
	}
	present := map[string]string{}
	for _, installed := range target.Installed {
		present[pep508.Name(installed[0])] = installed[1]
	}
	supplied := map[string]bool{}
	for _, output := range outputs {
		member := repo.Member(output)
		switch {
		case member.File == nil:
			return nil, fmt.Errorf("%s does not exist; run `%s`", output.Path, lockpolicy.WriteCommand)
		case len(member.File.Includes) > 0:
			return nil, engine.Problemf(member.File.Includes[0].Path.Span, "a lock that includes another file is not installed; lock it again")
		}
		stage := newStage(repo, member, supplied)
		for _, entry := range member.File.Entries {
			name := entry.Name.Value
			if version, found := present[name]; found && isAt(entry, version) {
				stage.Present = append(stage.Present, entry)
			}
			if entry.Marker == "" { // otherwise this stage may leave it alone
				delete(present, name)
			}
			supplied[name] = supplied[name] || output.OnlyIndex != nil
		}
		plan.Stages = append(plan.Stages, stage)
	}
	return plan, nil
}

// isAt reports whether pip could take an installed version for the one that an entry calls for.
func isAt(entry *pip.Entry, installed string) bool {
	version, known := pep440.Parse(installed)
	return pip.Source(entry.URL).Kind == model.FromURL || known && entry.Specifier.Allows(version)
}

// newStage gives a lock its sources. Supplied has what earlier stages took from their only index.
func newStage(repo *lockfamily.Repo, member *lockpolicy.Member, supplied map[string]bool) *Stage {
	stage := &Stage{Member: member, Index: repo.Source(member.Output), FromSource: repo.Built(member.Output)}
	bound, inherited := repo.Bound(member.Platform), repo.Supplied(member)
	for _, entry := range member.File.Entries {
		name := entry.Name.Value
		index := inherited[name] // for an install that leaves out the lock below
		if len(bound[name]) > 0 {
			index = repo.Index[bound[name][0].Index]
		}
		if index == nil || index == stage.Index || member.OnlyIndex != nil || supplied[name] || entry.URL.Value != "" {
			continue
		}
		if page := index.Page(name); !slices.Contains(stage.Pages, page) {
			stage.Pages = append(stage.Pages, page)
		}
	}
	return stage
}

// args returns the arguments of the Python that installs the stage from a file. Variables in URLs
// are as the policy has them.
func (s *Stage) args(requirements string) []string {
	args := []string{
		"-I", "-m", "pip", "install", "--isolated", "--disable-pip-version-check", "--no-input", "--no-cache-dir",
		"--require-hashes", "--only-binary=:all:", // which must come before any --no-binary, or it erases that
	}
	for _, name := range s.FromSource {
		args = append(args, "--no-binary="+name)
	}
	if len(s.FromSource) > 0 {
		args = append(args, "--no-build-isolation") // or pip fetches build tools that no lock has
	}
	if s.Index != nil {
		args = append(args, "--index-url", s.Index.URL)
	}
	for _, page := range s.Pages {
		args = append(args, "--find-links", page)
	}
	return append(args, "-r", requirements)
}
