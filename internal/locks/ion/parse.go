package ion

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

const schema = 2

// Parser reads a lock. One of another schema is a problem that is left to the rule schema-version.
var Parser = &engine.Parser[*Lock]{Parse: parse}

const restore = "restore the entry from history, or write the lock again with ion"

func parse(r *engine.Reading) (*Lock, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, err
	}
	if err := checkSchema(root); err != nil {
		return nil, err
	}
	l := &Lock{File: r.File}
	top := table{lock: l, node: root}
	top.allow("schema", "sets", "deps", "fetch")
	for _, set := range top.child(root.Get("sets")).entries() {
		l.Sets = append(l.Sets, set.asSet())
	}
	for _, group := range top.child(root.Get("deps")).entries() {
		alias := group.node.Key()
		if root.Get("sets", alias.Value) == nil { // a declared one has been checked
			l.checkAlias(alias)
		}
		for _, dep := range group.entries() {
			l.Deps = append(l.Deps, dep.asDep(alias))
		}
	}
	for _, fetch := range top.child(root.Get("fetch")).entries() {
		l.Fetches = append(l.Fetches, fetch.asFetch())
	}
	return l, nil
}

func checkSchema(root *tree.Node) error {
	node := root.Get("schema")
	number, err := strconv.ParseInt(node.Value(), 0, 64)
	problem := &engine.Problem{Span: node.Span().Or(root.Span()), Kind: engine.Unsupported, Rule: "schema-version"}
	switch {
	case node == nil:
		problem.Message = "the lock has no schema key"
		if root.Get("version") != nil {
			problem.Message += ": it is in ion's older format"
		}
		problem.Help = "write the lock in schema 2, or add its path to `exclude` in .lockcheck.yaml"
	case node.Kind() != tree.Number || err != nil:
		problem.Message, problem.Help = "the lock's schema is not an integer", "write `schema = 2`"
	case number != schema:
		problem.Message = fmt.Sprintf("the lock has schema %d, and lockcheck reads only schema %d", number, schema)
		problem.Help = "upgrade lockcheck if the schema is newer, or add the lock's path to `exclude` in .lockcheck.yaml"
	default:
		return nil
	}
	problem.Message += " (lock-schema-version)"
	return problem
}

// A table reads one node that ought to be a table, and adds what is wrong with it to the lock.
type table struct {
	lock *Lock
	node *tree.Node
	path string
}

func (t table) pathOf(key string) string {
	if t.path == "" {
		return encodeKey(key)
	}
	return t.path + "." + encodeKey(key)
}

// fault records a fault at a key or value. The message follows the path of what is at fault.
func (t table) fault(at engine.Span, path, message, constraint string) {
	t.lock.Faults = append(t.lock.Faults, Fault{
		Span: at, Subject: path, Message: fmt.Sprintf("%s %s (%s)", path, message, constraint), Help: restore,
	})
}

func (t table) child(node *tree.Node) table {
	child := table{lock: t.lock, node: node, path: t.pathOf(node.Key().Value)}
	if node != nil && node.Kind() != tree.Map {
		t.fault(node.Key().Span, child.path, "must be a table, not "+node.Kind().String(), "lock-schema-version")
		t.lock.gapped = true
	}
	return child
}

// entries returns the tables of a table whose keys are names, among which none is forbidden.
func (t table) entries() []table {
	var entries []table
	for _, member := range t.node.Members() {
		entries = append(entries, t.child(member))
	}
	return entries
}

// allow finds fault with every other key.
func (t table) allow(keys ...string) {
	for _, member := range t.node.Members() {
		if key := member.Key(); !slices.Contains(keys, key.Value) {
			path, ban := t.pathOf(key.Value), banOf(member)
			t.lock.Faults = append(t.lock.Faults, Fault{
				Span: key.Span, Subject: path,
				Message: fmt.Sprintf("%s is not allowed: %s (%s)", path, ban.reason, ban.constraint),
				Help:    cmp.Or(ban.help, "remove the key; this table holds only "+strings.Join(keys, ", ")),
			})
		}
	}
}

// field returns a required member, or nil if it is missing or of another kind.
func (t table) field(key string, kind tree.Kind, constraint string) *tree.Node {
	switch node := t.node.Get(key); {
	case node.Kind() == kind:
		return node
	case node != nil:
		t.fault(node.Key().Span, t.pathOf(key), fmt.Sprintf("must be %s, not %s", kind, node.Kind()), constraint)
	case t.node.Kind() == tree.Map:
		t.fault(t.node.Key().Span, t.pathOf(key), "is missing", constraint)
	}
	return nil
}

func (t table) text(key, constraint string) model.Text {
	return t.field(key, tree.String, constraint).Text()
}

// texts returns the strings of a required list, and whether that is all there was meant to be.
func (t table) texts(key, constraint string) (texts []model.Text, whole bool) {
	list := t.field(key, tree.List, constraint)
	for _, item := range list.Items() {
		if item.Kind() == tree.String {
			texts = append(texts, item.Text())
		} else {
			t.fault(item.Span(), t.pathOf(key), "must hold only strings, not "+item.Kind().String(), constraint)
		}
	}
	return texts, list != nil && len(texts) == len(list.Items())
}

func (t table) asSet() Set {
	t.allow("anchor", "charter_head", "mirrors", "snapshot")
	set := Set{
		Alias:       t.node.Key(),
		Anchor:      t.text("anchor", anchorField.constraint),
		CharterHead: t.text("charter_head", headField.constraint),
		Snapshot:    t.text("snapshot", snapshotField.constraint),
	}
	var whole bool
	if set.Mirrors, whole = t.texts("mirrors", "lock-set-mirrors"); whole {
		set.MirrorsKey = t.node.Get("mirrors").Key().Span
	}
	t.lock.checkAlias(set.Alias)
	return set
}

func (t table) asDep(alias model.Text) Dep {
	t.allow("publish", "requires", "version")
	dep := Dep{
		Set: alias, Label: t.node.Key(),
		Publish: t.text("publish", publishField.constraint), Version: t.text("version", "lock-dep-version"),
	}
	if reason := labelFault(dep.Label.Value); reason != "" {
		t.fault(dep.Label.Span, t.path, "has an illegal label: "+reason, "lock-annotation-consistency")
	}
	edges, whole := t.texts("requires", "lock-dep-requires")
	t.lock.gapped = t.lock.gapped || !whole
	seen := make(map[string]bool, len(edges))
	for _, edge := range edges {
		if seen[edge.Value] {
			t.lock.Faults = append(t.lock.Faults, Fault{
				Span: edge.Span, Subject: t.pathOf("requires"), Help: "remove one of the two",
				Message: fmt.Sprintf("%s requires %s twice (lock-dep-requires)", dep.Edge(), edge.Value),
			})
			continue
		}
		seen[edge.Value] = true
		dep.Requires = append(dep.Requires, edge)
	}
	return dep
}

func (t table) asFetch() Fetch {
	t.allow("digest", "url")
	fetch := Fetch{Name: t.node.Key(), Digest: t.text("digest", fetchField.constraint), URL: t.text("url", fetchField.constraint)}
	if fetch.Name.Value == "" {
		t.fault(fetch.Name.Span, t.path, "has an empty name", "lock-fetch-naming")
	}
	return fetch
}
