package tree_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

func readXML(text string) (*tree.Node, error) {
	return (&engine.Parser[*tree.Node]{Parse: tree.XML}).Peek(engine.NewFile("a.xml", []byte(text)))
}

const xmlSample = `<?xml version="1.0" encoding="ISO-8859-1"?>
<w:wood xmlns:w="urn:wood" keeper = 'Ann "A" Ash'>
  <!-- <tree>felled</tree> -->
  <tree age="3"/>
  <tree>
    oak
  </tree>
  <note><![CDATA[a < b]]> &amp; &oslash;</note>
  <by>` + "\xe9" + `</by>
</w:wood>`

func TestXMLKeepsPlaces(t *testing.T) {
	root, err := readXML(xmlSample)
	if err != nil {
		t.Fatal(err)
	}
	trees := slices.Collect(root.Each("tree"))
	if len(trees) != 2 || root.Get("note").Value() != "a < b & ø" {
		t.Fatalf("got %d trees and the note %q", len(trees), root.Get("note").Value())
	}
	for want, n := range map[string]*tree.Node{`Ann "A" Ash`: root.Get("@keeper"), "3": trees[0].Get("@age"), "oak": trees[1], "": root} {
		if n.Value() != want || n.Span().Text() != want || n.Key().Span.Text() != strings.TrimPrefix(n.Key().Value, "@") {
			t.Errorf("want %q, got %q at %q under %q", want, n.Value(), n.Span().Text(), n.Key().Span.Text())
		}
	}
}

func TestXMLRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "no element",
		"<a>\n<b></a>":                          "a.xml:2:8: invalid XML: element <b> closed by </a>",
		"<a>":                                   "unexpected EOF",
		"<a/><a/>":                              "second root",
		"<a/>b":                                 "outside the root",
		`<a b="1" b="2"/>`:                      "duplicate key",
		"<a>\n<<<<<<< ours\n</a>":               "merge conflict",
		`<!DOCTYPE a [<!ENTITY e "x">]><a>&e;`:  "invalid character entity",
		strings.Repeat("<a>", 2000):             "limit of 1000 levels",
		"<a>" + strings.Repeat("<b/>", 2100000): "limit of about",
	} {
		if _, err := readXML(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzXML(f *testing.F) {
	f.Add("<\xf9/>")
	f.Add(xmlSample)
	f.Fuzz(func(_ *testing.T, text string) {
		root, _ := readXML(text)
		for n := range root.All() {
			_, _ = n.Span().Text(), n.Key().Span.Text() // either panics if it lies outside the file
		}
	})
}
