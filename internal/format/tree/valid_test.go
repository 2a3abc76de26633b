package tree

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

func TestDirectivesAndMarkersChangeNoDocument(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	heads := []string{
		"---\n", "--- # note\n", "--- !!map\n", "%YAML 1.2\n---\n", "# note\n%YAML 1.1 # note\n\n---\n", "%RESERVED a b\n---\n",
		"%YAML 1.2\n%TAG !e! tag:example.org,2020:\n--- !e!thing\n",
	}
	for range 300 {
		var text strings.Builder
		names := []string{"alder", "birch", "cedar"}[:1+random.IntN(3)]
		for _, name := range names {
			text.WriteString(heads[random.IntN(len(heads))] + "name: " + name + "\nnote: |\n  %YAML 9\n...\n")
		}
		saved := strings.ReplaceAll(text.String(), "\n", []string{"\n", "\r\n"}[random.IntN(2)])
		for _, parse := range []func(*engine.Reading) ([]*Node, error){YAMLDocuments, func(r *engine.Reading) ([]*Node, error) {
			return YAMLDocumentsWhere(r, func(text string) bool { return strings.Contains(text, "name") })
		}} {
			documents, err := (&engine.Parser[[]*Node]{Parse: parse}).Peek(engine.NewFile("f", []byte(saved)))
			var got []string
			for _, d := range documents {
				if d.Get("note").Value() == "%YAML 9\n" {
					got = append(got, d.Get("name").Span().Text())
				}
			}
			if err != nil || !slices.Equal(got, names) {
				t.Fatalf("%q gives %q and %v", saved, got, err)
			}
		}
	}
}

func TestALaterYAMLIsRefused(t *testing.T) {
	if _, err := read(YAML, "%YAML 2.0\n---\nname: alder\n"); err == nil {
		t.Error("YAML 2.0 was read")
	}
}

func TestLatin1InACommentIsReadOnlyForToolsThatAcceptIt(t *testing.T) {
	const inYAML, inJSON = "# Andr\xe9 \x93x\x94\nname: alder\n", "// Andr\xe9\n{\"name\": \"alder\"}"
	for text, parse := range map[string]syntax{inYAML: LossyYAML, inJSON: JSONC} {
		if root, err := read(parse, text); err != nil || root.Get("name").Span().Text() != "alder" {
			t.Errorf("%q: %v", text, err)
		}
	}
	if _, err := read(YAML, inYAML); err == nil || !strings.Contains(err.Error(), "UTF-8") {
		t.Errorf("strict YAML gives %v", err)
	}
}
