package history

import (
	"maps"
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

// unreadable finds the files that could be read at the base and now hide pins that they had.
func unreadable(s, base *engine.Snapshot, gone map[string][]Input, origin map[string]string) []Loss {
	var losses []Loss
	for _, problem := range s.Problems() {
		name := problem.Span.File.Path
		if lockAt(s, name) != nil { // a lock of a newer version is still read
			continue
		}
		was := gone[origin[name]]
		if origin[name] == "" {
			was = replacedLock(s, base, path.Dir(name), gone)
		}
		if len(was) > 0 && !sameProblem(base, origin[name], problem) {
			losses = append(losses, Loss{Cause: Unreadable, Span: problem.Span, Was: was})
		}
	}
	return losses
}

// sameProblem reports whether the base could not read that part of a file either, as with one step of a workflow.
func sameProblem(base *engine.Snapshot, name string, problem *engine.Problem) bool {
	return base.Unreadable(name) && slices.ContainsFunc(base.Problems(), func(old *engine.Problem) bool {
		return old.Span.File.Path == name && old.Message == problem.Message
	})
}

// replacedLock returns the packages of a lock that has left a directory.
func replacedLock(s, base *engine.Snapshot, dir string, gone map[string][]Input) []Input {
	for _, lock := range inputs.Locks.Get(base) {
		if lock.File.Dir() == dir && !s.Listed(lock.File.Path) {
			return gone[lock.File.Path]
		}
	}
	return nil
}

// passedOver finds the files that have moved to where they are not checked.
func passedOver(s, base *engine.Snapshot, gone map[string][]Input) []Loss {
	removed := slices.DeleteFunc(slices.Sorted(maps.Keys(gone)), func(name string) bool { return s.File(name) != nil })
	if len(removed) == 0 {
		return nil
	}
	holders := hiddenInputs(s, base)
	var losses []Loss
	for _, name := range removed {
		if lock := gone[name][0].Pin; lock != name && gone[lock] != nil && s.File(lock) == nil {
			continue // a manifest, which has gone with its lock
		}
		if file := successor(gone[name], holders); file != nil {
			losses = append(losses, Loss{Cause: PassedOver, Span: file.Whole(), Was: gone[name]})
		}
	}
	return losses
}

// hiddenInputs reads the new files that are not checked, and returns for each input those that hold it.
func hiddenInputs(s, base *engine.Snapshot) map[key][]*engine.File {
	added := slices.DeleteFunc(slices.Clone(s.Paths()), base.Listed)
	if len(added) == 0 {
		return nil
	}
	checked, holders := s.Recognised(), map[key][]*engine.File{}
	for _, in := range inventory(s.Discovering(added), s) {
		file, k := in.Span.File, key{kind: in.Kind, name: in.Name}
		_, seen := slices.BinarySearch(checked, file.Path)
		if (!seen || s.Excluded(file.Path)) && !base.Listed(file.Path) && !slices.Contains(holders[k], file) {
			holders[k] = append(holders[k], file)
		}
	}
	return holders
}

// successor returns a file that has at least half of some inputs, pinned or not, or nil.
func successor(was []Input, holders map[key][]*engine.File) *engine.File {
	shared := map[*engine.File]int{}
	for _, in := range was {
		for _, file := range holders[key{kind: in.Kind, name: in.Name}] {
			if shared[file]++; 2*shared[file] >= len(was) {
				return file
			}
		}
	}
	return nil
}

// unlisted finds, among the inputs that have left one file, the repository's own files that are still there.
func unlisted(s *engine.Snapshot, gone []Input) []Loss {
	kept := slices.DeleteFunc(slices.Clone(gone), func(in Input) bool {
		switch in.Kind {
		case listedFile:
			return !s.Listed(in.Name)
		case markedNotebook:
			return !hasOutputs(s.File(in.Span.File.Path))
		}
		return true
	})
	if len(kept) == 0 {
		return nil
	}
	return []Loss{{Cause: Unlisted, Span: Remnant(s, kept[0].Span.File), Was: kept}}
}

func hasOutputs(f *engine.File) bool {
	if f == nil {
		return false
	}
	nb, err := notebook.Parser.Peek(f)
	return err != nil || slices.ContainsFunc(nb.Cells, func(cell notebook.Cell) bool { return cell.Executed })
}

// Remnant returns the place for a finding about a file of the base: the file as it is now, unless it is gone.
func Remnant(s *engine.Snapshot, old *engine.File) engine.Span {
	if file := s.File(old.Path); file != nil {
		return file.Whole()
	}
	return old.Whole()
}
