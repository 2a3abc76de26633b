package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file follows a status that a script looks at itself, through $? or a variable that keeps it.

// statusNamed returns the ends that a parameter tells apart, or nil if it holds no status.
func (p *process) statusNamed(name string, last ends) *ends {
	switch name {
	case "?":
		return new(last)
	case "PIPESTATUS":
		return new(p.piped)
	}
	if v := p.variables[name]; v != nil {
		return v.status
	}
	return nil
}

// statusIn is [process.statusNamed] for a word that is nothing but a parameter.
func (p *process) statusIn(node syntax.Node, last ends) *ends {
	switch node := node.(type) {
	case *syntax.Word:
		if node != nil && len(node.Parts) == 1 {
			return p.statusIn(node.Parts[0], last)
		}
	case *syntax.DblQuoted:
		if len(node.Parts) == 1 {
			return p.statusIn(node.Parts[0], last)
		}
	case *syntax.ParamExp:
		if node.Param != nil {
			return p.statusNamed(node.Param.Value, last)
		}
	}
	return nil
}

// compared returns how the comparison of a status with a number comes out.
func compared(status ends, operator, number string) ends {
	n, _ := strconv.Atoi(number)
	var holdsForZero bool
	switch operator {
	case "=", "==", "-eq":
		holdsForZero = n == 0
	case "!=", "-ne":
		holdsForZero = n != 0
	case ">", "-gt":
		holdsForZero = n < 0
	case ">=", "-ge":
		holdsForZero = n <= 0
	default:
		holdsForZero = true
	}
	if holdsForZero {
		return status
	}
	return status.not()
}

// testStatus goes on from a test that has just been followed, if it compares a status. last is $? before it.
func (p *process) testStatus(cmd syntax.Command, last ends) {
	var status *ends
	var operator string
	var number syntax.Node
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		if name := literal(cmd, 0); len(cmd.Args) == 5 && name == "[" || len(cmd.Args) == 4 && name == "test" {
			status, operator, number = p.statusIn(cmd.Args[1], last), literal(cmd, 2), cmd.Args[3]
			if status == nil && literal(cmd, 1) == "0" {
				status, number = p.statusIn(cmd.Args[3], last), cmd.Args[1]
			}
		}
	case *syntax.TestClause:
		if test, ok := cmd.X.(*syntax.BinaryTest); ok {
			status, operator, number = p.statusIn(test.X, last), test.Op.String(), test.Y
		}
	case *syntax.ArithmCmd:
		operand := cmd.X
		operator = "!="
		if test, ok := cmd.X.(*syntax.BinaryArithm); ok {
			operand, operator, number = test.X, test.Op.String(), test.Y
		}
		if word, ok := operand.(*syntax.Word); ok && word.Lit() != "" {
			status = p.statusNamed(word.Lit(), last)
		} else {
			status = p.statusIn(operand, last)
		}
	}
	if status != nil {
		p.now = compared(*status, operator, p.plain(number))
	}
}

// plain returns a word as it is written, without its quotes.
func (p *process) plain(node syntax.Node) string {
	if node == nil {
		return ""
	}
	return strings.Trim(p.script.At(node).Text(), `"'`)
}

// leave carries out exit, return, break and continue, once the command has been followed. last is $? before it.
func (p *process) leave(call *syntax.CallExpr, last ends) {
	var to *ends
	switch literal(call, 0) {
	case "exit":
		to = &p.exits
	case "return":
		to = &p.returns
	case "break", "continue":
		p.now = p.now.as(succeeds)
		p.jump(&p.breaks)
		return
	default:
		return
	}
	switch {
	case len(call.Args) == 1:
		p.now = last
	case p.statusIn(call.Args[1], last) != nil:
		p.now = *p.statusIn(call.Args[1], last)
	default:
		p.now = p.now.as(outcomeOf(p.plain(call.Args[1]) == "0"))
	}
	p.jump(to)
}
