package notebook_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

// edit stamps a notebook, or clears it. It reports whether the notebook was fit for that.
func edit(t ruletest.T, text string, stamp bool) (edited string, valid bool) {
	t.Helper()
	nb, err := notebook.Parser.Peek(engine.NewFile("sums.ipynb", []byte(text)))
	if err != nil || len(nb.Faults) > 0 || len(nb.Unhashable()) > 0 {
		return "", false
	}
	var fix engine.Fix
	for _, cell := range nb.Cells {
		if stamp && cell.Executed {
			fix.Edits = append(fix.Edits, cell.Stamp())
		} else if cell.Marked() {
			fix.Edits = append(fix.Edits, cell.Clear())
		}
	}
	rewrites, err := engine.Apply(&fix)
	if err != nil {
		t.Fatal(err)
	}
	if len(rewrites) == 0 {
		return text, true
	}
	return string(rewrites[0].Data), true
}

// object keeps its keys sorted when it is written, as Jupyter does.
type object = map[string]any

func codeCell(source any, metadata object, outputs ...any) object {
	return object{"cell_type": "code", "execution_count": nil, "metadata": metadata, "outputs": append([]any{}, outputs...), "source": source}
}

var stream = object{"name": "stdout", "output_type": "stream", "text": "3\n"}

func write(t ruletest.T, indent string, cells ...object) string {
	t.Helper()
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(object{"cells": cells, "metadata": object{}, "nbformat": 4, "nbformat_minor": 4}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// A stamped notebook has the bytes that its writer would have given it, and clearing takes it back.
func TestStampWritesAsTheEditorWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var cells []object
		for range rapid.IntRange(1, 4).Draw(t, "cells") {
			metadata := object{}
			for _, key := range rapid.SliceOfN(rapid.SampledFrom([]string{"Z", "papermill", "source", "source_hashes", "z"}), 0, 3).Draw(t, "keys") {
				metadata[key] = rapid.SampledFrom([]any{1e-5, "},", object{"source_hash": 1}, []any{}}).Draw(t, "value")
			}
			source := append([]string{}, rapid.SliceOfN(rapid.String(), 0, 3).Draw(t, "source")...)
			cells = append(cells, codeCell(source, metadata, slices.Repeat([]any{stream}, rapid.IntRange(0, 2).Draw(t, "outputs"))...))
		}
		indent := rapid.SampledFrom([]string{"", " ", "    ", "\t"}).Draw(t, "indent")
		mark, lineEnd := rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		cut := rapid.SampledFrom([]string{"", "\n"}).Draw(t, "cut")
		save := func() string {
			return mark + strings.ReplaceAll(strings.TrimSuffix(write(t, indent, cells...), cut), "\n", lineEnd)
		}

		plain := save()
		for _, cell := range cells {
			if len(cell["outputs"].([]any)) > 0 {
				cell["metadata"].(object)["source_hash"] = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(cell["source"].([]string), ""))))
			}
		}
		stamped := save()
		for _, step := range []struct{ from, to string }{{plain, stamped}, {stamped, stamped}, {stamped, plain}} {
			if got, valid := edit(t, step.from, step.to == stamped); !valid || got != step.to {
				t.Fatalf("from:\n%s\ngot:\n%s\nwant:\n%s", step.from, got, step.to)
			}
		}
	})
}

func TestOnlyExactSourcesHaveAHash(t *testing.T) {
	for source, hashed := range map[string]string{
		`"\ud83d\ude00"`: "😀", `"\ufffd"`: "\ufffd", "\"\ufffd\"": "\ufffd", `["e", "\u0301\r\n"]`: "e\u0301\r\n",
		`"\ud83d"`: "", `["\ud83d", "\ude00"]`: "", "\"\xff\"": "", "\"\xff\\n\"": "",
	} {
		text := strings.Replace(write(t, "", codeCell("@", object{}, stream)), `"@"`, source, 1)
		got, valid := edit(t, text, true)
		if valid != (hashed != "") || valid && !strings.Contains(got, fmt.Sprintf("%x", sha256.Sum256([]byte(hashed)))) {
			t.Errorf("the source %q gives %q, want the hash of %q", source, got, hashed)
		}
	}
}

func TestAMarkerIsFoundAnywhere(t *testing.T) {
	// The file is searched in windows, and the key must be found across their edges.
	for padding := 64<<10 - 120; padding < 64<<10; padding++ {
		text := write(t, "", codeCell("", object{"a": strings.Repeat("x", padding), "source_hash": ""}))
		if len(notebook.Active.Get(ruletest.Files{"sums.ipynb": text}.Snapshot())) != 1 {
			t.Fatalf("a marker after %d bytes was missed", padding)
		}
	}
}

func FuzzStamp(f *testing.F) {
	names, _ := filepath.Glob("../../../fixtures/*/*/*.ipynb")
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		stamped, valid := edit(t, text, true)
		if !valid {
			return
		}
		if again, valid := edit(t, stamped, true); !valid || again != stamped {
			t.Fatalf("a second stamp changes:\n%s\nto:\n%s", stamped, again)
		}
		// Only the white space beside a marker may differ.
		direct, _ := edit(t, text, false)
		cleared, valid := edit(t, stamped, false)
		if squeeze := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "").Replace; !valid || squeeze(cleared) != squeeze(direct) {
			t.Fatalf("clearing gives:\n%s\nbut after a stamp:\n%s", direct, cleared)
		}
	})
}

// BenchmarkParse reads a notebook that is mostly images, as large ones are.
func BenchmarkParse(b *testing.B) {
	image := object{"output_type": "display_data", "metadata": object{}, "data": object{"image/png": strings.Repeat("lockAb9+", 16<<10)}}
	data := []byte(write(b, " ", slices.Repeat([]object{codeCell("plot()", object{}, stream, image)}, 32)...))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := notebook.Parser.Peek(engine.NewFile("plots.ipynb", data)); err != nil {
			b.Fatal(err)
		}
	}
}
