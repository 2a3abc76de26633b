package pep440

import "slices"

// Equal reports whether two specifiers have the same clauses, in any order and spelling.
func (s Specifier) Equal(other Specifier) bool { return s.covers(other) && other.covers(s) }

func (s Specifier) covers(other Specifier) bool {
	return !slices.ContainsFunc(other, func(c clause) bool { return !slices.ContainsFunc(s, c.equal) })
}

func (c clause) equal(d clause) bool {
	if c.operator != d.operator || c.wildcard != d.wildcard {
		return false
	}
	if c.operator == "===" {
		return c.version.text == d.version.text
	}
	// ~=1.0 is not ~=1.0.0, nor ==1.* the same as ==1.0.*.
	lengthCounts := c.wildcard || c.operator == "~="
	return c.version.Compare(d.version) == 0 && (!lengthCounts || len(c.version.release) == len(d.version.release))
}
