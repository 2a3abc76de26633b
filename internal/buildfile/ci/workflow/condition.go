package workflow

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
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
	condition := braced(st.If.Value)
	for ways, guessed := 0, 0; ways < 1<<guessed; ways++ {
		e := evaluator{Scope: st.Scope(), run: run, guesses: maxGuesses, ways: ways, onlyMatrix: true}
		if is, known := e.text(condition).truth(); is || !known {
			return false
		}
		guessed = max(guessed, maxGuesses-e.guesses)
	}
	return true
}

// braced gives a condition the ${{ }} that an `if` may leave out.
func braced(condition string) string {
	if strings.Contains(condition, "${{") {
		return condition
	}
	return "${{ " + condition + " }}"
}

// guarded adds what the `if` and `continue-on-error` of a job or step mean for its commands.
func guarded(start shell.Start, scope Scope, condition, lenient model.Text) shell.Start {
	start.Step = new(*start.Step)
	if condition.Value != "" {
		start.Step.Conditions = append(slices.Clip(start.Step.Conditions), condition)
		// One that asks about the event says nothing of which files there are.
		start.Conditional = start.Conditional || slices.ContainsFunc([]string{"hashFiles", "matrix.", "steps.", "inputs."},
			func(context string) bool { return strings.Contains(condition.Value, context) })
		if never(scope, condition.Value) {
			start.Mask = &engine.Note{Span: condition.Span, Message: "its condition is never true"}
		}
	}
	if isTrue(scope, lenient) {
		start.Mask = &engine.Note{Span: lenient.Span, Message: "continue-on-error hides its failure"}
	}
	return start
}

func isTrue(scope Scope, setting model.Text) bool {
	value, _ := scope.Constant(setting.Value)
	return strings.EqualFold(value, "true")
}

// asksAbout reports whether the condition of any step depends on how one of them went.
func asksAbout(steps []*Step, one *Step) bool {
	return one.ID.Value != "" && slices.ContainsFunc(steps, func(step *Step) bool {
		return strings.Contains(step.If.Value, "steps."+one.ID.Value+".outcome")
	})
}

func runsAfterFailure(condition string) bool {
	return !strings.Contains(condition, "steps.") &&
		(strings.Contains(condition, "always()") || strings.Contains(condition, "failure()") || strings.Contains(condition, "!cancelled()"))
}

func never(scope Scope, condition string) bool {
	if !strings.Contains(strings.ToLower(condition), "false") {
		return false
	}
	value, constant := scope.Constant(braced(condition))
	return constant && strings.EqualFold(value, "false") && !strings.Contains(condition, "env.") && !strings.Contains(condition, "inputs.")
}
