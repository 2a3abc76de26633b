package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Fix is a set of edits that removes a finding.
type Fix struct {
	Title string
	Edits []Edit
	// Plain stores the edited file as UTF-8 with no byte order mark, whatever it was before.
	Plain bool
}

// A Lookup is a fix that needs a server's answer.
type Lookup struct {
	// Question says what is asked, such as an address. Lookups for one place that ask the same make the same fix.
	Question string
	// Do asks, and returns the fix. An [Unpinnable] error, or an answer that the thing is absent, leaves the
	// finding to a person. Any other error means that there was no answer.
	Do func(context.Context, Remote) (*Fix, error)
}

// Unpinnable is the reason for which a server's answer leads to no one right edit.
type Unpinnable string

// Error returns the reason.
func (u Unpinnable) Error() string { return string(u) }

// An Edit replaces a span with other text.
type Edit struct {
	Span    Span
	NewText string
}

// A Rewrite is the new content of a file.
type Rewrite struct {
	Path string
	// Old is the file as it was read, or nil if it is to be created.
	Old  *File
	Data []byte
}

// Apply returns the rewrites, sorted by path, that carry out fixes. A fix that overlaps an
// earlier one is left out whole.
func Apply(fixes ...*Fix) ([]Rewrite, error) {
	edits, plain := map[*File][]Edit{}, map[*File]bool{}
	for _, fix := range fixes {
		if slices.ContainsFunc(fix.Edits, func(e Edit) bool { return overlaps(edits[e.Span.File], e) }) {
			continue
		}
		for _, edit := range fix.Edits {
			file := edit.Span.File
			i, _ := slices.BinarySearchFunc(edits[file], edit, compareEdits)
			edits[file] = slices.Insert(edits[file], i, edit)
			plain[file] = plain[file] || fix.Plain
		}
	}
	var rewrites []Rewrite
	for _, file := range slices.SortedFunc(maps.Keys(edits), func(a, b *File) int { return cmp.Compare(a.Path, b.Path) }) {
		text := splice(file.Text(), edits[file])
		data, err := []byte(text), error(nil)
		if !plain[file] {
			data, err = file.Encode(text)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		rewrites = append(rewrites, Rewrite{file.Path, file, data})
	}
	return rewrites, nil
}

func compareEdits(a, b Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) }

func overlaps(sorted []Edit, e Edit) bool {
	i, sameStart := slices.BinarySearchFunc(sorted, e, compareEdits)
	return sameStart || i > 0 && sorted[i-1].Span.End > e.Span.Start || i < len(sorted) && sorted[i].Span.Start < e.Span.End
}

func splice(text string, sorted []Edit) string {
	var out strings.Builder
	from := 0
	for _, edit := range sorted {
		out.WriteString(text[from:edit.Span.Start])
		out.WriteString(edit.NewText)
		from = edit.Span.End
	}
	out.WriteString(text[from:])
	return out.String()
}

// maxFixRounds bounds the rounds that overlapping fixes need.
const maxFixRounds = 10

// A Repair is the outcome of fixing: nothing has been written yet.
type Repair struct {
	// Rewrites are sorted by path, and refer to the files of the job's own snapshot.
	Rewrites []Rewrite
	// Before and After are what there is to report without the rewrites and with them.
	Before, After *Result
}

// RunFixing runs a job, applies the fixes in memory and runs it again, until no fix is left.
// It refuses fixes that never settle or that give a file a problem that it did not have.
func RunFixing(ctx context.Context, job Job) (*Repair, error) {
	original, fixed := job.Snapshot, Overlay{}
	repair := &Repair{}
	for range maxFixRounds {
		result, err := Run(ctx, job)
		if err != nil {
			return nil, err
		}
		repair.Before, repair.After = cmp.Or(repair.Before, result), result
		if problem := newProblem(original, job.Snapshot, fixed); problem != nil {
			return nil, fmt.Errorf("a fix would break %s (%s), so nothing was changed", problem.Span.File.Path, Redact(problem.Message))
		}
		var fixes []*Fix
		for _, f := range result.Findings {
			if f.Fix != nil {
				fixes = append(fixes, f.Fix)
			}
		}
		if len(fixes) == 0 {
			for _, name := range slices.Sorted(maps.Keys(fixed)) {
				repair.Rewrites = append(repair.Rewrites, Rewrite{name, original.File(name), fixed[name]})
			}
			return repair, nil
		}
		rewrites, err := Apply(fixes...)
		if err != nil {
			return nil, err
		}
		for _, rewrite := range rewrites {
			fixed[rewrite.Path] = rewrite.Data
		}
		job.Snapshot = original.With(fixed)
	}
	return nil, fmt.Errorf("fixes did not settle in %d rounds, so nothing was changed", maxFixRounds)
}

// newProblem returns a problem that an edited file has only after the edits, or nil.
// Edits move text, so a problem is known by its message and not by its place.
func newProblem(before, after *Snapshot, edited Overlay) *Problem {
	type key struct{ path, message string }
	old := map[key]int{}
	for _, problem := range before.ledger.everyProblem() {
		old[key{problem.Span.File.Path, problem.Message}]++
	}
	for _, problem := range after.ledger.everyProblem() {
		k := key{problem.Span.File.Path, problem.Message}
		if _, ok := edited[k.path]; ok && old[k] == 0 {
			return problem
		}
		old[k]--
	}
	return nil
}
