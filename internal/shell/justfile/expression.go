package justfile

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A scope is the variables of a module, with the parameters of one of its recipes.
type scope struct {
	*module
	parameters map[string]string
}

func known(value string) bool { return !strings.Contains(value, "$") }

// evaluate returns the value of an expression, with a placeholder for each part that is computed.
func (s scope) evaluate(ts tokens) string { return s.expression(&ts) }

func (s scope) expression(ts *tokens) string {
	s.depth++
	defer func() { s.depth-- }()
	if s.depth > 4*maxNesting {
		*ts = nil
		return script.Placeholder("expression")
	}
	var value string
	if !ts.is("/") {
		value = s.operand(ts)
	}
	for s.tasks.Spend(len(value)) {
		switch {
		case ts.take("+"):
			value += s.operand(ts)
		case ts.take("/"):
			value += "/" + s.operand(ts)
		case ts.is("||"), ts.is("&&"):
			operator := ts.next().Value
			if other := s.expression(ts); (value == "") == (operator == "||") {
				value = other
			}
		default:
			return value
		}
	}
	*ts = nil
	return ""
}

func (s scope) operand(ts *tokens) string {
	if ts.is("(") || ts.is("{") {
		return s.evaluate(ts.group()[1:])
	}
	switch t := ts.next(); {
	case t.kind == literal:
		return t.Value
	case t.kind == backtick:
		s.capture(t.Text)
		return script.Placeholder(t.Value)
	case t.Value == "if":
		return s.conditional(ts)
	case ts.at(0).kind == literal && t.touches(ts.at(0)):
		return s.prefixed(t.Value, ts.next().Value)
	case ts.is("(") && s.variables[t.Value] == nil && !s.isParameter(t.Value) || ts.is("(") && t.touches(ts.at(0)):
		return s.call(t.Value, ts.group()[1:])
	default:
		return s.variable(t.Value)
	}
}

// prefixed evaluates x"…", whose variables are left to the shell, and f"…".
func (s scope) prefixed(prefix, text string) string {
	if prefix == "x" {
		return text
	}
	var value strings.Builder
	from := 0
	for start, end := range script.Delimited(text, "{{", "}}") {
		part := s.variable(strings.TrimSpace(text[start+2 : end-2]))
		if !s.tasks.Spend(len(part)) {
			return ""
		}
		value.WriteString(text[from:start] + part)
		from = end
	}
	return value.String() + text[from:]
}

func (s scope) conditional(ts *tokens) string {
	left := s.expression(ts)
	operator := ts.next().Value
	right := s.expression(ts)
	then := ts.group()
	ts.take("else")
	otherwise := *ts
	for ts.take("if") { // a chain goes on to its last else
		for len(*ts) > 0 && !ts.take("else") {
			ts.group()
		}
	}
	ts.group()
	otherwise = otherwise[:len(otherwise)-len(*ts)]
	switch {
	case !known(left+right) || operator != "==" && operator != "!=":
		if value := s.evaluate(then); value == s.evaluate(otherwise) {
			return value
		}
		return script.Placeholder("if")
	case (left == right) == (operator == "=="):
		return s.evaluate(then)
	}
	return s.evaluate(otherwise)
}

func (s scope) isParameter(name string) bool {
	_, found := s.parameters[name]
	return found
}

func (s scope) variable(name string) string {
	if s.isParameter(name) {
		return s.parameters[name]
	}
	if _, evaluated := s.values[name]; !evaluated {
		s.values[name] = script.Placeholder(name) // which one that is defined by itself keeps
		if d := s.variables[name]; d != nil {
			s.values[name] = scope{module: s.module}.evaluate(d.value)
		}
	}
	return s.values[name]
}

func (s scope) call(function string, ts tokens) string {
	var args []string
	command := ts.at(0)
	for more := !ts.is(")"); more; more = ts.take(",") && !ts.is(")") {
		args = append(args, s.expression(&ts))
	}
	switch function = strings.Replace(function, "_directory", "_dir", 1); {
	case function == "justfile_dir":
		return path.Dir(s.root)
	case function == "justfile":
		return s.root
	case function == "source_dir", function == "module_dir":
		return path.Dir(s.path)
	case function == "invocation_dir", function == "invocation_dir_native":
		return s.invocation.Dir
	case function == "just_executable":
		return "just"
	case len(args) == 0:
	case function == "env", function == "env_var", function == "env_var_or_default":
		if value, set := s.invocation.Env[args[0]]; set {
			return value.Value
		} else if len(args) > 1 && args[1] != "" {
			return args[1]
		}
		return script.Placeholder(args[0])
	case function == "quote":
		return shell.Quoted(args[0])
	case function == "require", function == "which", function == "trim", function == "clean":
		return strings.TrimSpace(args[0])
	case function == "join":
		return path.Join(args...)
	case function == "shell" && command.kind == literal:
		s.capture(model.Text{Value: args[0], Span: command.Span})
	}
	return script.Placeholder(function)
}
