package image

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// architectures are the namespaces under which Docker Hub keeps the official images of one platform.
var architectures = strings.Fields("amd64 arm32v5 arm32v6 arm32v7 arm64v8 i386 mips64le ppc64le riscv64 s390x")

// MarkOverridden finds the references whose one digest stands after a name that changes, and so
// overrides it. Possible are further values that the same places may take.
func MarkOverridden(references, possible []*model.Reference) {
	type pin struct {
		use, definition engine.Span
		digest          string
	}
	pinOf := func(ref *model.Reference) (pin, bool) {
		if ref.Kind != model.Image || !ref.Pinned() || !ref.Interpolated() {
			return pin{}, false
		}
		for _, text := range texts(ref) {
			// A digest that is written once for each value is meant for each.
			if n := strings.Count(text.Text(), ref.Digest); n > 0 {
				return pin{ref.Written.Span, text, ref.Digest}, n == 1
			}
		}
		return pin{}, false
	}
	// Two different images are enough: whichever a reference names, one of them is another.
	images := map[pin][]*model.Reference{}
	for _, ref := range slices.Concat(references, possible) {
		at, ok := pinOf(ref)
		if seen := images[at]; ok && essence(ref) != "" && (len(seen) == 0 || len(seen) == 1 && essence(seen[0]) != essence(ref)) {
			images[at] = append(seen, ref)
		}
	}
	for _, ref := range references {
		at, _ := pinOf(ref)
		for _, other := range images[at] {
			if essence(other) != essence(ref) && essence(ref) != "" || strings.Contains(essence(other), "$") {
				ref.Overrides = other
			}
		}
	}
}

// essence is what stays of an image's name and tag on any mirror. It is empty if that cannot be told.
func essence(ref *model.Reference) string {
	parts := strings.Split(ref.Name, "/")
	name := parts[len(parts)-1]
	if len(parts) == 1 && strings.HasPrefix(name, "$") { // the variable may end in a slash
		name = ""
	}
	if len(parts) > 1 {
		if owner := parts[len(parts)-2]; slices.Contains(architectures, owner) || strings.HasPrefix(owner, "$") && strings.HasSuffix(strings.ToLower(owner), "arch}") {
			name = owner + "/" + name
		}
	}
	if name == "" && !strings.Contains(ref.Tag, "$") {
		return ""
	}
	return name + ":" + ref.Tag
}

// variable matches the start of a variable or expression. One of three groups has its name, and the fourth
// the sign before a default.
var variable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$+(?:\{\{\s*([\w.-]+)|\[\[\s*([\w.-]+)|[{(]?([\w@*]+)(:?[-=])?)`)
})

// variableBefore names a variable of an image that could be changed while a digest in the slot stayed.
// A digest within the value or default of the only variable is safe: whoever sets that replaces both.
func variableBefore(slot engine.Span, ref *model.Reference) string {
	for _, at := range texts(ref) {
		text := at.Text()
		if at.File != nil && at.File == slot.File && at.Start <= slot.Start && slot.Start <= at.End {
			text = text[:slot.Start-at.Start]
		} else { // its last variable leads to the slot
			text = text[:max(strings.LastIndexByte(text, '$'), 0)]
		}
		text = text[strings.LastIndexByte(text, '\n')+1:]
		for _, m := range variable().FindAllStringSubmatchIndex(text, -1) {
			// A default that holds the slot has no closing brace before it, or else holds another variable.
			if inDefault := m[8] >= 0 && text[m[6]-1] == '{' && !strings.Contains(text[m[1]:], "}"); !inDefault {
				return text[max(m[2], m[4], m[6]):max(m[3], m[5], m[7])]
			}
		}
	}
	return ""
}
