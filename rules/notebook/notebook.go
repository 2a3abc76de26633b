// Package notebook has the rules that keep a notebook's outputs tied to the code that made them.
package notebook

import (
	"iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

const category = "notebook"

// rerun is the help for outputs that nothing vouches for.
const rerun = "run the notebook again, then `lockcheck stamp` it"

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		missingSourceHash,
		malformedSourceHash,
		staleSourceHash,
		orphanSourceHash,
		notebookSchema,
	}
}

// cells yields the cells of active notebooks that are in a state.
func cells(p *engine.Pass, state notebook.State) iter.Seq2[*notebook.Notebook, *notebook.Cell] {
	return func(yield func(*notebook.Notebook, *notebook.Cell) bool) {
		for _, nb := range notebook.Active.Get(p.Snapshot) {
			for i := range nb.Cells {
				if cell := &nb.Cells[i]; cell.State() == state && !yield(nb, cell) {
					return
				}
			}
		}
	}
}

// unvouched is the cause of all that [rerun] repairs in the notebook of a cell.
func unvouched(cell *notebook.Cell) string {
	return "the outputs of " + cell.Metadata.File.Path + " are not known to be current"
}
