// Package stamp writes and clears the source hashes of notebooks.
package stamp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

// A Mode is what to do to markers.
type Mode int

// The modes.
const (
	Write Mode = iota // give each cell with outputs its marker, and remove the rest
	Clear             // remove all of them
)

// A Change is what stamping does to one notebook.
type Change struct {
	Path string `json:"path"`
	// Written counts the markers that are added or replaced.
	Written int `json:"written"`
	Removed int `json:"removed"`
	// Failed has the indexes of the cells that show an error or were not run to their end.
	Failed []int `json:"failedCells"`

	fix engine.Fix
}

// Plan works out the change to each notebook, and the rewrites for those that differ. It fails if
// any notebook is invalid.
func Plan(files []*engine.File, mode Mode) ([]Change, []engine.Rewrite, error) {
	type outcome struct {
		change Change
		err    error
	}
	var (
		changes []Change
		fixes   []*engine.Fix
		errs    []error
	)
	for _, o := range iter.Map(files, func(f **engine.File) (o outcome) {
		o.change, o.err = plan(*f, mode)
		return o
	}) {
		changes, fixes, errs = append(changes, o.change), append(fixes, &o.change.fix), append(errs, o.err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, nil, fmt.Errorf("%w\nnothing was changed", err)
	}
	rewrites, err := engine.Apply(fixes...)
	return changes, rewrites, err
}

func plan(f *engine.File, mode Mode) (Change, error) {
	nb, err := notebook.Parser.Peek(f)
	if err != nil {
		return Change{}, engine.AsProblem(f, err)
	}
	faults := nb.Faults
	if mode == Write {
		faults = slices.Concat(faults, nb.Unhashable())
	}
	if len(faults) > 0 {
		return Change{}, engine.Problemf(faults[0].Span, "%s", faults[0].Message)
	}
	change := Change{Path: f.Path, Failed: []int{}}
	for _, cell := range nb.Cells {
		switch state := cell.State(); {
		case state == notebook.Orphan, mode == Clear && cell.Marked():
			change.Removed++
			change.fix.Edits = append(change.fix.Edits, cell.Clear())
		case mode == Write && state != notebook.Sound:
			change.Written++
			change.fix.Edits = append(change.fix.Edits, cell.Stamp())
		}
		if cell.Failed {
			change.Failed = append(change.Failed, cell.Index)
		}
	}
	return change, nil
}
