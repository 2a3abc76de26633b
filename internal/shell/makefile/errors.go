package makefile

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// flagVariables are those from which make takes more options.
const flagVariables argv.Set = "MAKEFLAGS GNUMAKEFLAGS"

// ignoresErrors reports whether the value of MAKEFLAGS has -i. Its first word needs no dash.
func ignoresErrors(flags string) bool {
	for i, word := range strings.Fields(flags) {
		letters, dashed := strings.CutPrefix(word, "-")
		// Only options that take no value can stand before it in a row of letters.
		if word == "--ignore-errors" || (dashed || i == 0) && strings.HasPrefix(strings.TrimLeft(letters, "bBdekLmprRsSw"), "i") {
			return true
		}
	}
	return false
}

// ignored returns what makes make carry on after a failure in the recipe of a target, or nil.
func (r *Run) ignored(target string) *engine.Note {
	if at := r.call.IgnoresErrors; at.File != nil {
		return &engine.Note{Span: at, Message: "make is told to ignore errors"}
	}
	for _, rule := range r.rulesOf(".IGNORE") {
		if len(rule.prerequisites) == 0 || slices.Contains(rule.prerequisites, target) {
			return &engine.Note{Span: rule.span, Message: ".IGNORE tells make to ignore its failure"}
		}
	}
	return nil
}
