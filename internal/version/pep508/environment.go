package pep508

import (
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
	e := evaluation{env: env, rest: marker}
	if truth := e.alternatives(); e.rest == "" && !e.malformed {
		return truth
	}
	return Maybe
}

type evaluation struct {
	env       Environment
	rest      string
	malformed bool
}

func (e *evaluation) alternatives() Truth {
	truth := e.conditions()
	for e.accept("or") {
		truth = max(truth, e.conditions())
	}
	return truth
}

func (e *evaluation) conditions() Truth {
	truth := e.condition()
	for e.accept("and") {
		truth = min(truth, e.condition())
	}
	return truth
}

func (e *evaluation) condition() Truth {
	if e.accept("(") {
		truth := e.alternatives()
		e.malformed = !e.accept(")") || e.malformed
		return truth
	}
	left, operator := e.next(), e.next()
	if operator == "not" {
		operator += " " + e.next()
	}
	right := e.next()
	e.malformed = e.malformed || right == ""
	if left == "python_version" || left == "python_full_version" {
		if _, known := e.env[left]; !known {
			return e.forAnyPython(operator, right)
		}
	}
	a, knownA := e.value(left)
	b, knownB := e.value(right)
	if !knownA || !knownB {
		return Maybe
	}
	return compare(a, operator, b)
}

// forAnyPython decides what holds for all of Python 3 or for none of it, such as < '3'.
func (e *evaluation) forAnyPython(operator, right string) Truth {
	version, _ := e.value(right)
	if version == "" || strings.HasPrefix(version, "3.") && version != "3.0" || strings.HasSuffix(operator, "in") {
		return Maybe
	}
	if oldest := compare("3.1", operator, version); oldest == compare("3.99", operator, version) {
		return oldest
	}
	return Maybe
}

func (e *evaluation) value(word string) (value string, known bool) {
	if literal, quoted := strings.CutPrefix(word, "'"); quoted {
		return strings.TrimSuffix(literal, "'"), true
	}
	value, known = e.env[word]
	return value, known
}

func (e *evaluation) next() string {
	end := strings.IndexByte(e.rest, ' ')
	if strings.HasPrefix(e.rest, "'") {
		end = strings.IndexByte(e.rest[1:], '\'') + len("''")
	}
	if end < 0 {
		end = len(e.rest)
	}
	word := e.rest[:end]
	e.rest = strings.TrimPrefix(e.rest[end:], " ")
	return word
}

func (e *evaluation) accept(word string) bool {
	before := e.rest
	if e.next() == word {
		return true
	}
	e.rest = before
	return false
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
