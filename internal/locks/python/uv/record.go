package uv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A record is a requirement as the lock remembers it. Its marker is rewritten and holds its extra,
// so its section names only a group.
type record struct {
	python.Dependency
	when *pep508.Condition
	form string
}

func (l *lockFile) readManifest(manifest *tree.Node) {
	for _, member := range manifest.Get("members").Items() {
		l.members = append(l.members, python.Name(member.Text()))
	}
	l.excludes = names(manifest.Get("excludes"))
	l.constraints, l.overrides = l.readRecords(manifest.Get("constraints"), ""), l.readRecords(manifest.Get("overrides"), "")
	l.buildConstraints, l.standIns = l.readRecords(manifest.Get("build-constraints"), ""), readStandIns(manifest.Get("dependency-metadata"))
	l.top.records = append(l.readRecords(manifest.Get("requirements"), ""), l.readGroups(manifest.Get("dependency-groups"))...)
}

// names returns the package names in a list, also those in tables that limit them to one parent.
func names(list *tree.Node) []model.Text {
	var all []model.Text
	for _, item := range list.Items() {
		for _, node := range append([]*tree.Node{item}, item.Get("dependencies").Items()...) {
			if node.Kind() == tree.String {
				all = append(all, python.ParseDependency(node.Text()).Name)
			}
		}
	}
	return all
}

func (l *lockFile) readGroups(groups *tree.Node) []record {
	var records []record
	for _, group := range groups.Members() {
		records = append(records, l.readRecords(group, pep508.Name(group.Key().Value))...)
	}
	return records
}

func (l *lockFile) readRecords(list *tree.Node, group string) []record {
	var records []record
	for _, node := range list.Items() {
		if node.Get("name") == nil {
			records = append(records, l.readRecords(node.Get("dependencies"), group)...) // an override for one parent
			continue
		}
		r := record{form: formOf(node), when: pep508.ParseCondition(node.Get("marker").Value()), Dependency: python.Dependency{
			Name: python.Name(node.Get("name").Text()), Extras: strings.Join(node.Get("extras").Values(), ","),
			Section: python.Section{Group: group}, Range: node.Get("specifier").Text(), Marker: node.Get("marker").Value(),
		}}
		if specifier, _ := pep440.ParseSpecifier(r.Range.Value); len(specifier) > 0 { // one that is damaged matches no range
			r.Specifiers = []pep440.Specifier{specifier}
		}
		if r.Source, _ = parseSource(node); isRemote(r.Source.URL.Value) {
			l.registries = append(l.registries, model.Registry{URL: r.Source.URL, Role: model.BoundRegistry})
		}
		if r.Source.Kind == model.FromVCS {
			asked, _, _ := node.Get("git").Text().Cut("#")
			r.Source = python.GitSource(asked)
		}
		records = append(records, r)
	}
	return records
}

// restates reports whether the record has the range and extras of a dependency. Any other source
// than an index takes the place of the range.
func (r record) restates(d python.Dependency) bool {
	return slices.Equal(extras(r.Extras), extras(d.Extras)) &&
		(r.Source.Kind != model.FromRegistry || slices.EqualFunc(r.Specifiers, d.Specifiers, pep440.Specifier.Equal))
}

func extras(list string) []string {
	var all []string
	for extra := range strings.SplitSeq(list, ",") {
		if extra != "" {
			all = append(all, pep508.Name(extra))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// restated presents a dependency that the lock remembers otherwise, or not at all.
func restated(d python.Dependency, records []record) model.Requirement {
	r := d.Model()
	r.Fit, r.Wanted.Value = model.Restated, spell(d)
	if len(records) > 0 {
		was := records[max(0, slices.IndexFunc(records, func(was record) bool { return was.Marker == d.Marker }))]
		r.Recorded = model.Text{Value: spell(was.Dependency), Span: was.Range.Span.Or(was.Name.Span)}
	}
	return r
}

func spell(d python.Dependency) string {
	text := d.Range.Value
	if d.Extras != "" {
		text = "[" + d.Extras + "]" + text
	}
	if d.Marker != "" {
		text = cmp.Or(text, "any version") + "; " + d.Marker
	}
	return text
}

func bySlot(records []record) map[slot][]record {
	index := make(map[slot][]record, len(records))
	for _, r := range records {
		index[slot{r.Section, r.Name.Value}] = append(index[slot{r.Section, r.Name.Value}], r)
	}
	return index
}
