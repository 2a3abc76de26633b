package makefile

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

const (
	maxValue = 1 << 20
	maxSpent = 32 << 20
	maxDepth = 1000
	// referenceCost charges for references that expand to nothing.
	referenceCost = 32
	// scannedPerByte charges for finding the end of a reference, which each level of nesting repeats.
	scannedPerByte = 8
)

// unknown returns what a value that the repository does not give expands to.
func unknown(name string) string { return script.Placeholder(name) }

func (r *Run) fail(format string, args ...any) {
	if r.Problem == nil {
		r.Problem = &engine.Problem{
			Span: r.at, Message: fmt.Sprintf(format, args...),
			Help: "look for a variable that is defined in terms of itself, or exclude the path",
		}
	}
}

func (r *Run) spend(bytes int) bool {
	if r.Spent += bytes; r.Spent > maxSpent {
		r.fail("the Makefile's variables expand past the limit of %d MiB", maxSpent>>20)
	}
	return r.Problem == nil
}

func (r *Run) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	if r.depth++; r.depth > maxDepth {
		r.fail("the Makefile's variables nest past the limit of %d levels", maxDepth)
	}
	defer func() { r.depth-- }()
	var out strings.Builder
	for r.spend(referenceCost) {
		i := strings.IndexByte(text, '$')
		if i < 0 {
			r.spend(out.Len() + len(text))
			out.WriteString(text)
			return out.String()
		}
		end := referenceEnd(text, i)
		r.spend((end - i) / scannedPerByte)
		out.WriteString(text[:i])
		out.WriteString(r.reference(text[i:end]))
		if text = text[end:]; out.Len() > maxValue {
			r.fail("a make variable grows past the limit of %d MiB", maxValue>>20)
		}
	}
	return ""
}

// reference expands $X, $(NAME), $(NAME:A=B) or $(FUNCTION ARGUMENTS).
func (r *Run) reference(text string) string {
	inner := text[1:]
	if len(inner) > 1 {
		inner = inner[1 : len(inner)-1]
	} else if inner == "$" || inner == "" {
		return "$"
	}
	switch i := outside(inner, " \t:"); {
	case i < 0:
		return r.value(r.expand(inner))
	case inner[i] != ':':
		return r.function(inner[:i], arguments(strings.TrimLeft(inner[i:], " \t")))
	default:
		from, to, _ := strings.Cut(r.expand(inner[i+1:]), "=")
		if !strings.Contains(from, "%") {
			from, to = "%"+from, "%"+to
		}
		return r.eachWord(r.value(r.expand(inner[:i])), func(word string) string { return substitute(from, to, word) })
	}
}

func (r *Run) value(name string) string {
	v := r.lookup(name)
	switch {
	case v == nil:
		return unknown(name)
	case v.expanding && (v.varies || strings.Count(v.value, "$("+name+")")+strings.Count(v.value, "${"+name+"}") < 2):
		return unknown(name) // it is meant to be set on the command line
	case v.expanding:
		r.fail("the make variable %s refers to itself, so its expansion would never end", name)
		return ""
	case v.simple:
		return v.value
	}
	v.expanding, r.template = true, r.template.Or(v.body)
	defer func() { v.expanding = false }()
	return r.expand(v.value)
}

// arguments splits at the commas outside references.
func arguments(text string) []string {
	var args []string
	for {
		i := outside(text, ",")
		if i < 0 {
			return append(args, text)
		}
		args, text = append(args, text[:i]), text[i+1:]
	}
}

// function applies those functions that depend on nothing but their arguments.
func (r *Run) function(name string, args []string) string {
	arg := func(i int) string {
		if i >= len(args) {
			return ""
		}
		return r.expand(args[i])
	}
	switch name {
	case "info", "warning", "error":
		return ""
	case "eval":
		r.eval(strings.Join(args, ","))
		return ""
	case "call":
		return r.callVariable(strings.TrimSpace(arg(0)), args[1:])
	case "foreach":
		item := strings.TrimSpace(arg(0))
		return r.eachWord(arg(1), func(word string) string {
			defer r.bind(item, word)()
			return arg(2)
		})
	case "if":
		if test := strings.TrimSpace(arg(0)); test == "" {
			return arg(2)
		} else if !strings.Contains(test, "$") {
			return arg(1)
		}
		return unknown(args[0])
	case "or":
		if first := strings.TrimSpace(arg(0)); first != "" && !(model.Word{Text: model.Text{Value: first}}).Opaque() {
			return first
		}
		return arg(len(args) - 1)
	case "subst":
		if from, to, text := arg(0), arg(1), arg(2); from != "" && r.spend(strings.Count(text, from)*len(to)) {
			return strings.ReplaceAll(text, from, to)
		}
	case "patsubst":
		from, to := arg(0), arg(1)
		return r.eachWord(arg(2), func(word string) string { return substitute(from, to, word) })
	case "addprefix", "addsuffix":
		to := arg(0) + "%"
		if name == "addsuffix" {
			to = "%" + arg(0)
		}
		return r.eachWord(arg(1), func(word string) string { return substitute("%", to, word) })
	case "firstword", "lastword":
		words := strings.Fields(arg(0))
		if name == "lastword" {
			words = words[max(len(words)-1, 0):]
		}
		return strings.Join(words[:min(len(words), 1)], "")
	case "strip":
		return r.eachWord(arg(0), func(word string) string { return word })
	case "dir":
		return r.eachWord(arg(0), func(word string) string { return path.Dir(word) + "/" })
	case "notdir":
		return r.eachWord(arg(0), path.Base)
	case "abspath", "realpath":
		return r.eachWord(arg(0), func(word string) string { return model.Join(r.call.Dir, word) })
	case "shell":
		if args[0] == "pwd" {
			return r.call.Dir
		}
		r.capture(strings.Join(args, ","))
		return unknown(args[0])
	}
	return unknown(name)
}

func (r *Run) callVariable(name string, args []string) string {
	v := r.lookup(name)
	if v == nil || v.expanding { // a function may call itself, and stop on a test that cannot be decided here
		return unknown(name)
	}
	values := make([]string, len(args))
	for i, arg := range args {
		values[i] = r.expand(arg)
	}
	for i, value := range values {
		defer r.bind(strconv.Itoa(i+1), value)()
	}
	return r.value(name)
}

// bind gives a variable a value until the function that it returns is called.
func (r *Run) bind(name, value string) (undo func()) {
	old := r.variables[name]
	r.variables[name] = &variable{value: value, simple: true}
	return func() { r.variables[name] = old }
}

func (r *Run) eachWord(text string, change func(string) string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if words[i] = change(word); !r.spend(len(words[i]) + referenceCost) {
			return ""
		}
	}
	return strings.Join(words, " ")
}

// stem returns the part of a word that the % of a pattern stands for.
func stem(pattern, word string) (string, bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	rest, starts := strings.CutPrefix(word, prefix)
	rest, ends := strings.CutSuffix(rest, suffix)
	return rest, starts && ends && (wild || rest == "")
}

func substitute(from, to, word string) string {
	if matched, ok := stem(from, word); ok {
		return strings.Replace(to, "%", matched, 1)
	}
	return word
}
