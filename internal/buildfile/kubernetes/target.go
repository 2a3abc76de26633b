package kubernetes

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A target selects the objects to which a patch applies.
type target struct {
	group, version, kind, name, namespace pattern
	labels, annotations                   []requirement
}

func readTarget(node *tree.Node) (*target, error) {
	if node.Kind() != tree.Map {
		return nil, nil
	}
	t := &target{}
	var errs [7]error
	t.group, errs[0] = readPattern(node.Get("group"))
	t.version, errs[1] = readPattern(node.Get("version"))
	t.kind, errs[2] = readPattern(node.Get("kind"))
	t.name, errs[3] = readPattern(node.Get("name"))
	t.namespace, errs[4] = readPattern(node.Get("namespace"))
	t.labels, errs[5] = readSelector(node.Get("labelSelector"))
	t.annotations, errs[6] = readSelector(node.Get("annotationSelector"))
	return t, cmp.Or(errs[:]...)
}

func (t *target) selects(o object) bool {
	group, version, grouped := strings.Cut(o.apiVersion, "/")
	if !grouped {
		group, version = "", group
	}
	// A target sees the first and the present name, and none between.
	either := func(p pattern, names []string) bool { return p.matches(names[0]) || p.matches(names[len(names)-1]) }
	return t.group.matches(group) && t.version.matches(version) && t.kind.matches(o.kind) &&
		either(t.name, o.names()) && either(t.namespace, o.namespaces()) &&
		meets(o.labels, t.labels) && meets(o.annotations, t.annotations)
}

// A pattern is a regular expression for a whole name. Most are plain names, and are not compiled.
type pattern struct {
	plain    string
	compiled *regexp.Regexp
}

func readPattern(node *tree.Node) (pattern, error) {
	placeholder := strings.Contains(node.Value(), "${") || strings.Contains(node.Value(), "$(") || strings.Contains(node.Value(), "{{")
	if placeholder || !strings.ContainsAny(node.Value(), `*+?[(|\^$`) {
		return pattern{plain: node.Value()}, nil
	}
	compiled, err := regexp.Compile("^(?:" + node.Value() + ")$")
	if err != nil {
		return pattern{}, engine.Doubt(node.Span().File, engine.Problemf(node.Span(), "kustomize reads this as a regular expression, and it is not one"))
	}
	return pattern{compiled: compiled}, nil
}

func (p pattern) matches(name string) bool {
	if p.compiled != nil {
		return p.compiled.MatchString(name)
	}
	return p.plain == "" || p.plain == name
}

// A requirement is one part of a selector. With no values it asks only for the key.
type requirement struct {
	key     string
	values  []string
	negated bool
}

var requirementPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(!?)\s*([\w./-]+)\s*(?:(==?|!=)\s*([\w.-]*)|\s(in|notin)\s*\(([^)]*)\))?\s*(?:,|$)`)
})

func readSelector(node *tree.Node) ([]requirement, error) {
	var all []requirement
	for rest := strings.TrimSpace(node.Value()); rest != ""; {
		m := requirementPattern().FindStringSubmatch(rest)
		if m == nil {
			return nil, engine.Doubt(node.Span().File, engine.Problemf(node.Span(), "this selector cannot be read"))
		}
		r := requirement{key: m[2], negated: m[1] == "!" || m[3] == "!=" || m[5] == "notin"}
		if m[3]+m[5] != "" {
			r.values = strings.Split(m[4]+strings.ReplaceAll(m[6], " ", ""), ",")
		}
		all, rest = append(all, r), rest[len(m[0]):]
	}
	return all, nil
}

func meets(p pairs, selector []requirement) bool {
	return !slices.ContainsFunc(selector, func(r requirement) bool {
		value, has := p.get(r.key)
		return (has && (r.values == nil || slices.Contains(r.values, value))) == r.negated
	})
}
