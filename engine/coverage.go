package engine

import (
	"cmp"
	"slices"
)

// An Input is one thing that a repository builds from, as the summary counts it.
type Input struct {
	Span  Span
	Name  string
	State InputState
	// Kind is the row of [Result.Kinds] that counts it: a package's ecosystem, "image", "download" and so on.
	Kind string
	// Excuse says why no rule asks for more than a version by default, and Help how to get more, if there is a way.
	Excuse, Help string
}

// InputState says how far an input is fixed.
type InputState int

// The states. Each input is in one.
const (
	InputPinned      InputState = iota // by its content
	InputVersionOnly                   // by a version, so that it is the same only while its source is honest
	InputFloating
	InputUnknown
)

// Coverage says how much a run looked at.
type Coverage struct {
	// Files counts the files that were recognised, readable or not.
	Files int
	// Inputs counts what the repository builds from. The others count those in each [InputState], and add up to it.
	// A file that cannot be read is one unknown input.
	Inputs, Pinned, VersionOnly, Floating, Unknown int
}

// A KindCoverage counts the inputs of one kind in each [InputState].
type KindCoverage struct {
	Kind                                   string
	Pinned, VersionOnly, Floating, Unknown int
}

// A tally counts the inputs of one kind in one file, by state.
type tally struct {
	kind   string
	counts [InputUnknown + 1]int
}

// Tally adds an input to the summary. Call it from a loader, so that each is counted once.
func (s *Snapshot) Tally(in Input) {
	s.enter(in.Span.File, func(e *entry) {
		i := slices.IndexFunc(e.tallies, func(t tally) bool { return t.kind == in.Kind })
		if i < 0 {
			i, e.tallies = len(e.tallies), append(e.tallies, tally{kind: in.Kind})
		}
		if e.tallies[i].counts[in.State]++; in.State != InputPinned {
			e.loose = append(e.loose, in)
		}
	})
}

// Count is [Snapshot.Tally] for an input that is either pinned or floating, and needs no place or name.
func (s *Snapshot) Count(f *File, pinned bool) {
	in := Input{Span: f.Whole()}
	if !pinned {
		in.State = InputFloating
	}
	s.Tally(in)
}

// Loose returns, sorted by place, the inputs counted so far that are not pinned by content.
func (s *Snapshot) Loose() []Input {
	var loose []Input
	for _, e := range s.untraced().ledger.sorted() {
		loose = append(loose, slices.SortedFunc(slices.Values(e.loose), func(a, b Input) int {
			return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Name, b.Name))
		})...)
	}
	return loose
}

// coverage adds up the files in a scope: in all, and sorted by kind.
func coverage(entries []entry, scope Scope) (all Coverage, kinds []KindCoverage) {
	of := func(kind string) *KindCoverage {
		i, found := slices.BinarySearchFunc(kinds, kind, func(k KindCoverage, kind string) int { return cmp.Compare(k.Kind, kind) })
		if !found {
			kinds = slices.Insert(kinds, i, KindCoverage{Kind: kind})
		}
		return &kinds[i]
	}
	for _, e := range entries {
		if !scope.covers(e.file) {
			continue
		}
		all.Files++
		for _, t := range e.tallies {
			k := of(cmp.Or(t.kind, "other"))
			k.Pinned += t.counts[InputPinned]
			k.VersionOnly += t.counts[InputVersionOnly]
			k.Floating += t.counts[InputFloating]
			k.Unknown += t.counts[InputUnknown]
		}
		if e.problem != nil {
			of("unreadable").Unknown++
		}
	}
	for _, k := range kinds {
		all.Pinned += k.Pinned
		all.VersionOnly += k.VersionOnly
		all.Floating += k.Floating
		all.Unknown += k.Unknown
	}
	all.Inputs = all.Pinned + all.VersionOnly + all.Floating + all.Unknown
	return all, kinds
}
