package baseline

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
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

// Load reads the work tree's baseline for a command that writes it again, and follows the files
// that were renamed. Without a file, it is empty.
func Load(ctx context.Context, w *workspace.Workspace, result *engine.Result) (Baseline, error) {
	b, err := Read(w.Snapshot.File(Name))
	return b.Recorded(ctx, w, "").Follow(result), err
}

// Save replaces the work tree's baseline.
func (b Baseline) Save(w *workspace.Workspace) error {
	data, err := b.Encode()
	if err != nil {
		return err
	}
	return w.Write(engine.Rewrite{Path: Name, Old: w.Snapshot.File(Name), Data: data})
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
		entry := Entry{
			Path: field("path"), Rule: field("rule"), Subject: field("subject"), Severity: field("severity"),
			Content: field("content"), Fingerprint: field("fingerprint"),
		}
		if entry.severity() == 0 || entry.Fingerprint == "" {
			return nil, engine.Problemf(item.Span(), "this entry needs a severity and a fingerprint")
		}
		for _, fact := range item.Get("facts").Items() {
			entry.Facts = append(entry.Facts, fact.Value())
		}
		if item.Get("facts") != nil && entry.bySubject() {
			return nil, engine.Problemf(item.Get("facts").Span(), "the facts of an entry must be a list that is not empty")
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
	for i, e := range b {
		file.Findings[i].Subject = engine.Redact(e.Subject) // an entry may be from a version that hid less
	}
	slices.SortFunc(file.Findings, compareEntries)
	var data bytes.Buffer
	err := reporters.WriteJSON(&data, file)
	return data.Bytes(), err
}

func compareEntries(a, b Entry) int {
	return cmp.Or(
		cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Subject, b.Subject),
		slices.Compare(a.Facts, b.Facts), cmp.Compare(a.Fingerprint, b.Fingerprint),
	)
}
