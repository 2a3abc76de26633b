package envelope

import (
	"errors"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// lacks returns the finding for a file of the rerun kit that is absent.
func (s Subject) lacks(name string) []engine.Finding {
	if s.reportedAbsent(name) {
		return nil
	}
	var f findings
	f.fail(s.ClaimedAt, name, "there is no %s, which Level 3 requires", name).help("generate it in vaibify, then " + runSeal)
	return f
}

// kitFile reads a file of the rerun kit. If it cannot, it returns what there is to say instead.
func kitFile[T any](s Subject, name string, parser *engine.Parser[*T]) (*T, []engine.Finding) {
	file := s.Snapshot.File(name)
	if file == nil {
		return nil, s.lacks(name)
	}
	if value, ok := parser.Get(s.Snapshot, file); ok {
		return value, nil
	}
	var f findings
	switch _, err := parser.Peek(file); {
	case errors.Is(err, engine.ErrOtherFormat):
		f.fail(file.Whole(), name, "%s has no content", name).help(regenerate)
	case !s.Reported("well-formed"):
		f = append(f, unreadable(engine.AsProblem(file, err)))
	}
	return nil, f
}

// LockHashed checks that there is a lock, with a SHA-256 for each entry.
func (s Subject) LockHashed() []engine.Finding {
	lock, instead := kitFile(s, vaibify.LockPath, pip.Parser)
	if lock == nil {
		return instead
	}
	var f findings
	if len(lock.Entries) == 0 {
		f.fail(lock.File.Whole(), vaibify.LockPath, "the lock has no entries").help(regenerate)
	}
	for _, entry := range lock.Entries {
		switch {
		case slices.ContainsFunc(entry.Hashes, func(h model.Hash) bool { return h.Algorithm == "sha256" && h.Fault == "" }):
		case slices.ContainsFunc(entry.Hashes, func(h model.Hash) bool { return h.Fault != "" }) && s.Reported("hash-format"):
		case entry.Package().Pin() == model.Unpinned && s.Reported("hash-present"):
		default:
			f.fail(entry.Span, entry.Name.Value, "%s has no --hash=sha256: in the lock", entry.Span.Text()).facts(nil).help(regenerate)
		}
	}
	return f
}

// ScriptPresent checks that the rerun script and its assessor are there, pinned, and of a known policy.
func (s Subject) ScriptPresent() []engine.Finding {
	var f findings
	for _, name := range []string{vaibify.ScriptPath, vaibify.AssessorPath} {
		if s.absent(name) {
			f = append(f, s.lacks(name)...)
		} else if s.hasEntries() && s.Pinned(name) == nil && !s.Reported("checksum-complete") {
			f.fail(s.Manifest.File.Whole(), name, "the manifest lacks %s", name).help(runSeal)
		}
	}
	return append(f, s.PolicyKnown()...)
}
