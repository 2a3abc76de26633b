package tree

import (
	"strings"
	"testing"
)

func TestReleaseDisturbsNoOtherTree(t *testing.T) {
	many := func(item string) *Node {
		root, err := read(JSON, "["+strings.Repeat(item+",", 2000)+item+"]")
		if err != nil {
			t.Fatal(err)
		}
		return root
	}
	kept, first := many(`{"kept": [1]}`), many(`{"first": {"a": "text"}}`)
	text := first.Item(1500).Get("first", "a").Text()
	first.Release()
	second := many(`[]`)

	if text.Value != "text" || text.Span.Text() != "text" {
		t.Errorf("a text of the released tree became %q at %q", text.Value, text.Span.Text())
	}
	for i, item := range second.Items() {
		if len(item.Items()) > 0 || item.Key().Value != "" || item.Value() != "" {
			t.Fatalf("item %d has something of the released tree", i)
		}
		if kept.Item(i).Get("kept").Item(0).Value() != "1" {
			t.Fatalf("item %d of another tree changed", i)
		}
	}
}
