package engine

import (
	"bytes"
	"io"
	"path"
	"strings"
)

// A Source supplies the files of a snapshot: a work tree, a git revision or a fixture.
// Paths are clean, slash-separated and relative to the root. It must be safe for concurrent use.
type Source interface {
	// List returns the files that belong to the repository. Some may since have been deleted.
	List() ([]string, error)
	// Stat describes any path, listed or not. The error for one that the repository lacks is
	// fs.ErrNotExist, and for one that only this checkout lacks an [*Absence].
	Stat(name string) (Info, error)
	// Open reads a file that Stat has found to be regular, or the target that it gave for a link.
	Open(name string) (io.ReadCloser, error)
}

// Info describes a path of a [Source].
type Info struct {
	Size int64
	Dir  bool
	// Target is where a symbolic link leads, relative to the root. It is empty for other files.
	Target string
	// Modified is in nanoseconds since 1970, or zero in a source that never changes.
	Modified int64
}

// An Overlay holds, by path, the bytes of files that differ from their source.
type Overlay map[string][]byte

// covers reports whether a file, or the one that it links to, is replaced.
func (o Overlay) covers(f *File) bool {
	_, replaced := o[f.Path]
	_, retargeted := o[f.Target()]
	return replaced || retargeted
}

// overlaid is a source in which some files are replaced or added.
type overlaid struct {
	Source
	files Overlay
}

// only drops the rest of the overlay, so that a long-lived file does not keep old buffers alive.
func (o overlaid) only(name string) Source {
	if data, ok := o.files[name]; ok {
		return overlaid{o.Source, Overlay{name: data}}
	}
	return o.Source
}

func (o overlaid) Stat(name string) (Info, error) {
	if data, ok := o.files[name]; ok {
		return Info{Size: int64(len(data))}, nil
	}
	for file := range o.files {
		if within(path.Dir(file), name) {
			return Info{Dir: true}, nil
		}
	}
	return o.Source.Stat(name)
}

func (o overlaid) Open(name string) (io.ReadCloser, error) {
	if data, ok := o.files[name]; ok {
		return io.NopCloser(bytes.NewReader(data)), nil
	}
	return o.Source.Open(name)
}

// within reports whether name is dir or lies below it.
func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}
