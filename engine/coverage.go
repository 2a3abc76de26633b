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

// Tally adds an input to the summary. Call it from a loader, so that each is counted once.
func (s *Snapshot) Tally(in Input) {
	s.ledger.update(in.Span.File, func(e *entry) {
		if e.counts[in.State]++; in.State != InputPinned {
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
	for _, e := range s.ledger.sorted() {
		loose = append(loose, slices.SortedFunc(slices.Values(e.loose), func(a, b Input) int {
			return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Name, b.Name))
		})...)
	}
	return loose
}

func coverage(entries []entry, scope Scope) Coverage {
	var c Coverage
	for _, e := range entries {
		if !scope.covers(e.file) {
			continue
		}
		c.Files++
		c.Pinned += e.counts[InputPinned]
		c.VersionOnly += e.counts[InputVersionOnly]
		c.Floating += e.counts[InputFloating]
		c.Unknown += e.counts[InputUnknown]
		if e.problem != nil {
			c.Unknown++
		}
	}
	c.Inputs = c.Pinned + c.VersionOnly + c.Floating + c.Unknown
	return c
}
