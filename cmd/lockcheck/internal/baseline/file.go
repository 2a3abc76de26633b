package baseline

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/reporters"
)

// Name is the baseline's file, at the root.
const Name = ".lockcheck-baseline.json"

var parser = &engine.Parser[Baseline]{Parse: parse}

// Read decodes a baseline. With no file, it is empty.
func Read(f *engine.File) (Baseline, error) {
	if f == nil {
		return nil, nil
	}
	b, err := parser.Peek(f)
	if err != nil {
		return nil, fmt.Errorf("%w; repair the file, or delete it and run `lockcheck baseline`", engine.AsProblem(f, err))
	}
	return b, nil
}

func parse(r *engine.Reading) (Baseline, error) {
	root, err := tree.JSON(r)
	if err != nil {
		return nil, err
	}
	if version := root.Get("version"); version.Value() != "1" {
		return nil, engine.Problemf(version.Span().Or(root.Span()), "this lockcheck reads version 1 of the baseline, not %q", version.Value())
	}
	findings := root.Get("findings")
	if findings.Kind() != tree.List {
		return nil, engine.Problemf(root.Span(), "the baseline has no list of findings")
	}
	var b Baseline
	for _, item := range findings.Items() {
		field := func(key string) string { return item.Get(key).Value() }
		entry := Entry{field("path"), field("rule"), field("subject"), field("severity"), field("fingerprint")}
		if _, ok := engine.ParseSeverity(entry.Severity); !ok || entry.Fingerprint == "" {
			return nil, engine.Problemf(item.Span(), "this entry needs a severity and a fingerprint")
		}
		b = append(b, entry)
	}
	return b, nil
}

// Encode returns the baseline's file, in an order that moved lines do not change.
func (b Baseline) Encode() ([]byte, error) {
	file := struct {
		Version  int      `json:"version"`
		Findings Baseline `json:"findings"`
	}{1, append(Baseline{}, b...)}
	slices.SortFunc(file.Findings, compareEntries)
	var data bytes.Buffer
	err := reporters.WriteJSON(&data, file)
	return data.Bytes(), err
}
