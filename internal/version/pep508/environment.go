package pep508

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// An Environment has those variables of markers that are known, by name.
type Environment map[string]string

// Truth is the value of a marker where some variables may be unknown.
type Truth int

// The values, in the order that makes `and` their minimum and `or` their maximum.
const (
	False Truth = iota
	Maybe
	True
)

// Evaluate returns the value of a marker that is spelt as [Marker] returns it. An empty one is true.
func (env Environment) Evaluate(marker string) Truth {
	if marker == "" {
		return True
	}
	values := meaning[Truth]{
		comparison: env.comparison,
		both:       func(all ...Truth) Truth { return slices.Min(all) },
		either:     func(all ...Truth) Truth { return slices.Max(all) },
	}
	if truth, ok := values.of(marker); ok {
		return truth
	}
	return Maybe
}

func (env Environment) comparison(left, operator, right string) Truth {
	if left == "python_version" || left == "python_full_version" {
		if _, known := env[left]; !known {
			return env.forAnyPython(operator, right)
		}
	}
	a, knownA := env.value(left)
	b, knownB := env.value(right)
	if !knownA || !knownB {
		return Maybe
	}
	return compare(a, operator, b)
}

// forAnyPython decides what holds for all of Python 3 or for none of it, such as < '3'.
func (env Environment) forAnyPython(operator, right string) Truth {
	version, _ := env.value(right)
	if version == "" || strings.HasPrefix(version, "3.") && version != "3.0" || strings.HasSuffix(operator, "in") {
		return Maybe
	}
	if oldest := compare("3.1", operator, version); oldest == compare("3.99", operator, version) {
		return oldest
	}
	return Maybe
}

func (env Environment) value(word string) (value string, known bool) {
	if literal, quoted := strings.CutPrefix(word, "'"); quoted {
		return strings.TrimSuffix(literal, "'"), true
	}
	value, known = env[word]
	return value, known
}

func compare(a, operator, b string) Truth {
	version, isVersion := pep440.Parse(a)
	specifier, err := pep440.ParseSpecifier(operator + b)
	var holds bool
	switch {
	case operator == "in", operator == "not in":
		holds = strings.Contains(b, a) == (operator == "in")
	case isVersion && err == nil:
		holds = specifier.Allows(version)
	case operator == "==", operator == "!=":
		holds = (a == b) == (operator == "==")
	default: // installers differ in how they order what is no version
		return Maybe
	}
	if holds {
		return True
	}
	return False
}
