package makefile

import "strings"

// conditions are the open ifeq and ifdef blocks, outermost first. Where one cannot be decided,
// all its branches are read.
type conditions []condition

type condition struct {
	// skip and unknown cover the blocks around this one too. taken says that a branch surely applied.
	skip, unknown, taken bool
}

func (c conditions) skipping() bool { return len(c) > 0 && c[len(c)-1].skip }
func (c conditions) unknown() bool  { return len(c) > 0 && c[len(c)-1].unknown }

// follow reports whether a line is a conditional directive, and applies it.
func (c *conditions) follow(r *Run, keyword, rest string) bool {
	switch keyword {
	case "ifeq", "ifneq", "ifdef", "ifndef":
		*c = append(*c, condition{unknown: c.unknown()})
	case "else":
		keyword, rest = directive(rest)
	case "endif":
		*c = (*c)[:max(len(*c)-1, 0)]
		return true
	default:
		return false
	}
	if len(*c) == 0 {
		return true
	}
	open := &(*c)[len(*c)-1]
	if open.skip = open.taken || (*c)[:len(*c)-1].skipping(); !open.skip {
		holds, decided := r.test(keyword, rest)
		open.skip, open.taken, open.unknown = decided && !holds, decided && holds, open.unknown || !decided
	}
	return true
}

func (r *Run) test(keyword, rest string) (holds, decided bool) {
	switch keyword {
	case "ifdef", "ifndef":
		v := r.lookup(r.expand(rest))
		if v == nil || v.varies {
			return false, false
		}
		return (v.value != "") == (keyword == "ifdef"), true
	case "ifeq", "ifneq":
		sides := arguments(strings.TrimSuffix(strings.TrimPrefix(rest, "("), ")"))
		if len(sides) != 2 || !r.sure(rest) {
			return false, false
		}
		left, right := strings.TrimSpace(r.expand(sides[0])), strings.TrimSpace(r.expand(sides[1]))
		return (left == right) == (keyword == "ifeq"), !strings.Contains(left+right, "$")
	}
	return true, true // a bare else
}

// sure reports whether a text refers only to plain variables that nobody is expected to override.
func (r *Run) sure(text string) bool {
	for {
		i := strings.IndexByte(text, '$')
		if i < 0 {
			return true
		}
		end := referenceEnd(text, i)
		v := r.lookup(strings.Trim(text[i+1:end], "(){}"))
		// An empty variable is there to be set on the command line.
		if v == nil || v.varies || v.value == "" && !v.fixed || strings.Contains(v.value, "$") {
			return false
		}
		text = text[end:]
	}
}
