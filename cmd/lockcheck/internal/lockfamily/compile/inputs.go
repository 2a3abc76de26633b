package compile

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// checkManifests refuses what no lock may hold, before uv fetches it or runs its code, and what
// would otherwise be dropped in silence.
func checkManifests(repo *lockfamily.Repo) error {
	var errs []error
	refuse := func(at engine.Span, format string, args ...any) {
		errs = append(errs, engine.Problemf(at, format, args...))
	}
	for _, manifest := range repo.Manifests {
		for _, misreading := range manifest.Misreadings {
			refuse(misreading.Span, "%s; %s", misreading.Message, misreading.Help)
		}
		for _, option := range manifest.Options {
			if option.Name != "--require-hashes" {
				refuse(option.Span, "%s has no effect on a lock of the policy; remove it", option.Name)
			}
		}
		for _, entry := range manifest.Entries {
			switch kind := entry.Package().Source.Kind; {
			case entry.Editable, kind == model.FromVCS, kind == model.FromPath:
				refuse(entry.Span, "a lock cannot hold a repository or a local path, which no hash fixes; publish a wheel, or install it apart")
			case kind == model.FromURL && !slices.Contains(repo.DirectURLs, entry.Name.Value):
				refuse(entry.Span, "a package may come from a URL only as `NAME @ URL`, with NAME in the policy's direct-urls")
			}
		}
	}
	made := map[string]bool{}
	for _, member := range repo.Members {
		for _, input := range member.Inputs {
			if repo.Output(input.Path()) != nil && !made[input.Path()] {
				refuse(member.Lock.At("inputs"), "these inputs include %s before it is made; remove the include, or reorder the locks", input.Path())
			}
		}
		made[member.Path] = true
	}
	return errors.Join(errs...)
}

func checkUpgrades(repo *lockfamily.Repo, names []string) error {
	known := map[string]bool{}
	for _, file := range repo.Files() {
		if parsed, err := pip.Parser.Peek(file); err == nil {
			for _, entry := range parsed.Entries {
				known[entry.Name.Value] = true
			}
		}
	}
	for _, name := range names {
		if !known[name] {
			return fmt.Errorf("no lock or input has a package named %q; %s", name, engine.Suggest(name, slices.Sorted(maps.Keys(known))))
		}
	}
	return nil
}

// kept has the committed pins that are not to be upgraded, by the path of their lock.
type kept struct {
	byLock map[string][]*pip.Entry
	// anywhere has the first public version that any lock has of each package.
	anywhere map[string]string
}

func keptVersions(repo *lockfamily.Repo, options Options) kept {
	k := kept{byLock: map[string][]*pip.Entry{}, anywhere: map[string]string{}}
	for _, member := range repo.Members {
		if member.File == nil || options.Upgrade {
			continue
		}
		for _, entry := range member.File.Entries {
			name := entry.Name.Value
			version, valid := pep440.Parse(entry.Version())
			if !valid || entry.URL.Value != "" || slices.Contains(options.UpgradePackages, name) {
				continue
			}
			if k.byLock[member.Path] = append(k.byLock[member.Path], entry); k.anywhere[name] == "" {
				k.anywhere[name] = version.Public().String()
			}
		}
	}
	return k
}

// seeds returns the versions that uv should prefer for an output: its own, and for a package that
// is new to it, that of the rest of the family. They have no hashes, which uv would copy unchecked.
func (k kept) seeds(output *lockpolicy.Output) []string {
	var lines []string
	others := maps.Clone(k.anywhere)
	for _, entry := range k.byLock[output.Path] {
		lines = append(lines, withMarker(entry.Name.Value+"=="+entry.Version(), entry.Marker))
		delete(others, entry.Name.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		lines = append(lines, name+"=="+others[name])
	}
	return lines
}

func withMarker(requirement, marker string) string {
	if marker == "" {
		return requirement
	}
	return requirement + " ; " + marker
}
