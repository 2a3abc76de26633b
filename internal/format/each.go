package format

import (
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
)

// ParseEach parses files in parallel, and returns those that can be read, in their order.
func ParseEach[T any](s *engine.Snapshot, parser *engine.Parser[*T], files []*engine.File) []*T {
	parsed := iter.Map(files, func(f **engine.File) *T {
		value, _ := parser.Get(s, *f) // the engine reports a file that cannot be read
		return value
	})
	return slices.DeleteFunc(parsed, func(value *T) bool { return value == nil })
}
