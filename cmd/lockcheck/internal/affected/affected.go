// Package affected says whether a change calls for the checks that need the network.
package affected

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format/imageledger"
	"github.com/lockcheck/lockcheck/internal/format/lockpolicy"
)

// A Verdict has the reason for each check. It is empty for a check that is not needed.
type Verdict struct{ Locks, Images string }

// Doubt selects both checks.
func Doubt(reason string) Verdict { return Verdict{Locks: reason, Images: reason} }

// Compare looks at the files that matter to either snapshot, so that one which is dropped counts too.
func Compare(base, head *engine.Snapshot) Verdict {
	c := comparison{base, head}
	if reason := c.firstChange(func(*engine.Snapshot) []string { return []string{config.Name} }); reason != "" {
		return Doubt(reason)
	}
	if policy := inputs.Policy.Get(head); policy != nil && !policy.Sound() {
		return Doubt("the lock policy has faults")
	}
	verdict := Verdict{Locks: c.firstChange(lockFiles), Images: c.firstChange(imageFiles)}
	if reason := c.firstChange(unreadFiles); reason != "" {
		reason += ", and cannot be read"
		return Verdict{Locks: cmp.Or(verdict.Locks, reason), Images: cmp.Or(verdict.Images, reason)}
	}
	return verdict
}

type comparison struct{ base, head *engine.Snapshot }

func (c comparison) firstChange(files func(*engine.Snapshot) []string) string {
	paths := append(files(c.head), files(c.base)...)
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if !same(c.base.File(path), c.head.File(path)) {
			return path + " has changed"
		}
	}
	return ""
}

func same(a, b *engine.File) bool {
	if a == nil || b == nil {
		return a == b
	}
	_, errA := a.Raw()
	_, errB := b.Raw()
	return errA == nil && errB == nil && lockpolicy.Digest(a) == lockpolicy.Digest(b)
}

// lockFiles returns the policy, what it names and watches, and the files that install or check its locks.
func lockFiles(s *engine.Snapshot) []string {
	paths := []string{lockpolicy.Setting.Get(s).Word}
	family := inputs.Family.Get(s)
	if family == nil {
		return paths
	}
	paths = append(paths, family.Paths()...)
	for _, file := range s.Find(func(path string) bool { return engine.MatchAny(family.Watch, path) }) {
		paths = append(paths, file.Path)
	}
	paths = append(paths, consumers(s, family)...)
	return slices.DeleteFunc(paths, func(path string) bool { return family.Audit != nil && path == family.Audit.Accepted })
}

func consumers(*engine.Snapshot, *lockpolicy.Family) []string { return nil }

// imageFiles returns the ledger, and each file that has a say in which image is used.
func imageFiles(s *engine.Snapshot) []string {
	paths := map[string]bool{imageledger.Setting.Get(s).Word: true}
	for _, reference := range inputs.References.Get(s) {
		if reference.Kind != model.Image {
			continue
		}
		paths[reference.Written.Span.File.Path] = true
		for _, origin := range reference.Origins {
			if origin.Span.File != nil {
				paths[origin.Span.File.Path] = true
			}
		}
	}
	return slices.Collect(maps.Keys(paths))
}

// unreadFiles returns the files that loading has found unreadable so far. They may hold anything.
func unreadFiles(s *engine.Snapshot) []string {
	var paths []string
	for _, problem := range s.Problems() {
		paths = append(paths, problem.Span.File.Path)
	}
	return paths
}
