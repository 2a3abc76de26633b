package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// Spare keeps pins out of a value that other settings must match, and says what to do by hand.
func (r *Reader) Spare(value *tree.Node, obstacle string) { r.spared[value.Span()] = obstacle }

// Image records the use of an image, and returns it for the caller to add what only it knows.
// Where no image is named the result is not recorded.
func (r *Reader) Image(node *tree.Node, value expand.Value) *model.Reference {
	if node.Kind() >= tree.List {
		r.Doubt(node.Span(), "this image is %s and no text, so it is not checked", node.Kind())
	}
	if node.Value() == "" {
		return &model.Reference{}
	}
	ref := image.Use(model.InCI, node.Text(), value)
	for _, origin := range ref.Origins {
		ref.Obstacle = cmp.Or(ref.Obstacle, r.spared[origin.Span])
	}
	if ref.Obstacle == "" && ref.Interpolated() && !strings.Contains(node.Value(), "$") && !heldWhole(ref) {
		ref.Obstacle = "a digest at the end would override the parameter: let one parameter hold the whole name, and give each value its digest"
	}
	r.Use(ref)
	return ref
}

// spareCompared keeps pins out of the variables whose value a condition spells out, since it would then never hold.
func (r *Reader) spareCompared() {
	compared := map[string]bool{}
	var collect func(node *tree.Node, inCondition bool)
	collect = func(node *tree.Node, inCondition bool) {
		key := node.Key().Value
		inCondition = key != "steps" && (inCondition || key == "when" || key == "unless" || key == "condition" || key == "if")
		if inCondition || strings.HasPrefix(key, "${{") {
			for _, quoted := range strings.FieldsFunc(key+"'"+node.Value(), func(r rune) bool { return r == '"' || r == '\'' }) {
				compared[quoted] = true
			}
		}
		for _, child := range slices.Concat(node.Items(), node.Members()) {
			collect(child, inCondition)
		}
	}
	for root := range r.roots {
		collect(root, false)
	}
	for _, ref := range r.References {
		if ref.Kind == model.Image && ref.Interpolated() && compared[ref.Resolved] {
			ref.Obstacle = "a condition compares this value: add the digest by hand, in both places"
		}
	}
}

// heldWhole reports whether one definition spells out all of an image.
func heldWhole(ref *model.Reference) bool {
	return len(ref.Origins) > 0 && ref.Origins[0].Span.Text() == ref.Resolved
}

// Remote is code that a pipeline takes from elsewhere.
type Remote struct {
	// Called is the system's word for it, and Help says how to pin it.
	Called, Help string
	Written      model.Text
	// Value is the name, and then perhaps Separator and a revision.
	Value     expand.Value
	Separator string
}

// Include records remote code, which a full commit pins. It has no slot, since only its system knows where it is kept.
func (r *Reader) Include(remote Remote) *model.Reference {
	ref := &model.Reference{Kind: model.Include, Site: model.InCI, Called: remote.Called, Written: remote.Written, Obstacle: remote.Help}
	text := remote.Value.Shown()
	ref.Name, ref.Resolved, ref.Origins = text, text, remote.Value.Origins
	if i := strings.LastIndex(text, remote.Separator); i >= 0 {
		ref.Name, ref.Tag = text[:i], text[i+len(remote.Separator):]
	}
	switch {
	case model.IsCommit(ref.Tag):
		ref.Digest, ref.Tag = strings.ToLower(ref.Tag), ""
	case text == "":
		ref.Unresolved = "it is empty"
	case !remote.Value.Known() && (ref.Tag == "" || strings.Contains(ref.Tag, "${")):
		ref.Resolved, ref.Tag, ref.Unresolved = "", "", "the repository gives no value for "+remote.Value.Missing
	}
	r.Use(ref)
	return ref
}
