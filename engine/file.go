package engine

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Sizes past which a file is refused rather than parsed.
const (
	DefaultLimit = 64 << 20
	MaxLimit     = 512 << 20
)

// A File is one file of a snapshot. It is read at most once, when first needed.
type File struct {
	// Path is slash-separated and relative to the root.
	Path string

	info    Info
	statErr error
	absence *Absence
	open    func() (io.ReadCloser, error)
	content func() (content, error)
	loaded  atomic.Bool // something has asked for the content
	lines   func() *lineIndex
	parsed  sync.Map // *Parser[T] → func() *parsed[T], and memoKey[K, V] → V
}

type content struct {
	raw  string // as stored
	text string // UTF-8 without a byte order mark; shares raw's memory where it can
}

// NewFile returns a file that belongs to no snapshot, such as a configuration kept elsewhere.
func NewFile(name string, data []byte) *File {
	return newFile(name, Info{Size: int64(len(data))}, func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(data)), nil
	})
}

func newFile(name string, info Info, open func() (io.ReadCloser, error)) *File {
	f := &File{Path: name, info: info, open: open}
	f.content = sync.OnceValues(f.load)
	f.lines = sync.OnceValue(func() *lineIndex { return newLineIndex(f.Text()) })
	return f
}

func (f *File) load() (content, error) {
	f.loaded.Store(true)
	if err := f.fits(MaxLimit); err != nil {
		return content{}, err
	}
	r, err := f.open()
	if err != nil {
		return content{}, err
	}
	defer r.Close()
	data := make([]byte, f.info.Size)
	if _, err := io.ReadFull(r, data); err != nil {
		return content{}, err
	}
	raw := unsafe.String(unsafe.SliceData(data), len(data)) // nothing else holds data, and a copy would double it
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), raw)
	return content{raw: raw, text: text}, err
}

func (f *File) fits(limit int64) error {
	if f.info.Size > limit {
		return fmt.Errorf("the file has %d bytes, and the limit is %d MiB", f.info.Size, limit>>20)
	}
	return nil
}

// Name returns the last element of the path.
func (f *File) Name() string { return path.Base(f.Path) }

// Dir returns the file's directory, which is "." for the root.
func (f *File) Dir() string { return path.Dir(f.Path) }

// Size returns the number of bytes stored.
func (f *File) Size() int64 { return f.info.Size }

// Target returns the path that a symbolic link leads to, or "" if the file is not a link.
func (f *File) Target() string { return f.info.Target }

// Open streams the stored bytes, for hashing files of any size.
func (f *File) Open() (io.ReadCloser, error) { return f.open() }

// Head returns the text of the first 256 bytes, by which a large file can be told apart without
// being read. It is empty for a file that cannot be read.
func (f *File) Head() string {
	text, _ := f.opening(256).content()
	return text.text
}

// Opening returns the text of the first n bytes. It reads no more than those, and only once.
func (f *File) Opening(n int64) (string, error) {
	if f.info.Size > n {
		f = f.opening(n)
	}
	c, err := f.content()
	return c.text, err
}

// opening returns a file that ends after the first n bytes of f.
func (f *File) opening(n int64) *File {
	type length int64
	return once(&f.parsed, length(n), func() *File { return newFile(f.Path, Info{Size: min(n, f.info.Size)}, f.open) })
}

// Raw returns the stored bytes, undecoded.
func (f *File) Raw() (string, error) {
	c, err := f.content()
	return c.raw, err
}

// Text returns the content as UTF-8 with no byte order mark. Spans index it. It is empty for a
// file that cannot be read, so judge a file only through a [Parser], which reports that.
func (f *File) Text() string {
	c, _ := f.content()
	return c.text
}

// Span returns the span between two byte offsets of the text.
func (f *File) Span(start, end int) Span { return Span{File: f, Start: start, End: end} }

// Whole returns the span for a finding about the file as such.
func (f *File) Whole() Span { return Span{File: f} }

// Encode returns text as this file would store it: with the same byte order mark and encoding.
func (f *File) Encode(text string) ([]byte, error) {
	switch raw, err := f.Raw(); {
	case err != nil:
		return nil, err
	case strings.HasPrefix(raw, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case strings.HasPrefix(raw, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	case strings.HasPrefix(raw, "\ufeff"):
		return []byte("\ufeff" + text), nil
	}
	return []byte(text), nil
}
