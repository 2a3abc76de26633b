package pep508

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// A Condition is what a marker means, so that two spellings can be compared. Nil always holds.
type Condition struct {
	// operator is "and", "or" or "not" for a condition with parts, and else that of a comparison.
	operator string
	parts    []*Condition

	variable, literal string
	// versions is set where the variable is a version. With minor, only its first two numbers count.
	versions pep440.Specifier
	minor    bool
}

const pythonVariable = "python_full_version"

// And returns the condition that all of some conditions hold.
func And(all ...*Condition) *Condition {
	parts := slices.DeleteFunc(slices.Clone(all), func(c *Condition) bool { return c == nil })
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return &Condition{operator: "and", parts: parts}
}

// Or returns the condition that one of some conditions holds. With none, it never does.
func Or(parts ...*Condition) *Condition {
	if len(parts) == 1 {
		return parts[0]
	}
	return &Condition{operator: "or", parts: parts}
}

// Not returns the opposite of a condition.
func Not(c *Condition) *Condition { return &Condition{operator: "not", parts: []*Condition{c}} }

// Extra returns the condition that an extra is asked for.
func Extra(name string) *Condition { return flag("extra " + Name(name)) }

// flag returns a condition that is independent of all others.
func flag(name string) *Condition { return &Condition{variable: name, operator: "==", literal: "on"} }

// Python returns the condition that Python is in a range such as ">=3.10,<4".
func Python(specifier string) *Condition {
	var clauses []*Condition
	for clause := range strings.SplitSeq(specifier, ",") {
		if clause = strings.TrimSpace(clause); clause != "" {
			version := strings.TrimLeft(clause, "=!<>~")
			clauses = append(clauses, test(pythonVariable, clause[:len(clause)-len(version)], strings.TrimSpace(version)))
		}
	}
	return And(clauses...)
}

// ParseCondition reads a marker. What it cannot understand is a condition that equals only itself.
func ParseCondition(marker string) *Condition {
	if marker == "" {
		return nil
	}
	if c, ok := (meaning[*Condition]{comparison: comparison, both: And, either: Or}).of(marker); ok {
		return c
	}
	return flag(marker)
}

func comparison(left, operator, right string) *Condition {
	switch {
	case operator == "not in":
		return Not(comparison(left, "in", right))
	case strings.HasPrefix(left, "'"):
		return test(right, mirror(operator), strings.Trim(left, "'"))
	}
	return test(left, operator, strings.Trim(right, "'"))
}

// mirror returns the operator for a comparison whose sides are swapped.
func mirror(operator string) string {
	switch operator {
	case "==", "!=":
		return operator
	case "<", "<=":
		return ">" + operator[1:]
	case ">", ">=":
		return "<" + operator[1:]
	}
	return "mirrored " + operator
}

// platforms has the values of platform_system that uv rewrites as one of sys_platform.
var platforms = map[string]string{
	"Windows": "win32", "Darwin": "darwin", "Linux": "linux", "AIX": "aix", "Emscripten": "emscripten", "Android": "android",
}

func test(variable, operator, literal string) *Condition {
	equality := operator == "==" || operator == "!="
	switch {
	case variable == "python_version", variable == pythonVariable, variable == "implementation_version":
		return testVersion(variable, operator, literal)
	case variable == "extra" && operator == "==":
		return Extra(literal)
	case variable == "extra" && operator == "!=":
		return Not(Extra(literal))
	case variable == "python_implementation":
		return test("platform_python_implementation", operator, literal)
	case variable == "platform_system" && equality && platforms[literal] != "":
		return test("sys_platform", operator, platforms[literal])
	case equality, slices.Contains([]string{"<", "<=", ">", ">="}, operator):
		return &Condition{variable: variable, operator: operator, literal: literal}
	}
	return flag(variable + " " + operator + " " + literal)
}

func testVersion(variable, operator, literal string) *Condition {
	if operator == "in" {
		var each []*Condition
		for version := range strings.FieldsSeq(literal) {
			each = append(each, testVersion(variable, "==", version))
		}
		return Or(each...)
	}
	// As for uv, a prerelease of Python counts as its release.
	if end := strings.IndexFunc(literal, func(r rune) bool { return 'a' <= r && r <= 'z' }); end > 0 {
		literal = strings.TrimRight(literal[:end], ".-")
	}
	versions, err := pep440.ParseSpecifier(strings.Replace(operator, "===", "==", 1) + literal)
	if err != nil {
		return flag(variable + " " + operator + " " + literal)
	}
	c := &Condition{variable: variable, operator: operator, literal: literal, versions: versions}
	if variable == "python_version" {
		c.variable, c.minor = pythonVariable, true
	}
	return c
}
