package workflow

import (
	"iter"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

const (
	// maxLookups bounds the work on one text, and so ends variables that refer to each other.
	maxLookups = 200
	maxGuesses = 4
)

// A Scope is a place in a file at which expressions can be evaluated. It knows the matrix, env
// and the defaults of inputs. All else is decided at run time.
type Scope struct {
	job  *Job
	step *Step
	// caller gives the inputs. With none they have their defaults.
	caller *call
}

// Scope returns the scope of the job's own keys.
func (j *Job) Scope() Scope { return Scope{job: j} }

// Scope returns the scope of the step's keys.
func (st *Step) Scope() Scope { return Scope{job: st.Job, step: st} }

// Expand returns each distinct value that a text takes over the runs of the matrix. There is at
// least one. It is meant for short texts: a value is given up beyond 4096 bytes.
func (s Scope) Expand(text string) []expand.Value {
	return s.each(0, func(e *evaluator) operand { return operand{Value: e.interpolate(text)} })
}

// Constant returns the value of a text, if it is known and the same in each run of the matrix.
func (s Scope) Constant(text string) (string, bool) {
	values := s.Expand(text)
	return values[0].Text, len(values) == 1 && values[0].Known()
}

// expandImage is like Expand, but where the text is one expression that gives a mapping, as a
// container may be, it takes that mapping's image. It also follows both ways of a condition that
// is decided at run time, since either image may run.
func (s Scope) expandImage(text string) []expand.Value {
	return s.each(maxGuesses, func(e *evaluator) operand {
		result := e.text(text)
		if result.node.Kind() == tree.Map {
			return e.member(result, "image")
		}
		return result
	})
}

func (s Scope) each(guesses int, evaluate func(*evaluator) operand) []expand.Value {
	var values []expand.Value
	seen := map[string]bool{}
	for _, run := range s.runs() {
		usedMatrix := false
		for ways, guessed := 0, 0; ways < 1<<guessed; ways++ {
			e := evaluator{Scope: s, run: run, guesses: guesses, ways: ways}
			if value := evaluate(&e).Value; !seen[value.Text] {
				seen[value.Text] = true
				values = append(values, value)
			}
			guessed, usedMatrix = max(guessed, guesses-e.guesses), usedMatrix || e.usedMatrix
		}
		if !usedMatrix {
			break
		}
	}
	return values
}

// expressionsIn yields the start and end of each ${{ … }} in a text, delimiters included.
func expressionsIn(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from := 0; ; {
			i := strings.Index(text[from:], "${{")
			if i < 0 {
				return
			}
			start := from + i
			if from = expressionEnd(text, start); from < 0 || !yield(start, from) {
				return
			}
		}
	}
}

// isExpression reports whether a text is one expression and nothing else.
func isExpression(text string) bool {
	return strings.HasPrefix(text, "${{") && expressionEnd(text, 0) == len(text)
}

func expressionEnd(text string, start int) int {
	quoted := false
	for i := start; i < len(text); i++ {
		if text[i] == '\'' {
			quoted = !quoted
		} else if !quoted && strings.HasPrefix(text[i:], "}}") {
			return i + len("}}")
		}
	}
	return -1
}

// An evaluator works in one run of the matrix.
type evaluator struct {
	Scope
	run        combination
	usedMatrix bool
	// onlyMatrix makes env and inputs unknown, since a run can be given others.
	onlyMatrix bool
	lookups    int
	// guesses is how many more unknown conditions may be guessed, and ways has a bit for each.
	guesses, ways int
}

func (e *evaluator) guess() (is, made bool) {
	if e.guesses == 0 {
		return false, false
	}
	is = e.ways&1 == 1
	e.guesses, e.ways = e.guesses-1, e.ways>>1
	return is, true
}

func (e *evaluator) interpolate(text string) expand.Value {
	var value expand.Value
	from := 0
	for start, end := range expressionsIn(text) {
		value.Append(expand.Value{Text: text[from:start]})
		value.Append(e.evaluate(text[start:end]).Value)
		from = end
	}
	value.Append(expand.Value{Text: text[from:]})
	return value
}

// text keeps the type of a text that is one expression.
func (e *evaluator) text(text string) operand {
	text = strings.TrimSpace(text)
	if isExpression(text) {
		return e.evaluate(text)
	}
	return operand{Value: e.interpolate(text), kind: tree.String}
}

// lookup returns a member of a context, such as env.NAME.
func (e *evaluator) lookup(context, key string) operand {
	name := context + "." + key
	if e.onlyMatrix && !strings.EqualFold(context, "matrix") {
		return unknown(name)
	}
	switch strings.ToLower(context) {
	case "matrix":
		e.usedMatrix = true
		node, given := e.run[strings.ToLower(key)]
		if _, open := e.run[anyKey]; node == nil && (given || open) {
			return unknown(name)
		}
		return e.fromNode(name, node)
	case "inputs":
		if given, ok := e.caller.input(key); ok {
			return e.fromCaller(name, given)
		}
		return e.defined(name, e.job.File.Inputs[strings.ToLower(key)])
	case "env":
		if e.step != nil && e.step.Env[key].Span.File != nil {
			return e.defined(name, e.step.Env[key])
		}
		if own, ok := e.job.Env[key]; ok {
			return e.defined(name, own)
		}
		return e.defined(name, e.job.File.Env[key])
	}
	return unknown(name)
}

func (e *evaluator) defined(name string, definition model.Text) operand {
	if e.lookups++; definition.Span.File == nil || e.lookups > maxLookups {
		return unknown(name)
	}
	result := e.text(definition.Value)
	result.Value = result.SetAt(name, definition.Span)
	if strings.HasPrefix(name, "inputs.") && (result.Text == "true" || result.Text == "false") {
		return unknown(name) // a switch is there to be thrown
	}
	return result
}

func (e *evaluator) fromNode(name string, node *tree.Node) operand {
	switch node.Kind() {
	case tree.Absent, tree.Null:
		return operand{kind: tree.Null}
	case tree.String:
		return e.defined(name, node.Text())
	case tree.List, tree.Map:
		return operand{Value: expand.Missing(name), kind: node.Kind(), node: node}
	}
	return operand{Value: expand.Value{Text: node.Value()}.SetAt(name, node.Span()), kind: node.Kind()}
}

func (e *evaluator) member(of operand, key string) operand {
	switch {
	case of.context != "":
		return e.lookup(of.context, key)
	case of.kind == tree.Null:
		return of
	case of.kind != tree.Map:
		return unknown(of.Missing + "." + key)
	}
	for _, member := range of.node.Members() {
		if strings.EqualFold(member.Key().Value, key) {
			if of.decoded {
				return decoded(member, of.Origins)
			}
			return e.fromNode(of.Missing+"."+key, member)
		}
	}
	return operand{kind: tree.Null}
}
