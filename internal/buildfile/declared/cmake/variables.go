package cmake

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/format/expand"
)

const (
	// maxValues bounds the values that the branches before a command may give one variable.
	maxValues = 16
	// maxLookups bounds the variables that go into one argument, and with that any cycle among them.
	maxLookups = 64
	// maxItems bounds the words that one argument becomes.
	maxItems = 32
)

// A setting is a value that a variable may have.
type setting struct {
	// written may refer to other variables.
	written string
	// block numbers the branch or body in which it is set. A later one has a higher number.
	block int
}

// variables follows the set() commands of a script, without deciding which branches run.
type variables struct {
	settings map[string][]setting
	// open has the blocks around the current command, and blocks counts all so far.
	open   []int
	blocks int
	// elsewhere returns what the repository sets a variable to, where the script has not.
	elsewhere func(name string) []string
}

func newVariables(elsewhere func(name string) []string) *variables {
	return &variables{settings: map[string][]setting{}, open: []int{0}, elsewhere: elsewhere}
}

func (v *variables) follow(c command) {
	switch c.name {
	case "if", "while", "block":
		v.enter()
	case "else", "elseif":
		v.leave()
		v.enter()
	case "endif", "endwhile", "endblock", "endforeach", "endfunction", "endmacro":
		v.leave()
	case "function", "macro":
		v.enter()
		for _, parameter := range c.args {
			v.set(parameter.Value, expand.Outside)
		}
	case "foreach":
		if v.enter(); len(c.args) > 0 {
			v.set(c.args[0].Value, expand.Outside)
		}
	case "set":
		v.assign(c.args)
	case "string", "list", "file", "math", "unset", "execute_process", "get_filename_component", "cmake_path", "get_property":
		for i, arg := range c.args {
			if v.settings[arg.Value] != nil || c.name == "list" && i == 1 {
				v.set(arg.Value, expand.Outside)
			}
		}
	}
}

func (v *variables) enter() {
	v.blocks++
	v.open = append(v.open, v.blocks)
}

func (v *variables) leave() { v.open = v.open[:max(1, len(v.open)-1)] }

func (v *variables) assign(args []argument) {
	if len(args) == 0 {
		return
	}
	var items []string
	for _, arg := range args[1:] {
		if arg.Value == "CACHE" && v.settings[args[0].Value] != nil && args[len(args)-1].Value != "FORCE" {
			return // a default does not replace a value
		}
		if arg.Value == "CACHE" || arg.Value == "PARENT_SCOPE" {
			break
		}
		items = append(items, arg.Value)
	}
	// What is certain already is put in, as the variable may be among its own parts.
	lookups := 0
	v.set(args[0].Value, substitute(strings.Join(items, ";"), func(name string) string {
		lookups++
		if values := v.own(name); len(values) == 1 && lookups <= maxLookups {
			return values[0]
		}
		return "${" + name + "}"
	}))
}

// set replaces what this block, or one inside it, has set before.
func (v *variables) set(name, written string) {
	block := v.open[len(v.open)-1]
	kept := slices.DeleteFunc(v.settings[name], func(s setting) bool { return s.block >= block })
	if len(kept) >= maxValues {
		kept, written = kept[:maxValues-1], expand.Outside
	}
	v.settings[name] = append(kept, setting{written, block})
}

// own returns the values that the script may have given a variable by now.
func (v *variables) own(name string) (values []string) {
	for _, s := range slices.Backward(v.settings[name]) {
		if s.written != "" || values == nil { // an empty one is a start that the branches replace
			values = append(values, s.written)
		}
		if _, certain := slices.BinarySearch(v.open, s.block); certain {
			break
		}
	}
	return values
}

// expand returns the words of a command if each variable takes its nth value, or else its last. That
// tries every value, and keeps together an address and a hash that one branch sets.
func (v *variables) expand(args []argument, nth int) (words []argument, more bool) {
	var lookups int
	var lookup func(name string) string
	lookup = func(name string) string {
		values := v.own(name)
		if values == nil && isOwnDirectory(name) {
			return "."
		} else if values == nil {
			values = v.elsewhere(name)
		}
		if lookups++; values == nil || lookups > maxLookups {
			return expand.Outside
		}
		more = more || nth+1 < len(values)
		return substitute(values[min(nth, len(values)-1)], lookup)
	}
	for _, arg := range args {
		if lookups = 0; !arg.bracketed {
			arg.Value = substitute(arg.Value, lookup)
		}
		if arg.quoted {
			words = append(words, arg)
			continue
		}
		items := strings.SplitN(arg.Value, ";", maxItems+1)
		if len(items) > maxItems {
			items[maxItems] = expand.Outside
		}
		for _, item := range items {
			if arg.Value = item; item != "" {
				words = append(words, arg)
			}
		}
	}
	return words, more
}

func isOwnDirectory(name string) bool {
	return strings.HasSuffix(name, "_SOURCE_DIR") || strings.HasSuffix(name, "_BINARY_DIR") || strings.HasPrefix(name, "CMAKE_") && strings.HasSuffix(name, "_LIST_DIR")
}

// substitute replaces each ${NAME}. A name that is made of others, and the environment, are not known.
func substitute(text string, lookup func(name string) string) string {
	var value expand.Value
	for text != "" {
		before, rest, _ := strings.Cut(text, "$")
		value.Append(expand.Value{Text: strings.ReplaceAll(strings.ReplaceAll(before, "\\\r\n", ""), "\\\n", "")})
		switch end := closingBrace(rest); {
		case before == text:
		case end < 0:
			value.Append(expand.Value{Text: "$"})
		case rest[0] == '{' && end > 0 && !strings.Contains(rest[:end], "$"):
			value.Append(expand.Value{Text: lookup(rest[1:end])})
			rest = rest[end+1:]
		default:
			value.Append(expand.Missing(""))
			rest = rest[end+1:]
		}
		text = rest
	}
	return value.Text
}

// closingBrace returns where the reference that follows a dollar sign ends, or -1 if none does.
func closingBrace(text string) int {
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "ENV{") && !strings.HasPrefix(text, "CACHE{") {
		return -1
	}
	depth := 0
	for i, c := range text {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(text) - 1
}
