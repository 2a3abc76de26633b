package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine/model"
)

// An outcome is how a test comes out, as far as the repository decides that.
type outcome int

const (
	unknown outcome = iota
	succeeds
	fails
)

func outcomeOf(holds bool) outcome {
	if holds {
		return succeeds
	}
	return fails
}

func (o outcome) not() outcome { return [...]outcome{unknown, fails, succeeds}[o] }

// outcome judges a statement that has just been followed.
func (p *process) outcome(stmt *syntax.Stmt, f flow) outcome {
	_, bracketed := stmt.Cmd.(*syntax.TestClause)
	if name := program(stmt); f.valuesUnknown || p.stopped || !bracketed && name != "[" && name != "test" {
		return unknown
	}
	words := p.Job.Commands[len(p.Job.Commands)-1].Args
	if n := len(words); n > 0 && words[n-1].Value == "]" {
		words = words[:n-1]
	}
	result := p.test(words)
	if stmt.Negated {
		return result.not()
	}
	return result
}

func (p *process) test(words []model.Word) outcome {
	switch {
	case len(words) > 4 || slices.ContainsFunc(words, mayVary):
	case len(words) > 1 && words[0].Value == "!":
		return p.test(words[1:]).not()
	case len(words) == 2 && (words[0].Value == "-z" || words[0].Value == "-n"):
		return outcomeOf((words[1].Value == "") == (words[0].Value == "-z"))
	case len(words) == 2 && (words[0].Value == "-f" || words[0].Value == "-e"):
		// A script by itself has no known directory, and a file that is absent may be made by then.
		if p.Job.Kind != model.Standalone && p.Open(p.dir, words[1].Value) != nil {
			return succeeds
		}
	case len(words) == 3 && !isPattern(words[2]):
		switch words[1].Value {
		case "=", "==", "!=":
			return outcomeOf((words[0].Value == words[2].Value) == (words[1].Value != "!="))
		}
	}
	return unknown
}

func mayVary(word model.Word) bool { return word.Varies || !word.Known() }

// testWords spells out the expression in [[ ]] as the arguments of test.
func (p *process) testWords(expr syntax.TestExpr, f flow) []model.Word {
	var words []model.Word
	operator := func(name string) {
		words = append(words, model.Word{Text: model.Text{Value: name, Span: p.script.At(expr)}})
	}
	var visit func(syntax.TestExpr)
	visit = func(expr syntax.TestExpr) {
		switch expr := expr.(type) {
		case *syntax.Word:
			words = append(words, p.word(expr, f))
		case *syntax.UnaryTest:
			operator(expr.Op.String())
			visit(expr.X)
		case *syntax.BinaryTest:
			visit(expr.X)
			operator(expr.Op.String())
			visit(expr.Y)
		case *syntax.ParenTest:
			visit(expr.X)
		}
	}
	visit(expr)
	return words
}

// arithmetic follows (( )) as a test of those of its variables that a branch has set.
func (p *process) arithmetic(cmd *syntax.ArithmCmd, f flow) {
	words := []model.Word{{Text: model.Text{Value: "test", Span: p.script.At(cmd)}}}
	syntax.Walk(cmd, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Lit); ok {
			if v := p.variable(name.Value); v != nil && len(v.words) == 1 && v.words[0].Varies {
				words = append(words, v.words[0])
			}
		}
		return true
	})
	if p.now = p.now.as(unknown); len(words) > 1 {
		p.emit(words, p.env, f)
	}
}

func (p *process) matches(subject model.Word, patterns []*syntax.Word, f flow) outcome {
	if f.valuesUnknown || mayVary(subject) || strings.Contains(subject.Value, "/") {
		return unknown
	}
	result := fails
	for _, written := range patterns {
		pattern := p.word(written, f)
		if matched, err := path.Match(pattern.Value, subject.Value); err != nil || mayVary(pattern) || strings.Contains(pattern.Value, "[!") {
			result = unknown
		} else if matched {
			return succeeds
		}
	}
	return result
}

func isPattern(word model.Word) bool { return strings.ContainsAny(word.Value, "*?[") }

func isCount(items []model.Word) bool {
	return len(items) > 1 && items[0].Value == "1" && items[1].Value == "2"
}
