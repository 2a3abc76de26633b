package cocoapods

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A lockFile is one Podfile.lock.
type lockFile struct {
	specs        []spec
	dependencies []item
	// These are keyed by the name of a pod, which its subspecs share.
	checksums, repos   map[string]model.Text
	external, checkout map[string]options
	podfileChecksum    model.Text
}

// An item is "NAME (DETAIL)": a version, a constraint, or where a pod comes from.
type item struct{ name, detail model.Text }

// A spec is a pod or one of its subspecs, such as Pod/Core.
type spec struct {
	item
	needs []item
}

// options are those of a source, without their leading colons.
type options map[string]model.Text

var lockParser = &engine.Parser[*lockFile]{Interim: true, Limit: tree.YAMLLimit, Parse: parseLock}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.YAML(r)
	if err != nil {
		return nil, err
	}
	if err := checkLayout(r.File, root); err != nil {
		return nil, err
	}
	l := &lockFile{
		checksums: map[string]model.Text{}, repos: map[string]model.Text{}, podfileChecksum: root.Get("PODFILE CHECKSUM").Text(),
		external: optionsByPod(root.Get("EXTERNAL SOURCES")), checkout: optionsByPod(root.Get("CHECKOUT OPTIONS")),
	}
	for _, node := range root.Get("PODS").Items() {
		s, err := parseSpec(node)
		if err != nil {
			return nil, err
		}
		l.specs = append(l.specs, s)
	}
	for _, node := range root.Get("SPEC CHECKSUMS").Members() {
		l.checksums[node.Key().Value] = node.Text()
	}
	for _, repo := range root.Get("SPEC REPOS").Members() {
		for _, name := range repo.Values() {
			l.repos[name] = repo.Key()
		}
	}
	l.dependencies, err = parseItems(root.Get("DEPENDENCIES"))
	return l, err
}

func checkLayout(f *engine.File, root *tree.Node) error {
	if root.Get("PODS") == nil && root.Get("COCOAPODS") == nil { // a project with no pods has only the second
		return engine.Problemf(f.Whole(), "the lock has neither PODS nor COCOAPODS")
	}
	err := root.Get("PODS").WantOrNull(tree.List)
	for _, section := range []string{"SPEC REPOS", "EXTERNAL SOURCES", "CHECKOUT OPTIONS", "SPEC CHECKSUMS"} {
		err = cmp.Or(err, root.Get(section).WantOrNull(tree.Map))
	}
	return err
}

func parseSpec(node *tree.Node) (spec, error) {
	members := node.Members()
	if len(members) != 1 {
		return spec{item: parseItem(node.Text())}, node.Want(tree.String)
	}
	needs, err := parseItems(members[0])
	return spec{parseItem(members[0].Key()), needs}, err
}

func parseItems(list *tree.Node) (items []item, err error) {
	for _, node := range list.Items() {
		items, err = append(items, parseItem(node.Text())), cmp.Or(err, node.Want(tree.String))
	}
	return items, cmp.Or(err, list.WantOrNull(tree.List))
}

func parseItem(text model.Text) item {
	name, detail, _ := text.Cut(" (")
	return item{name, detail.Slice(0, len(strings.TrimSuffix(detail.Value, ")")))}
}

func optionsByPod(section *tree.Node) map[string]options {
	all := map[string]options{}
	for _, pod := range section.Members() {
		own := options{}
		for _, option := range pod.Members() {
			own[strings.TrimPrefix(option.Key().Value, ":")] = option.Text()
		}
		all[pod.Key().Value] = own
	}
	return all
}

// podOf returns the name of the pod that a spec belongs to.
func podOf(name model.Text) model.Text {
	name, _, _ = name.Cut("/")
	return name
}
