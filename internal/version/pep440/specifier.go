package pep440

import (
	"fmt"
	"strings"
)

// A Specifier is a list of clauses that must all hold, such as ">=1.2,<2". An empty one allows anything.
type Specifier []clause

type clause struct {
	operator string
	version  Version
	wildcard bool
}

// ParseSpecifier reads a specifier.
func ParseSpecifier(text string) (Specifier, error) {
	var specifier Specifier
	for part := range strings.SplitSeq(text, ",") {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		c, ok := parseClause(part)
		if !ok {
			return nil, fmt.Errorf("%q is not a version specifier", part)
		}
		specifier = append(specifier, c)
	}
	return specifier, nil
}

func parseClause(text string) (c clause, ok bool) {
	operand := strings.TrimLeft(text, "=!<>~")
	c.operator, operand = text[:len(text)-len(operand)], strings.TrimSpace(operand)
	if c.operator == "===" {
		c.version.text = operand
		return c, operand != "" && !strings.ContainsAny(operand, " \t")
	}
	operand, c.wildcard = strings.CutSuffix(operand, ".*")
	if c.version, ok = Parse(operand); !ok {
		return c, false
	}
	v := c.version
	switch c.operator {
	case "==", "!=":
		return c, !c.wildcard || v.phase == "" && v.post == "" && v.dev == "" && v.local == nil
	case "<", "<=", ">", ">=":
		return c, !c.wildcard && v.local == nil
	case "~=":
		return c, !c.wildcard && v.local == nil && len(v.release) > 1
	}
	return c, false
}

// Exact returns the one version that the specifier allows, as written, if it names one.
func (s Specifier) Exact() (version string, ok bool) {
	for _, c := range s {
		if c.operator == "===" || c.operator == "==" && !c.wildcard {
			return c.version.text, true
		}
	}
	return "", false
}

// Allows reports whether a version satisfies the specifier. A pre-release counts like any
// other, as it does once it is locked.
func (s Specifier) Allows(v Version) bool {
	for _, c := range s {
		if !c.allows(v) {
			return false
		}
	}
	return true
}

func (c clause) allows(v Version) bool {
	if c.operator == "===" {
		return strings.EqualFold(v.text, c.version.text)
	}
	want := c.version
	if want.local == nil {
		v = v.Public()
	}
	order := v.Compare(want)
	switch c.operator {
	case "==", "!=":
		return (order == 0 || c.wildcard && v.startsWith(want, len(want.release))) == (c.operator == "==")
	case "~=":
		return order >= 0 && v.startsWith(want, len(want.release)-1)
	case "<=":
		return order <= 0
	case ">=":
		return order >= 0
	case "<":
		// "<2" does not allow 2.0rc1.
		if want.phase == "" && want.dev == "" {
			want.dev = "0"
		}
		return v.Compare(want) < 0
	default:
		// ">2" does not allow 2.post1.
		v.post, v.dev = "", ""
		return order > 0 && (want.post != "" || v.Compare(want) != 0)
	}
}

// startsWith reports whether v has the epoch and the first n release numbers of prefix.
func (v Version) startsWith(prefix Version, n int) bool {
	for i := range n {
		if v.part(i) != prefix.part(i) {
			return false
		}
	}
	return v.epoch == prefix.epoch
}
