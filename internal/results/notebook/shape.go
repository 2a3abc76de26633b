package notebook

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A form is what a value must be.
type form struct {
	name string
	fits func(*tree.Node) bool
}

func ofKind(name string, kinds ...tree.Kind) form {
	return form{name, func(n *tree.Node) bool { return slices.Contains(kinds, n.Kind()) }}
}

var (
	aString   = ofKind("a string", tree.String)
	aList     = ofKind("a list", tree.List)
	anObject  = ofKind("an object", tree.Map)
	aBoolean  = ofKind("true or false", tree.Bool)
	aMode     = ofKind("a string or an object", tree.String, tree.Map)
	aText     = form{"a string or a list of strings", isText}
	aTrace    = form{"a list of strings", (*tree.Node).HoldsStrings}
	aNumber   = form{"a whole number", isWhole}
	aCount    = form{"a whole number or null", func(n *tree.Node) bool { return n.Kind() == tree.Null || isWhole(n) }}
	aVersion  = form{"a whole number from 1", func(n *tree.Node) bool { return isWhole(n) && n.Value() != "0" }}
	anID      = form{"1 to 64 letters, digits, - or _", isID}
	aName     = form{"one line of text", isName}
	aScroll   = form{`true, false or "auto"`, func(n *tree.Node) bool { return n.Kind() == tree.Bool || n.Value() == "auto" }}
	someTags  = form{"a list of different strings, none empty or with a comma", areTags}
	someTimes = form{"an object whose values are strings", areTimes}
)

func isText(n *tree.Node) bool { return n.Kind() == tree.String || n.HoldsStrings() }

func isWhole(n *tree.Node) bool {
	return n.Kind() == tree.Number && strings.Trim(n.Value(), "0123456789") == ""
}

func isID(n *tree.Node) bool {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
	id := n.Value()
	return n.Kind() == tree.String && id != "" && len(id) <= 64 && strings.Trim(id, allowed) == ""
}

func isName(n *tree.Node) bool {
	return n.Kind() == tree.String && n.Value() != "" && !strings.Contains(n.Value(), "\n")
}

func areTags(n *tree.Node) bool {
	tags := slices.Sorted(slices.Values(n.Values()))
	illegal := func(tag string) bool { return tag == "" || strings.Contains(tag, ",") }
	return n.HoldsStrings() && !slices.ContainsFunc(tags, illegal) && len(slices.Compact(tags)) == len(n.Items())
}

func areTimes(n *tree.Node) bool {
	return n.Kind() == tree.Map && !slices.ContainsFunc(n.Members(), func(m *tree.Node) bool { return m.Kind() != tree.String })
}

// A field is a member of an object.
type field struct {
	key      string
	form     form
	required bool
	// since is the minor version of nbformat 4 that brought it in.
	since int
}

func must(key string, f form) field { return field{key: key, form: f, required: true} }
func may(key string, f form) field  { return field{key: key, form: f} }

func (f field) from(minor int) field {
	f.since = minor
	return f
}

// newestMinor is the last minor version of nbformat 4 that these tables describe.
const newestMinor = 5

var (
	notebookFields   = []field{must("cells", aList), must("metadata", anObject), must("nbformat", aNumber), must("nbformat_minor", aNumber)}
	notebookMetadata = []field{
		may("kernelspec", anObject), may("language_info", anObject), may("orig_nbformat", aVersion),
		may("title", aString).from(2), may("authors", aList).from(2),
	}
	kernelspecFields = []field{must("name", aString), must("display_name", aString)}
	languageFields   = []field{
		must("name", aString), may("codemirror_mode", aMode), may("file_extension", aString), may("mimetype", aString),
		may("pygments_lexer", aString),
	}

	// These are common to every type of cell.
	cellFields   = []field{must("cell_type", aString), must("id", anID).from(5), must("metadata", anObject), must("source", aText)}
	cellMetadata = []field{may("name", aName), may("tags", someTags), may("jupyter", anObject).from(3)}
)

// A cellType has what one type of cell adds to the common fields.
type cellType struct{ fields, metadata []field }

var cellTypes = map[string]cellType{
	"code": {
		fields:   []field{must("outputs", aList), must("execution_count", aCount)},
		metadata: []field{may("collapsed", aBoolean), may("scrolled", aScroll), may("execution", someTimes).from(4)},
	},
	"markdown": {fields: []field{may("attachments", anObject)}},
	"raw":      {fields: []field{may("attachments", anObject)}, metadata: []field{may("format", aString)}},
}

var (
	outputType  = must("output_type", aString)
	outputTypes = map[string][]field{
		"stream":         {outputType, must("name", aString), must("text", aText)},
		"display_data":   {outputType, must("data", anObject), must("metadata", anObject)},
		"execute_result": {outputType, must("data", anObject), must("metadata", anObject), must("execution_count", aCount)},
		"error":          {outputType, must("ename", aString), must("evalue", aString), must("traceback", aTrace)},
	}
)
