package imageledger

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// A Record is what is to be written for one tag.
type Record struct {
	Reference string
	Manifest  *engine.Manifest
}

// child returns the digest that an index gives a platform, or "". A name with no variant, such as
// linux/arm64, also stands for the first variant that the index has.
func child(index *engine.Manifest, platform string) string {
	i := slices.IndexFunc(index.Children, func(c engine.Child) bool { return c.Platform == platform })
	if i < 0 {
		i = slices.IndexFunc(index.Children, func(c engine.Child) bool { return strings.HasPrefix(c.Platform, platform+"/") })
	}
	if i < 0 {
		return ""
	}
	return index.Children[i].Digest
}

// Lacks returns a platform of the entry that an index does not have, or "".
func (e *Entry) Lacks(index *engine.Manifest) string {
	for _, p := range e.Platforms {
		if e.digestOf(index, p) == "" {
			return p.Name.Value
		}
	}
	return ""
}

// Has reports whether the entry lists a platform, or a variant of it.
func (e *Entry) Has(platform string) bool {
	platform = strings.TrimSuffix(platform, "/v8") // the only variant of arm64 in common use
	return slices.ContainsFunc(e.Platforms, func(p Platform) bool { return strings.HasPrefix(p.Name.Value+"/", platform+"/") })
}

// Differing returns the platforms of the entry to which an index gives another digest, or none.
func (e *Entry) Differing(index *engine.Manifest) []Platform {
	return slices.DeleteFunc(slices.Clone(e.Platforms), func(p Platform) bool { return e.digestOf(index, p) == p.Digest.Value })
}

func (e *Entry) digestOf(index *engine.Manifest, p Platform) string {
	if len(index.Children) == 0 && len(e.Platforms) == 1 { // an image of one platform is its own child
		return index.Digest
	}
	return child(index, p.Name.Value)
}

// Move returns the fix that points an entry, with the platforms that it lists, at an index that has them all.
func (e *Entry) Move(index *engine.Manifest) *engine.Fix {
	fix := &engine.Fix{Edits: []engine.Edit{{Span: e.Digest.Span, NewText: index.Digest}}}
	for _, p := range e.Platforms {
		fix.Edits = append(fix.Edits, engine.Edit{Span: p.Digest.Span, NewText: e.digestOf(index, p)})
	}
	return fix
}

// Amend returns the fix that drops some entries and appends others. The ledger must have no faults.
func (l *Ledger) Amend(dropped map[*Entry]bool, added []Record) *engine.Fix {
	text, newline := l.File.Text(), "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	fix := &engine.Fix{}
	// An entry goes with the comma before it or, while none is kept, with the one after it.
	end, kept := l.images.Start+len("["), false
	for i, e := range l.Entries {
		from, to := end, e.span.End
		if !kept && dropped[e] && i+1 < len(l.Entries) {
			to += strings.IndexByte(text[to:], ',') + 1
		}
		if dropped[e] {
			fix.Edits = append(fix.Edits, engine.Edit{Span: l.File.Span(from, to)})
		}
		end, kept = to, kept || !dropped[e]
	}
	var tail strings.Builder
	for i, record := range added {
		if kept || i > 0 {
			tail.WriteString(",")
		}
		tail.WriteString("\n    " + record.encode())
	}
	if len(added) > 0 && end == l.images.End-len("]") {
		tail.WriteString("\n  ")
	}
	fix.Edits = append(fix.Edits, engine.Edit{Span: l.File.Span(end, end), NewText: strings.ReplaceAll(tail.String(), "\n", newline)})
	return fix
}

func (r Record) encode() string {
	platforms := map[string]string{}
	for _, c := range r.Manifest.Children {
		name := strings.Replace(c.Platform, "/arm64/v8", "/arm64", 1) // the only variant in common use
		platforms[name] = cmp.Or(platforms[name], c.Digest)
	}
	data, _ := json.MarshalIndent(struct { // strings cannot fail
		Reference string            `json:"reference"`
		Digest    string            `json:"digest"`
		Platforms map[string]string `json:"platforms"`
	}{r.Reference, r.Manifest.Digest, platforms}, "    ", "  ")
	return string(data)
}
