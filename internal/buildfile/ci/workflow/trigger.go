package workflow

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A Trigger is a push, a pull request or a call, with its filter on paths.
type Trigger struct {
	// Filter is the key of the filter, if there is one.
	Filter engine.Span

	globs   []string
	ignores bool
}

// Triggers returns those of a workflow. Few runs ask, so they are read apart from its jobs.
func Triggers(file *engine.File) []Trigger {
	if file == nil || !isWorkflow(file.Path) {
		return nil
	}
	found, _ := triggerParser.Peek(file) // its faults are for [Parser] to report
	return found
}

var triggerParser = &engine.Parser[[]Trigger]{Limit: tree.YAMLLimit, Parse: parseTriggers}

func parseTriggers(r *engine.Reading) ([]Trigger, error) {
	root, err := tree.LossyYAML(r)
	var found []Trigger
	for _, event := range root.Get("on").Members() {
		if slices.Contains([]string{"push", "pull_request", "pull_request_target", "merge_group", "workflow_call"}, event.Key().Value) {
			filter, ignores := event.Get("paths"), event.Get("paths-ignore") != nil
			if ignores {
				filter = event.Get("paths-ignore")
			}
			found = append(found, Trigger{Filter: filter.Key().Span, globs: filter.Values(), ignores: ignores})
		}
	}
	return found, err
}

// Skips reports whether a change to one file alone is certain not to start the workflow. The last glob that matches decides.
func (t Trigger) Skips(name string) bool {
	for _, glob := range slices.Backward(t.globs) {
		glob, negated := strings.CutPrefix(glob, "!")
		if strings.ContainsAny(glob, "?+") { // which GitHub reads as a regular expression would
			return false
		}
		// On GitHub, ** crosses directories even within an element.
		if doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(strings.ReplaceAll(glob, "**", "**/*"), name) {
			return negated != t.ignores
		}
	}
	return len(t.globs) > 0 && !t.ignores
}
