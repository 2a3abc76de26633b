package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Suggest ends a message about a wrong name with the nearest valid one.
func Suggest(wrong string, valid []string) string {
	if len(valid) == 0 {
		return "none is allowed here"
	}
	const longestName = 100
	wrong = strings.ToLower(wrong[:min(len(wrong), longestName)])
	similarity := func(name string) float64 { return levenshtein.Match(wrong, strings.ToLower(name), nil) }
	nearest := slices.MaxFunc(valid, func(a, b string) int { return cmp.Compare(similarity(a), similarity(b)) })
	return fmt.Sprintf("did you mean %q?", nearest)
}
