package build

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

//go:embed cache-key.md
var cacheKeyDoc string

var cacheKey = &engine.Rule{
	Code: "BLD008", Name: "cache-key", Category: category, Severity: engine.Warning,
	OptIn: true, OnWhen: inputs.UnderPolicy,
	Summary:  "The key of a dependency cache includes the locks that its job installs.",
	Doc:      cacheKeyDoc,
	Settings: []*engine.Setting{lockpolicy.Setting},
	Run:      checkCacheKey,
}

func checkCacheKey(p *engine.Pass) {
	policy := lockpolicy.Load.Get(p.Snapshot)
	for job, installs := range runsByJob(p.Snapshot) {
		for i, cache := range job.Caches {
			alike := func(other model.Cache) bool { return other.Ecosystem == cache.Ecosystem }
			if slices.ContainsFunc(job.Caches[:i], alike) {
				continue
			}
			keyed := func(lock string) bool {
				return slices.ContainsFunc(job.Caches, func(other model.Cache) bool { return alike(other) && hashes(other, lock) })
			}
			var missing []string
			for _, install := range installs {
				if install.Ecosystem == cache.Ecosystem && install.Verdict <= model.Unenforced {
					missing = append(missing, unkeyed(policy, install, keyed)...)
				}
			}
			if slices.Sort(missing); len(missing) > 0 {
				missing = slices.Compact(missing)
				locks := strings.Join(missing, ", ")
				p.Report(engine.Finding{
					Span: cache.Span, Severity: errorUnderPolicy(p.Snapshot), Subject: locks, Facts: missing,
					Message: "the cache's key leaves out " + locks + ", which the job installs",
					Help:    "add " + locks + " to " + cache.Setting,
				})
			}
		}
	}
}

// unkeyed returns the locks of an install that no key includes. Where the platform is not known, the lock of any will do.
func unkeyed(policy *lockpolicy.Policy, install *model.Install, keyed func(string) bool) []string {
	missing := slices.DeleteFunc(slices.Clone(install.Locks), keyed)
	if !policy.Sound() {
		return missing
	}
	runner := machineOf(install.Command.Job)
	for _, name := range policy.Install[install.Family.Value] {
		var candidates []string
		for _, output := range policy.Lock(name).Outputs {
			if runner.mayBe(output.Platform) {
				candidates = append(candidates, output.Path)
			}
		}
		if !slices.ContainsFunc(candidates, keyed) {
			missing = append(missing, candidates...)
		}
	}
	return missing
}

// hashes reports whether a file goes into a cache's key. The last glob that matches decides.
func hashes(cache model.Cache, name string) bool {
	for _, glob := range slices.Backward(cache.Globs) {
		if glob, negated := strings.CutPrefix(glob, "!"); engine.MatchAny([]string{glob}, name) {
			return !negated
		}
	}
	return false
}
