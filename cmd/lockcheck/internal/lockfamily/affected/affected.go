// Package affected says whether a change calls for the checks that need the network.
package affected

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

// A Verdict has the reason for each check. It is empty for a check that is not needed.
type Verdict struct{ Locks, Images string }

// Doubt selects both checks.
func Doubt(reason string) Verdict { return Verdict{Locks: reason, Images: reason} }

// Compare looks at the files that matter to either snapshot, so that one which is dropped counts too.
func Compare(base, head *engine.Snapshot) Verdict {
	c := comparison{base, head}
	if reason := c.firstChange(configFiles); reason != "" {
		return Doubt(reason)
	}
	if policy := lockpolicy.Load.Get(head); policy != nil && !policy.Sound() {
		return Doubt("the lock policy has faults")
	}
	verdict := Verdict{Locks: c.firstChange(lockFiles), Images: c.firstChange(imageFiles)}
	if reason := c.firstChange(unreadFiles); reason != "" {
		reason += ", and cannot be read"
		return Verdict{Locks: cmp.Or(verdict.Locks, reason), Images: cmp.Or(verdict.Images, reason)}
	}
	return verdict
}

func configFiles(s *engine.Snapshot) []string {
	return append([]string{config.Name}, s.Configuration()...)
}

type comparison struct{ base, head *engine.Snapshot }

func (c comparison) firstChange(files func(*engine.Snapshot) []string) string {
	paths := append(files(c.head), files(c.base)...)
	slices.Sort(paths)
	for _, name := range slices.Compact(paths) {
		if !same(c.base.File(name), c.head.File(name)) {
			return name + " has changed"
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
	family := lockpolicy.LoadFamily.Get(s)
	if family == nil {
		return paths
	}
	paths = append(paths, family.Paths()...)
	for _, file := range s.Find(func(name string) bool { return engine.MatchAny(family.Watch, name) }) {
		paths = append(paths, file.Path)
	}
	paths = append(paths, consumers(s, family)...)
	return slices.DeleteFunc(paths, func(name string) bool { return family.Audit != nil && name == family.Audit.Accepted })
}

// consumers returns the files that run lockcheck or name one of the locks, and those that call them.
func consumers(s *engine.Snapshot, family *lockpolicy.Family) []string {
	namesLock := func(arg model.Word) bool {
		return slices.ContainsFunc(family.Outputs, func(o *lockpolicy.Output) bool { return strings.HasSuffix(arg.Value, path.Base(o.Path)) })
	}
	var paths []string
	for _, job := range inputs.Commands.Get(s) {
		for _, command := range job.Commands {
			if command.Name != "lockcheck" && !slices.ContainsFunc(command.Args, namesLock) {
				continue
			}
			for caller := command; caller != nil; caller = caller.Caller {
				paths = append(paths, caller.Span.File.Path)
			}
		}
	}
	return paths
}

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
