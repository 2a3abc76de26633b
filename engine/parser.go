package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/panics"
)

// ErrOtherFormat is what a parser returns for a file that only looked like its format by name.
// Such a file is neither reported nor counted.
var ErrOtherFormat = errors.New("not of this format")

// A Parser is a pure function of one file. Its result is kept with the file, and so is shared
// between rules and between snapshots: nobody may change it. Declare it as a package variable.
type Parser[T any] struct {
	// Limit is the size of the largest file that it accepts. Zero means [DefaultLimit].
	Limit int64
	// Interim says that one loader turns the result into something else, so that it is worth its
	// memory only under [Options.Editing]. Otherwise Get forgets it.
	// It is meant for lockcheck's own commands.
	Interim bool
	// Parse returns a [*Problem] to say where a file is at fault.
	Parse func(*Reading) (T, error)
}

type parsed[T any] struct {
	value   T
	err     error
	ignores []*Ignore
	newer   Span
}

// Get parses f, unless that has been done, and enters it in the snapshot's account of what was
// read. It returns false if f is nil, of another format or unreadable; the last is reported by
// the engine, so callers just leave the file alone.
func (p *Parser[T]) Get(s *Snapshot, f *File) (T, bool) {
	var none T
	if f == nil {
		return none, false
	}
	result := p.remembered(f)
	if p.Interim && !s.options.Editing {
		f.parsed.Delete(p)
	}
	switch {
	case errors.Is(result.err, ErrOtherFormat):
		return none, false
	case result.err != nil:
		s.Reject(AsProblem(f, result.err))
		return none, false
	}
	s.read(f, result.ignores, result.newer)
	return result.value, true
}

// Peek is like [Parser.Get] but leaves no trace, for a loader that is only looking around and for
// commands that handle the error themselves.
func (p *Parser[T]) Peek(f *File) (T, error) {
	result := p.remembered(f)
	return result.value, result.err
}

// Prepare parses f ahead of [Parser.Get], which is left to report an error or a crash.
// It is meant for lockcheck's own commands.
func (p *Parser[T]) Prepare(f *File) { panics.Try(func() { p.remembered(f) }) }

func (p *Parser[T]) remembered(f *File) *parsed[T] {
	return once(&f.parsed, p, func() *parsed[T] { return p.parse(f) })
}

func (p *Parser[T]) parse(f *File) *parsed[T] {
	if err := checkReadable(f, cmp.Or(p.Limit, DefaultLimit)); err != nil {
		return &parsed[T]{err: err}
	}
	r := &Reading{File: f, Text: f.Text()}
	r.marked = sync.OnceValue(func() bool { return strings.Contains(r.Text, ignoreMarker) })
	value, err := p.Parse(r)
	if err != nil && r.newer.File != nil {
		err = UnknownVersion(r.newer)
	}
	return &parsed[T]{value: value, err: err, ignores: r.ignores(), newer: r.newer}
}

// once computes a value the first time that its key is asked for. A panic is repeated to each caller.
func once[K comparable, T any](memo *sync.Map, key K, compute func() T) T {
	get, ok := memo.Load(key)
	if !ok {
		get, _ = memo.LoadOrStore(key, sync.OnceValue(compute))
	}
	return get.(func() T)()
}

func checkReadable(f *File, limit int64) error {
	if err := f.fits(limit); err != nil {
		return err
	}
	if absence := f.Absence(); absence != nil {
		return AsProblem(f, absence)
	}
	if _, err := f.Raw(); err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // the finding has the path, and this one may be absolute
		}
		return fmt.Errorf("the file cannot be read: %w", err)
	}
	return nil
}

// A Reading is one run of a parser over one file.
type Reading struct {
	File *File
	Text string

	marked     func() bool // whether the text holds an ignore; a format without comments never asks
	comments   []Span
	literals   []Span
	statements []Span
	newer      Span
}

// Errorf returns a [*Problem] at a range of the text.
func (r *Reading) Errorf(start, end int, format string, args ...any) *Problem {
	return Problemf(r.File.Span(start, end), format, args...)
}
