package ion

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// Encode returns the canonical form of a lock, which must not be [Lock.Invalid].
func (l *Lock) Encode() string {
	var out strings.Builder
	fmt.Fprintf(&out, "schema = %d\n", schema)

	// ion needs all three sections, so one without entries is written as a bare header.
	if len(l.Sets) == 0 {
		out.WriteString("\n[sets]\n")
	}
	for _, set := range sorted(l.Sets, func(a, b Set) int { return compare(a.Alias, b.Alias) }) {
		fmt.Fprintf(&out, "\n[sets.%s]\nanchor = %s\ncharter_head = %s\nmirrors = %s\nsnapshot = %s\n", encodeKey(set.Alias.Value),
			quote(set.Anchor.Value), quote(set.CharterHead.Value), encodeList(set.Mirrors), quote(set.Snapshot.Value))
	}

	if len(l.Deps) == 0 {
		out.WriteString("\n[deps]\n")
	}
	for _, dep := range sorted(l.Deps, func(a, b Dep) int { return cmp.Or(compare(a.Set, b.Set), compare(a.Label, b.Label)) }) {
		fmt.Fprintf(&out, "\n[deps.%s.%s]\npublish = %s\nrequires = %s\nversion = %s\n", encodeKey(dep.Set.Value),
			encodeKey(dep.Label.Value), quote(dep.Publish.Value), encodeList(sorted(dep.Requires, compare)), quote(dep.Version.Value))
	}

	if len(l.Fetches) == 0 {
		out.WriteString("\n[fetch]\n")
	}
	for _, fetch := range sorted(l.Fetches, func(a, b Fetch) int { return compare(a.Name, b.Name) }) {
		fmt.Fprintf(&out, "\n[fetch.%s]\ndigest = %s\nurl = %s\n", encodeKey(fetch.Name.Value), quote(fetch.Digest.Value), quote(fetch.URL.Value))
	}
	return out.String()
}

func sorted[T any](items []T, compare func(a, b T) int) []T {
	return slices.SortedFunc(slices.Values(items), compare)
}

func compare(a, b model.Text) int { return strings.Compare(a.Value, b.Value) }

func encodeList(items []model.Text) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item.Value)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func encodeKey(key string) string {
	needsQuotes := func(c rune) bool {
		return c != '-' && c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
	}
	if key == "" || strings.ContainsFunc(key, needsQuotes) {
		return quote(key)
	}
	return key
}

// quote escapes only what TOML 1.0 demands, which a tab is not. Go's own quoting escapes more,
// and in ways that TOML lacks.
func quote(text string) string {
	const escaped, letters = "\"\\\b\n\f\r", `"\bnfr`
	var out strings.Builder
	out.WriteByte('"')
	for _, c := range []byte(text) {
		switch i := strings.IndexByte(escaped, c); {
		case i >= 0:
			out.Write([]byte{'\\', letters[i]})
		case c < ' ' && c != '\t' || c == 0x7f:
			fmt.Fprintf(&out, `\u%04X`, c)
		default:
			out.WriteByte(c)
		}
	}
	out.WriteByte('"')
	return out.String()
}
