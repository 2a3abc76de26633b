package workflow

import (
	"slices"
	"strings"
)

// runs returns the runs of the matrix in which the scope may be reached. There is at least one.
func (s Scope) runs() []combination {
	if s.step != nil && s.step.runs != nil {
		return s.step.runs()
	}
	return s.job.matrix()
}

// admitted leaves out the runs of the matrix that the step's condition rules out.
func (st *Step) admitted() []combination {
	runs := slices.DeleteFunc(slices.Clone(st.Job.matrix()), st.skippedIn)
	if len(runs) == 0 { // a step that is switched off is still judged
		return st.Job.matrix()
	}
	return runs
}

// skippedIn reports whether the step's condition is false in a run, whatever is decided at run time.
func (st *Step) skippedIn(run combination) bool {
	condition := st.If.Value
	if !strings.Contains(condition, "${{") {
		condition = "${{ " + condition + " }}"
	}
	for ways, guessed := 0, 0; ways < 1<<guessed; ways++ {
		e := evaluator{Scope: st.Scope(), run: run, guesses: maxGuesses, ways: ways, onlyMatrix: true}
		if is, known := e.text(condition).truth(); is || !known {
			return false
		}
		guessed = max(guessed, maxGuesses-e.guesses)
	}
	return true
}
