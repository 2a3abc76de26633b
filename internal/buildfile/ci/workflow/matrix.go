package workflow

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/internal/format/tree"
)

const (
	// maxCombinations is four times what GitHub runs, which leaves room for exclusions.
	maxCombinations = 1024
	// anyKey marks a combination that may have further keys, since an expression made it.
	anyKey = "*"
)

// A combination is one run of a matrix: values by their keys in lower case.
// A nil value is decided at run time.
type combination map[string]*tree.Node

// readMatrix returns a function that gives the runs of a job. Most jobs never need them.
func readMatrix(strategy *tree.Node) func() []combination {
	return sync.OnceValue(func() []combination {
		matrix := strategy.Get("matrix")
		if matrix.Kind() != tree.Map {
			return []combination{{anyKey: nil}}
		}
		runs, include := product(matrix), matrix.Get("include")
		if len(runs) > maxCombinations || len(include.Items())+len(matrix.Get("exclude").Items()) > maxCombinations {
			return []combination{{anyKey: nil}}
		}
		for _, excluded := range matrix.Get("exclude").Items() {
			runs = slices.DeleteFunc(runs, func(run combination) bool { return run.matches(excluded) })
		}
		runs = withIncluded(runs, include)
		if len(runs) == 0 {
			return []combination{{anyKey: nil}}
		}
		return runs
	})
}

func product(matrix *tree.Node) []combination {
	runs := []combination{{}}
	for _, axis := range matrix.Members() {
		key := strings.ToLower(axis.Key().Value)
		if key == "include" || key == "exclude" {
			continue
		}
		values := axis.Items()
		if len(values) == 0 {
			values = []*tree.Node{nil}
		}
		var next []combination
		for _, run := range runs {
			for _, value := range values {
				extended := run
				if len(values) > 1 {
					extended = maps.Clone(run)
				}
				extended[key] = value
				if next = append(next, extended); len(next) > maxCombinations {
					return next
				}
			}
		}
		runs = next
	}
	if len(runs[0]) == 0 {
		return nil
	}
	return runs
}

func (c combination) matches(pattern *tree.Node) bool {
	return pattern.Kind() == tree.Map && !slices.ContainsFunc(pattern.Members(), func(wanted *tree.Node) bool {
		return !covers(c[strings.ToLower(wanted.Key().Value)], wanted)
	})
}

// covers reports whether a value has all that a pattern asks for.
func covers(value, pattern *tree.Node) bool {
	if value.Kind() != tree.Map || pattern.Kind() != tree.Map {
		return value != nil && value.Kind() < tree.List && value.Value() == pattern.Value()
	}
	return !slices.ContainsFunc(pattern.Members(), func(m *tree.Node) bool { return !covers(value.Get(m.Key().Value), m) })
}

// withIncluded adds each entry to the runs whose own values it leaves alone, or else as a new run.
func withIncluded(original []combination, include *tree.Node) []combination {
	runs := make([]combination, len(original))
	for i, run := range original {
		runs[i] = maps.Clone(run)
	}
	for _, entry := range include.OneOrMany() {
		added := combination{}
		if entry.Kind() != tree.Map {
			added[anyKey] = nil
		}
		for _, member := range entry.Members() {
			added[strings.ToLower(member.Key().Value)] = member
		}
		placed := false
		for i, run := range original {
			if run.admits(added) {
				maps.Copy(runs[i], added)
				placed = true
			}
		}
		if !placed {
			runs = append(runs, added)
		}
	}
	return runs
}

func (c combination) admits(added combination) bool {
	for key, value := range added {
		if own, ok := c[key]; ok && !covers(own, value) {
			return false
		}
	}
	return true
}
