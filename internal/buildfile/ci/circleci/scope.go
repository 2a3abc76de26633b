package circleci

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A scope is what the text of one job, command or executor can name.
type scope struct {
	*config
	// orb is the inline orb in which it is defined, or the root of the file.
	orb        *tree.Node
	parameters map[string]value
	matrix     pipeline.Row
}

// A value is a node with the scope in which it is written.
type value struct {
	*tree.Node
	in *scope
}

type definition struct{ node, orb *tree.Node }

// find returns the job, command or executor of a name. Its node is nil if that is built in, or lies in a remote orb.
func (s *scope) find(section, name string) definition {
	orb := s.orb
	if prefix, rest, ok := strings.Cut(name, "/"); ok && orb.Get(section, name) == nil {
		orb, name = orb.Get("orbs", prefix), rest
	}
	if node := orb.Get(section, name); node.Kind() == tree.Map {
		return definition{node, orb}
	}
	return definition{}
}

// call returns the scope of a definition that is given arguments.
func (s *scope) call(def definition, given *tree.Node) *scope {
	s.called[def.node.Span()] = true
	inner := &scope{config: s.config, orb: def.orb, parameters: map[string]value{}}
	for _, declared := range s.Members(def.node.Get("parameters")) {
		name := declared.Key().Value
		bound := value{cmp.Or(s.matrix[name], given.Get(name)), s}
		if bound.Node == nil {
			bound = value{declared.Get("default"), &scope{config: s.config, orb: def.orb}}
		}
		inner.parameters[name] = bound
		if declared.Get("enum") != nil {
			s.Spare(bound.resolved().Node, "the parameter is an enum: add the digest by hand, to its list and wherever a value is given")
		}
	}
	return inner
}

const reference = `\s*(?:parameters|pipeline|matrix)\.[\w.-]+\s*>>`

// mark matches \<<, a section with no other inside it, and any one tag.
var mark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\<<|<<\s*[#^]` + reference + `(?:[^<]|<[^<]|<<` + reference + `)*<<\s*/` + reference + `|<<\s*[#^/]?` + reference)
})

func (s *scope) lookup(name string) value {
	if rest, ok := strings.CutPrefix(name, "pipeline.parameters."); ok {
		return s.globals.parameters[rest]
	}
	if rest, ok := strings.CutPrefix(name, "matrix."); ok {
		return value{s.matrix[rest], &scope{config: s.config, orb: s.orb}}
	}
	return s.parameters[strings.TrimPrefix(name, "parameters.")]
}

func (s *scope) marks() pipeline.Marks { return pipeline.Marks{Pattern: mark(), Value: s.replace} }

func (s *scope) replace(tag string) expand.Value {
	if tag == `\<<` {
		return expand.Value{Text: "<<"}
	}
	head, body, _ := strings.Cut(tag[len("<<"):], ">>")
	head = strings.TrimSpace(head)
	name := strings.TrimLeft(head, "#^/ \t")
	bound, result := s.lookup(name), expand.Missing(name)
	if bound.Node != nil {
		s.Enter(bound.Span(), func() { result = s.Expand(bound.Text(), bound.in.marks()).SetAt(name, bound.Span()) })
	}
	switch isSet := result.Text != "" && result.Text != "false"; {
	case name == head:
		return result
	case body == "", result.Known() && isSet != (head[0] == '#'):
		return expand.Value{}
	}
	text := bound.Text()
	text.Value = body[:strings.LastIndex(body, "<<")]
	return s.Expand(text, s.marks())
}

// resolved follows a value that is all one parameter to where that is given, since it may be steps or an executor.
func (v value) resolved() value {
	const maxHops = 100
	for range maxHops {
		name, ok := strings.CutPrefix(strings.TrimSpace(v.Value()), "<<")
		if !ok {
			break
		}
		next := v.in.lookup(strings.TrimSpace(strings.TrimSuffix(name, ">>")))
		if next.Node == nil {
			break
		}
		v = next
	}
	return v
}

func (v value) get(key string) value { return value{v.Get(key), v.in}.resolved() }

// word returns a scalar as a shell sees it.
func (v value) word() string {
	if v.Node == nil {
		return ""
	}
	return v.in.Word(v.Text(), v.in.marks()).Value
}
