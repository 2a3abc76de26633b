package saved

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lockcheck/lockcheck/engine"
)

// Limits of a report that is read.
const (
	maxBytes = 256 << 20
	maxCount = 1 << 30
)

// Read reads a JSON report of any version of lockcheck, in UTF-8 or, after a byte order mark, UTF-16.
func Read(from io.Reader) (*Report, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxBytes:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxBytes>>20)
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("it is empty, as when lockcheck stops before it writes a report")
	}
	// The summary is a pointer here, so that its absence shows.
	var file struct {
		Report
		Summary *Summary `json:"summary"`
	}
	err = json.Unmarshal(data, &file)
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:max(offset-1, 0)], []byte("\n")) }
	const notOurs = "it is not a report of `lockcheck run --format json`"
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: it is not valid JSON: %w", lineAt(syntax.Offset), err)
	}
	if file.Version > Version {
		return nil, fmt.Errorf("it has version %d, and this lockcheck reads version %d", file.Version, Version)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("line %d: %s: this %s is out of place", lineAt(wrong.Offset), notOurs, wrong.Value)
	}
	if err != nil || file.Version != Version || file.Findings == nil || file.Summary == nil {
		return nil, errors.New(notOurs + ", which has a version, findings and a summary")
	}
	report := &file.Report
	report.Summary = *file.Summary
	if s := &report.Summary; s.Coverage == (Coverage{}) { // the report says only what is pinned
		s.Coverage = Coverage{Pinned: s.Pinned, Unknown: s.Inputs - s.Pinned}
	}
	if err := report.check(); err != nil {
		return nil, err
	}
	return report, nil
}

// check refuses a report that contradicts itself, since no verdict on it could be trusted.
func (r *Report) check() error {
	var found [engine.Error + 1]int
	for i, f := range r.Findings {
		severity, ok := engine.ParseSeverity(f.Severity)
		if !ok {
			return fmt.Errorf("finding %d has the unknown severity %q", i+1, f.Severity)
		}
		found[severity]++
	}
	s := r.Summary
	if found[engine.Error] != s.Errors || found[engine.Warning] != s.Warnings || found[engine.Unknown] != s.Unknown {
		return errors.New("its summary does not count the findings that it lists")
	}
	counts := []int{s.Ignored, s.Baselined, s.Outdated, s.Files}
	for _, k := range append([]Kind{{Coverage: s.Coverage}}, r.Kinds...) {
		counts = append(counts, k.Pinned, k.VersionOnly, k.Floating, k.Unknown)
	}
	if slices.Min(counts) < 0 || slices.Max(counts) > maxCount || s.Coverage.Inputs() != s.Inputs {
		return errors.New("its counts do not add up")
	}
	if r.Run != nil {
		if _, ok := engine.ParseSeverity(r.Run.FailOn); !ok {
			return fmt.Errorf("it fails on the unknown severity %q", r.Run.FailOn)
		}
	}
	return nil
}
