package lock

import (
	"iter"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format"
)

// packages yields every entry of every lock.
func packages(p *engine.Pass) iter.Seq2[*model.Lock, *model.Package] {
	return func(yield func(*model.Lock, *model.Package) bool) {
		for _, lock := range inputs.Locks.Get(p.Snapshot) {
			for _, pkg := range lock.Packages {
				if !yield(lock, pkg) {
					return
				}
			}
		}
	}
}

// rewriteEntry is the help for a damaged entry. Tools copy an entry that is already there, so
// locking again is not enough.
func rewriteEntry(lock *model.Lock) string {
	return "restore the entry from history, or remove it and " + lock.RelockHelp()
}

// remedy returns the help for a fault that locking again repairs, and the cause that it shares with
// others. own is the reader's help, if the usual command will not do. What takes an edit shares no cause.
func remedy(lock *model.Lock, own string) (help, cause string) {
	command, runs := strings.CutPrefix(own, "run ")
	switch {
	case own == "" || own == lock.RelockHelp():
		return lock.RelockHelp(), lock.Stale()
	case runs && strings.HasSuffix(command, "`"):
		return own, lock.File.Path + " needs " + command
	case strings.HasPrefix(own, "delete "+lock.File.Path):
		return own, lock.File.Path + " is damaged"
	}
	return own, ""
}

// excuseSample makes an unknown of a fault in a lock that may be a test's input.
func excuseSample(p *engine.Pass, lock *model.Lock, f engine.Finding) engine.Finding {
	installs := func(install *model.Install) bool { return slices.Contains(install.Locks, lock.File.Path) }
	if format.TestsDir(lock.File.Path) != "" && len(lock.Manifests) == 0 && lock.Mandate == nil && !slices.ContainsFunc(inputs.InstallRuns.Get(p.Snapshot), installs) {
		f.Severity = engine.Unknown
		f.Message += "; the lock lies among tests and no build uses it, so that may be on purpose"
	}
	return f
}
