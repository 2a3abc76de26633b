package notebook

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A validator checks a notebook against the schema of its own minor version. A JSON Schema library
// would need every payload decoded.
type validator struct {
	minor  int
	faults []Fault
	// owner and subject name the cell that is being checked, or the notebook.
	owner, subject string
}

func validate(root *tree.Node) []Fault {
	v := validator{owner: "the notebook", subject: "notebook"}
	major, minor := root.Get("nbformat"), root.Get("nbformat_minor")
	switch {
	case root.Kind() != tree.Map:
		v.fault(opening(root), "must be an object", "")
		return v.faults
	case isWhole(major) && major.Value() != "4":
		v.fault(major.Span(), "is in nbformat "+major.Value()+", not 4", "convert it with `jupyter nbconvert --to notebook --inplace`")
		return v.faults
	}
	if isWhole(minor) {
		v.minor, _ = strconv.Atoi(minor.Value()) // one that overflows is still the largest
	}
	v.closed(root, "", notebookFields)
	if !isWhole(minor) {
		return v.faults // there is no telling which schema applies
	}
	metadata := root.Get("metadata")
	v.open(metadata, "metadata.", notebookMetadata)
	v.open(metadata.Get("kernelspec"), "metadata.kernelspec.", kernelspecFields)
	v.open(metadata.Get("language_info"), "metadata.language_info.", languageFields)

	indexes := map[string]int{}
	for i, cell := range root.Get("cells").Items() {
		id := idOf(cell)
		v.owner, v.subject = cellName(i, id), cellSubject(i, id)
		v.cell(cell)
		if first, repeated := indexes[id]; !repeated {
			indexes[id] = i
		} else if id != "" {
			v.fault(cell.Get("id").Span(), fmt.Sprintf("has the id of cells[%d]", first), "give one of the two another id")
		}
	}
	return v.faults
}

// idOf returns a cell's id, if it has a legal one.
func idOf(cell *tree.Node) string {
	if id := cell.Get("id"); isID(id) {
		return id.Value()
	}
	return ""
}

// opening is a narrow place for a finding about a value that may be huge.
func opening(n *tree.Node) engine.Span {
	start, _ := n.Written()
	return n.Span().File.Span(start, start+1)
}

func (v *validator) fault(at engine.Span, message, help string) {
	v.faults = append(v.faults, Fault{Span: at, Subject: v.subject, Message: v.owner + " " + message, Help: help})
}

// open checks an object that may have other members too. The path to it ends in a dot.
func (v *validator) open(object *tree.Node, path string, fields []field) {
	if object.Kind() != tree.Map {
		return
	}
	for _, f := range fields {
		switch member := object.Get(f.key); {
		case f.since > v.minor:
		case member != nil:
			v.value(member, path, f.form)
		case f.required:
			v.fault(opening(object), "lacks "+path+f.key, "")
		}
	}
}

func (v *validator) value(member *tree.Node, path string, want form) {
	if key := member.Key(); !want.fits(member) {
		v.fault(key.Span, fmt.Sprintf("has a wrong %s%s: it must be %s", path, key.Value, want.name), "")
	}
}

// closed checks an object that may have no other members, unless a later version has added them.
func (v *validator) closed(object *tree.Node, path string, fields []field) {
	v.open(object, path, fields)
	for _, member := range object.Members() {
		key := member.Key()
		switch i := slices.IndexFunc(fields, func(f field) bool { return f.key == key.Value }); {
		case i < 0 && v.minor <= newestMinor:
			v.fault(key.Span, fmt.Sprintf("has the key %q, which nbformat does not allow there", path+key.Value), "remove the key")
		case i >= 0 && fields[i].since > v.minor:
			v.fault(key.Span, fmt.Sprintf("has the key %q, which nbformat 4.%d does not have yet", path+key.Value, v.minor),
				fmt.Sprintf("set nbformat_minor to %d, or remove the key", fields[i].since))
		}
	}
}

// unknown checks an object of a type that is not in the tables, which a later version may have added.
func (v *validator) unknown(object *tree.Node, path, typeKey string) {
	switch kind := object.Get(typeKey); {
	case object.Kind() != tree.Map && path == "":
		v.fault(opening(object), "must be an object", "")
	case object.Kind() != tree.Map:
		v.fault(opening(object), "has a wrong "+strings.TrimSuffix(path, ".")+": it must be an object", "")
	case kind.Kind() == tree.String && v.minor <= newestMinor:
		v.fault(kind.Span(), fmt.Sprintf("has the unknown %s%s %q", path, typeKey, kind.Value()), "")
	default:
		v.open(object, path, []field{must(typeKey, aString)})
	}
}

func (v *validator) cell(cell *tree.Node) {
	name := cell.Get("cell_type").Value()
	kind, known := cellTypes[name]
	if !known {
		v.unknown(cell, "", "cell_type")
		return
	}
	v.closed(cell, "", slices.Concat(cellFields, kind.fields))
	v.open(cell.Get("metadata"), "metadata.", slices.Concat(cellMetadata, kind.metadata))
	if name != "code" {
		for _, attachment := range cell.Get("attachments").Members() {
			v.value(attachment, "attachments.", anObject)
			v.bundle(attachment, "attachments."+attachment.Key().Value+".")
		}
		return
	}
	for i, output := range cell.Get("outputs").Items() {
		path := "outputs[" + strconv.Itoa(i) + "]."
		if fields, known := outputTypes[output.Get("output_type").Value()]; known {
			v.closed(output, path, fields)
			v.bundle(output.Get("data"), path+"data.")
		} else {
			v.unknown(output, path, "output_type")
		}
	}
}

// bundle checks payloads by their media types: JSON may be anything, and all else is text.
func (v *validator) bundle(bundle *tree.Node, path string) {
	for _, payload := range bundle.Members() {
		subtype, ok := strings.CutPrefix(payload.Key().Value, "application/")
		if !ok || subtype != "json" && !strings.HasSuffix(subtype, "+json") {
			v.value(payload, path, aText)
		}
	}
}
