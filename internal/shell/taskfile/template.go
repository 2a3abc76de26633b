package taskfile

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"text/template/parse"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A scope is some variables in front of others.
type scope struct {
	values map[string]string
	outer  *scope
}

func (s *scope) inner() *scope { return &scope{map[string]string{}, s} }

func (s *scope) get(name string) (string, bool) {
	for ; s != nil; s = s.outer {
		if value, found := s.values[name]; found {
			return value, true
		}
	}
	return "", false
}

// maxTemplate bounds how deep a template can nest, which its parser does not.
const maxTemplate = 1 << 18

// A rendering is one way in which a template can come out.
type rendering struct {
	*run
	*scope
	from, to *script.Source
	// otherwise says which branch to take where a test is not decided, and forked that one was not.
	otherwise, forked bool
}

// render returns what a template may come to: one text or, if it has tests that the repository does not decide,
// one with all their first branches and one with all their others.
func (r *run) render(text model.Text, s *scope) []*script.Source {
	source := script.Of(text).In(script.YAML)
	if !strings.Contains(text.Value, "{{") {
		return []*script.Source{source}
	}
	root, err := parseTemplate(text.Value)
	if err != nil {
		r.walker.Reject(engine.Problemf(text.Span, "this template cannot be read, so the commands in it are not checked: %v", err).Of(engine.Doubtful))
		return nil
	}
	first := &rendering{run: r, scope: s, from: source, to: &script.Source{}}
	if first.list(root); !first.forked {
		return []*script.Source{first.to}
	}
	second := &rendering{run: r, scope: s, from: source, to: &script.Source{}, otherwise: true}
	second.list(root)
	return []*script.Source{first.to, second.to}
}

func parseTemplate(text string) (*parse.ListNode, error) {
	if len(text) > maxTemplate {
		return nil, fmt.Errorf("it is longer than the limit of %d KiB", maxTemplate>>10)
	}
	t := parse.New("")
	t.Mode = parse.SkipFuncCheck
	_, err := t.Parse(text, "", "", map[string]*parse.Tree{})
	return t.Root, err
}

// expand returns the value of a template, or a placeholder with a name if it may have several.
func (r *run) expand(name string, text model.Text, s *scope) string {
	if !strings.Contains(text.Value, "{{") {
		return text.Value
	}
	if all := r.render(text, s); len(all) == 1 {
		return all[0].Text()
	}
	return script.Placeholder(name)
}

func (r *rendering) list(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch at := int(node.Position()); node := node.(type) {
		case *parse.TextNode:
			r.to.Append(r.from, at, at+len(node.Text))
		case *parse.ActionNode:
			text := r.from.Text()
			start, end := strings.LastIndex(text[:at], "{{"), at+strings.Index(text[at:], "}}")+2
			if value := r.pipeline(node.Pipe); len(node.Pipe.Decl) == 0 && r.tasks.Spend(len(value)) {
				r.to.Insert(value, r.from.Span(start, end))
			}
		case *parse.IfNode:
			r.branch(&node.BranchNode)
		case *parse.WithNode:
			r.branch(&node.BranchNode)
		case *parse.RangeNode:
			r.list(node.List)
		}
	}
}

func (r *rendering) branch(node *parse.BranchNode) {
	test := r.pipeline(node.Pipe)
	holds := test != "" && test != "false"
	if strings.Contains(test, "$") {
		holds, r.forked = !r.otherwise, true
	}
	if holds {
		r.list(node.List)
	} else {
		r.list(node.ElseList)
	}
}

// pipeline returns a value, with a placeholder for each part that is computed.
func (r *rendering) pipeline(pipe *parse.PipeNode) string {
	var piped []string
	for _, command := range pipe.Cmds {
		var args []string
		for _, arg := range command.Args[1:] {
			args = append(args, r.operand(arg))
		}
		value := r.operand(command.Args[0])
		if function, calls := command.Args[0].(*parse.IdentifierNode); calls {
			value = call(function.Ident, append(args, piped...))
		}
		if piped = []string{value}; !r.tasks.Spend(len(value)) {
			return ""
		}
	}
	return strings.Join(piped, "")
}

func (r *rendering) operand(node parse.Node) string {
	switch node := node.(type) {
	case *parse.StringNode:
		return node.Text
	case *parse.NumberNode, *parse.BoolNode:
		return node.String()
	case *parse.PipeNode:
		return r.pipeline(node)
	case *parse.FieldNode:
		if value, found := r.get(strings.Join(node.Ident, ".")); found {
			return value
		}
	}
	return script.Placeholder(node.String())
}

func call(function string, args []string) string {
	switch {
	case function == "exeExt":
		return ""
	case function == "joinPath":
		return path.Join(args...)
	case len(args) == 1 && (function == "shellQuote" || function == "q" || function == "quote" || function == "squote"):
		return shell.Quoted(args[0])
	case len(args) == 1 && (function == "trim" || function == "toSlash" || function == "fromSlash"):
		return strings.TrimSpace(args[0])
	case len(args) != 2:
	case function == "default":
		if (model.Word{Text: model.Text{Value: args[1]}}).Opaque() && args[0] != "" {
			return args[0]
		}
		return cmp.Or(args[1], args[0])
	case (function == "eq" || function == "ne") && !strings.Contains(args[0]+args[1], "$"):
		return fmt.Sprint((args[0] == args[1]) == (function == "eq"))
	}
	return script.Placeholder(function)
}
