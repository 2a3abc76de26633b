package nuget

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

const centralFile = "Directory.Packages.props"

var msbuildParser = &engine.Parser[*tree.Node]{Parse: func(r *engine.Reading) (*tree.Node, error) { return tree.XMLRoot(r, "Project") }}

// A value is what a property or an attribute comes to.
type value struct {
	model.Text
	// unsure says that a condition decides whether it holds.
	unsure bool
}

func (v value) resolved() bool {
	return !strings.Contains(v.Value, "$(") && !strings.Contains(v.Value, "@(") && !strings.Contains(v.Value, "%(")
}

func (v value) known() bool { return !v.unsure && v.resolved() }

func (v value) is(word string) bool { return strings.EqualFold(v.Value, word) }

// An evaluation goes through a project and its imports as MSBuild does, but decides no condition.
type evaluation struct {
	snapshot *engine.Snapshot
	// properties are under their names in lower case.
	properties map[string]value
	// items wait until all properties are known.
	items    []item
	imported map[*engine.File]bool
	// open says that an import could not be followed.
	open bool
}

// An item is an element of an ItemGroup.
type item struct {
	*tree.Node
	conditional bool
}

// evaluate returns nil if the project cannot be read.
func evaluate(s *engine.Snapshot, f *engine.File) *evaluation {
	if _, ok := msbuildParser.Get(s, f); !ok {
		return nil
	}
	e := &evaluation{snapshot: s, imported: map[*engine.File]bool{}, properties: map[string]value{
		"msbuildprojectname":      {Text: model.Text{Value: stem(f)}},
		"msbuildprojectextension": {Text: model.Text{Value: path.Ext(f.Path)}},
		"msbuildprojectdirectory": {Text: model.Text{Value: "/" + f.Dir()}},
	}}
	e.include(format.Nearest(s, f.Dir(), "Directory.Build.props"), false)
	central := format.Nearest(s, f.Dir(), centralFile)
	if other := e.properties["directorypackagespropspath"]; other.Value != "" {
		central = e.locate(f, other)
		e.open = e.open || central == nil
	}
	e.include(central, false)
	e.include(f, false)
	e.include(format.Nearest(s, f.Dir(), "Directory.Build.targets"), false)
	return e
}

func stem(f *engine.File) string { return strings.TrimSuffix(f.Name(), path.Ext(f.Path)) }

func (e *evaluation) include(f *engine.File, conditional bool) {
	if f == nil || e.imported[f] {
		return
	}
	e.imported[f] = true
	root, ok := msbuildParser.Get(e.snapshot, f)
	e.open = e.open || !ok
	e.walk(root, conditional)
}

func (e *evaluation) walk(parent *tree.Node, conditional bool) {
	for _, n := range parent.Members() {
		conditional := conditional || hasCondition(n)
		switch n.Key().Value {
		case "PropertyGroup":
			for _, property := range n.Members() {
				e.set(property, conditional)
			}
		case "ItemGroup":
			for _, child := range n.Members() {
				e.items = append(e.items, item{child, conditional || hasCondition(child)})
			}
		case "Import":
			e.follow(n, conditional)
		case "ImportGroup", "Choose", "When", "Otherwise":
			e.walk(n, conditional || n.Key().Value == "Choose")
		}
	}
}

func hasCondition(n *tree.Node) bool { return n.Get("@Condition").Value() != "" }

func (e *evaluation) set(property *tree.Node, conditional bool) {
	name, v := strings.ToLower(property.Key().Value), e.expand(property)
	condition := strings.ToLower(strings.ReplaceAll(property.Get("@Condition").Value(), " ", ""))
	if old := e.properties[name]; condition == "'$("+name+")'==''" { // a default
		if old.Value != "" {
			return
		}
		condition = ""
	}
	v.unsure = v.unsure || conditional || condition != ""
	e.properties[name] = v
}

// expand puts in the properties. A directory of the repository starts with a slash.
func (e *evaluation) expand(n *tree.Node) (v value) {
	v.Text = expand.Properties(n.Text().Trim(), "$(", ")", func(name string) (model.Text, bool) {
		if strings.EqualFold(name, "MSBuildThisFileDirectory") {
			return model.Text{Value: "/" + n.Span().File.Dir() + "/"}, true
		}
		property, found := e.properties[strings.ToLower(name)]
		v.unsure = v.unsure || property.unsure
		return property.Text, found
	})
	return v
}

// follow reads an import. One from an SDK is that SDK's own business.
func (e *evaluation) follow(n *tree.Node, conditional bool) {
	from, target := n.Span().File, n.Get("@Project")
	if base, _, _ := strings.Cut(target.Value(), ")"); n.Get("@Sdk") != nil || strings.HasPrefix(base, "$(MSBuild") && strings.Contains(base, "Path") {
		return
	}
	f := e.locate(from, e.expand(target))
	if strings.Contains(target.Value(), "OfFileAbove(") && from.Dir() != "." {
		call := strings.ReplaceAll(target.Value(), "$(MSBuildThisFile)", from.Name())
		words := strings.FieldsFunc(call, func(r rune) bool { return strings.ContainsRune(`()'",\/ `, r) })
		if i := slices.IndexFunc(words, func(word string) bool { return path.Ext(word) == ".props" || path.Ext(word) == ".targets" }); i >= 0 {
			f = format.Nearest(e.snapshot, path.Dir(from.Dir()), words[i])
		}
	}
	onlyIfThere := strings.HasPrefix(strings.TrimSpace(n.Get("@Condition").Value()), "Exists(")
	e.open = e.open || f == nil && !onlyIfThere
	e.include(f, conditional && !onlyIfThere)
}

// locate returns the file at a path that may have backslashes, or nil.
func (e *evaluation) locate(from *engine.File, name value) *engine.File {
	if !name.resolved() {
		return nil
	}
	return e.snapshot.File(pathFrom(from, name.Value))
}

func pathFrom(from *engine.File, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if rooted, ok := strings.CutPrefix(name, "/"); ok {
		return path.Clean(rooted)
	}
	return path.Join(from.Dir(), name)
}

// metadata returns what an item says under some name, as an attribute or a child element.
func (e *evaluation) metadata(it item, name string) (v value) {
	for _, n := range it.Members() {
		if strings.EqualFold(strings.TrimPrefix(n.Key().Value, "@"), name) {
			v = e.expand(n)
			v.unsure = v.unsure || hasCondition(n)
		}
	}
	return v
}
