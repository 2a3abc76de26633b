package pep508

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/internal/version"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// maxSteps bounds the work on one question, which can grow exponentially with its variables.
const maxSteps = 200_000

// A Solver answers questions about conditions, for the environments in which Within holds.
type Solver struct {
	Within *Condition
	// GaveUp says that some question was too large. From then on nothing counts as possible.
	GaveUp bool
}

// Same reports whether two conditions hold in the same environments.
func (s *Solver) Same(a, b *Condition) bool { return s.Implies(a, b) && s.Implies(b, a) }

// Implies reports whether b holds wherever a does.
func (s *Solver) Implies(a, b *Condition) bool {
	return b == nil || identical(a, b) || !s.Possible(And(a, Not(b)))
}

// Possible reports whether a condition holds in some environment.
func (s *Solver) Possible(c *Condition) bool {
	if s.GaveUp {
		return false
	}
	search := search{goal: And(c, s.Within), candidates: map[string][]value{}, chosen: map[string]value{}}
	search.collect(search.goal)
	found := search.run(search.variables)
	s.GaveUp = search.steps > maxSteps
	return found
}

func identical(a, b *Condition) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.operator == b.operator && a.variable == b.variable && a.literal == b.literal && a.minor == b.minor &&
		slices.EqualFunc(a.parts, b.parts, identical)
}

// A search tries, for each variable, one value from each stretch between the literals that it is compared with.
type search struct {
	goal       *Condition
	variables  []string
	candidates map[string][]value
	chosen     map[string]value
	steps      int
}

type value struct {
	text        string
	full, minor pep440.Version
}

func (s *search) collect(c *Condition) {
	if c == nil || s.steps > maxSteps {
		return
	}
	for _, part := range c.parts {
		s.collect(part)
	}
	if c.variable == "" {
		return
	}
	known := s.candidates[c.variable]
	if known == nil {
		s.variables = append(s.variables, c.variable)
	}
	for _, text := range c.around() {
		if s.steps += len(known); !slices.ContainsFunc(known, func(v value) bool { return v.text == text }) {
			known = append(known, c.value(text))
		}
	}
	s.candidates[c.variable] = known
}

// around returns values below, at and above each place where a comparison may change its answer.
func (c *Condition) around() []string {
	switch {
	case c.versions == nil && (c.operator == "==" || c.operator == "!="):
		return []string{"\x00", c.literal}
	case c.versions == nil:
		return []string{"", c.literal, c.literal + "\x00"}
	}
	var n [3]int
	for i, digits := range strings.SplitN(c.literal+".0.0", ".", 4)[:3] {
		n[i], _ = strconv.Atoi(digits) // a wildcard counts as 0
	}
	at := func(major, minor, patch int) string { return fmt.Sprintf("%d.%d.%d", major, minor, patch) }
	return []string{"0.0.0", at(n[0], n[1], 0), at(n[0], n[1], n[2]), at(n[0], n[1], n[2]+1), at(n[0], n[1]+1, 0), at(n[0]+1, 0, 0)}
}

func (c *Condition) value(text string) value {
	v := value{text: text}
	if c.versions != nil {
		v.full, _ = pep440.Parse(text)
		v.minor, _ = pep440.Parse(text[:strings.LastIndexByte(text, '.')])
	}
	return v
}

func (s *search) run(open []string) bool {
	if answer := s.evaluate(s.goal); answer != Maybe || s.steps > maxSteps {
		return answer == True
	}
	defer delete(s.chosen, open[0])
	return slices.ContainsFunc(s.candidates[open[0]], func(v value) bool {
		s.chosen[open[0]] = v
		return s.steps <= maxSteps && s.exists() && s.run(open[1:])
	})
}

// exists rules out the pairs of values that no system has, as uv does.
func (s *search) exists() bool {
	family, platform := s.chosen["os_name"].text, s.chosen["sys_platform"].text
	if family == "nt" {
		return platform != "linux" && platform != "darwin" && platform != "ios"
	}
	return family != "posix" || platform != "win32"
}

func (s *search) evaluate(c *Condition) Truth {
	if s.steps++; c == nil {
		return True
	}
	switch c.operator {
	case "not":
		return True - s.evaluate(c.parts[0])
	case "and":
		answer := True
		for _, part := range c.parts {
			answer = min(answer, s.evaluate(part))
		}
		return answer
	case "or":
		answer := False
		for _, part := range c.parts {
			answer = max(answer, s.evaluate(part))
		}
		return answer
	}
	switch v, chosen := s.chosen[c.variable]; {
	case !chosen:
		return Maybe
	case c.holds(v):
		return True
	}
	return False
}

func (c *Condition) holds(v value) bool {
	switch {
	case c.minor:
		return c.versions.Allows(v.minor)
	case c.versions != nil:
		return c.versions.Allows(v.full)
	}
	holds, _ := version.Holds(c.operator, strings.Compare(v.text, c.literal)) // test admits no other operator
	return holds
}
