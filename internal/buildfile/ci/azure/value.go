package azure

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A scope has what an expression can name: the parameters of a template, and the variables of the loops around it.
type scope struct {
	*run
	// names are in lower case, as "parameters.image" or "item".
	names map[string]value
	outer *scope
}

// A value is a node with the scope in which it is written. Its methods see through the directives of templates.
type value struct {
	*tree.Node
	in *scope
	// key is the name under which a mapping holds it.
	key string
	// conditional says that it stands under an `if`. Every branch is taken.
	conditional bool
	// otherwise is what another branch gives for the same parameter.
	otherwise *value
}

func (v value) with(node *tree.Node) value {
	return value{Node: node, in: v.in, key: node.Key().Value, conditional: v.conditional}
}

// expression returns what is inside a text that is all one ${{ }}.
func expression(text string) (string, bool) {
	inner, opened := strings.CutPrefix(strings.TrimSpace(text), "${{")
	inner, closed := strings.CutSuffix(inner, "}}")
	return strings.TrimSpace(inner), opened && closed && !strings.Contains(inner, "}}")
}

var (
	indexed   = strings.NewReplacer("['", ".", "']", "")
	reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w.-]+$`) })
)

// lookup returns what a name such as parameters.pool.name stands for. Its node is nil if that is not known.
func (s *scope) lookup(name string) value {
	if name = strings.ToLower(indexed.Replace(name)); !reference().MatchString(name) {
		return value{}
	}
	parts := strings.Split(name, ".")
	if parts[0] == "parameters" && len(parts) > 1 {
		parts = append([]string{parts[0] + "." + parts[1]}, parts[2:]...)
	}
	for ; s != nil; s = s.outer {
		found, ok := s.names[parts[0]]
		if !ok {
			continue
		}
		for i, part := range parts[1:] {
			if i > 0 || part != "value" || found.key == "" { // or else it is the value of a pair
				found = found.get(part)
			}
		}
		return found
	}
	return value{}
}

// resolved follows a value that is all one parameter to where that is given, since it may be a list or a mapping.
func (v value) resolved() value {
	name, ok := expression(v.Value())
	if !ok {
		return v
	}
	v.in.Enter(v.Span(), func() {
		if next := v.in.lookup(name).resolved(); next.Node != nil {
			next.key, next.conditional = v.key, next.conditional || v.conditional
			v = next
		}
	})
	return v
}

// branches is like resolved, but gives what each branch of a caller gives.
func (v value) branches() (all []value) {
	name, ok := expression(v.Value())
	if !ok || v.in.lookup(name).Node == nil {
		return slices.DeleteFunc([]value{v}, func(v value) bool { return v.Node == nil })
	}
	for next := new(v.in.lookup(name)); next != nil; next = next.otherwise {
		given := *next
		given.conditional = given.conditional || v.conditional
		v.in.Enter(v.Span(), func() { all = append(all, given.branches()...) })
	}
	return all
}

// bodies returns what a directive inserts, once for each round of a loop. It reports whether the member is a directive.
func (v value) bodies() ([]value, bool) {
	directive, _ := expression(v.key)
	switch words := strings.Fields(strings.Replace(directive, "(", " (", 1)); {
	case !strings.HasPrefix(v.key, "${{") || len(words) == 0:
	case words[0] == "if", words[0] == "elseif", words[0] == "else":
		v.conditional = true
		return []value{v}, true
	case words[0] == "insert":
		return []value{v}, true
	case words[0] == "each" && len(words) > 3:
		over := v.in.lookup(words[3]).resolved()
		rounds := append(over.items(), over.members()...)
		if over.Kind() < tree.List {
			rounds = []value{{}} // once, with nothing known
		}
		bodies := make([]value, len(rounds))
		for i, round := range rounds {
			if over.Kind() == tree.List {
				round.key = ""
			}
			bodies[i] = v
			bodies[i].in = &scope{run: v.in.run, names: map[string]value{strings.ToLower(words[1]): round}, outer: v.in}
		}
		return bodies, true
	}
	return nil, false
}

// items returns the values of a list, with those that its directives and parameters insert.
func (v value) items() (all []value) {
	for _, list := range v.branches() {
		if list.Kind() != tree.List {
			continue
		}
		for _, node := range list.in.Items(list.Node) {
			item := list.with(node)
			if item.resolved().Kind() == tree.List {
				all = append(all, item.items()...)
			} else if inserted, ok := item.resolved().inserted(); ok {
				all = append(all, inserted...)
			} else {
				all = append(all, item.branches()...)
			}
		}
	}
	return all
}

// inserted returns the items for which an item stands, if it is only directives that hold lists.
func (v value) inserted() (all []value, ok bool) {
	for _, member := range v.Members() {
		bodies, isDirective := v.with(member).bodies()
		if !isDirective {
			return nil, false
		}
		for _, body := range bodies {
			if body = body.resolved(); body.Kind() != tree.Map {
				all = append(all, body.items()...)
			} else if nested, ok := body.inserted(); ok {
				all = append(all, nested...)
			} else {
				return nil, false
			}
		}
	}
	return all, v.Kind() == tree.Map
}

// members returns the values of a mapping, with those that its directives insert. Several may have one key.
func (v value) members() (all []value) {
	if v = v.resolved(); v.Kind() != tree.Map {
		return nil
	}
	for _, node := range v.in.Members(v.Node) {
		member := v.with(node)
		bodies, isDirective := member.bodies()
		for _, body := range bodies {
			all = append(all, body.members()...)
		}
		if name, computed := expression(member.key); computed && !isDirective {
			if pair, ok := strings.CutSuffix(name, ".key"); ok {
				member.key = v.in.lookup(pair).key
			} else {
				member.key = v.in.lookup(name).resolved().Value()
			}
		}
		if !isDirective {
			all = append(all, member)
		}
	}
	return all
}

// all returns each value that a key can have, as it is written. Keys know no case.
func (v value) all(key string) (found []value) {
	for _, member := range v.members() {
		if strings.EqualFold(member.key, key) {
			found = append(found, member)
		}
	}
	return found
}

// get returns the first value that a key can have, or the zero value.
func (v value) get(key string) value {
	if found := v.all(key); len(found) > 0 {
		return found[0].resolved()
	}
	return value{}
}
