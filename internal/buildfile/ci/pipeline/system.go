// Package pipeline is what the readers of most CI systems share. Each walks its own schema, and tells a
// [Reader] of the images, remote code and jobs that it meets.
package pipeline

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A System is a CI system whose files are YAML.
type System struct {
	Name    string
	Dialect tree.Dialect
	// Claims reports whether a path may be one of its files.
	Claims func(name string) bool
	// Certain reports whether a path can be nothing else, and Recognizes tells the rest by a document.
	// Both are nil if every claim is certain.
	Certain    func(name string) bool
	Recognizes func(root *tree.Node) bool
	// Beyond matches its files in the directories that are passed over. It may be nil.
	Beyond func(name string) bool
	// Read walks the documents of all its files.
	Read func(r *Reader, roots []*tree.Node)
}

// Format returns the system as a kind of build file. The files are walked once for both references and jobs.
func (sys System) Format() *buildfile.Format {
	parser := &engine.Parser[[]*tree.Node]{Limit: tree.YAMLLimit, Parse: sys.parse}
	loader := &engine.Loader[*Reader]{Load: func(s *engine.Snapshot) *Reader {
		r := &Reader{Snapshot: s, parser: parser, roots: map[*tree.Node]bool{}, spared: map[engine.Span]string{}}
		files := s.FindBuilt(sys.Claims)
		if sys.Beyond != nil {
			files = append(files, slices.DeleteFunc(s.Find(sys.Beyond), func(f *engine.File) bool { return slices.Contains(files, f) })...)
		}
		var roots []*tree.Node
		for _, file := range files {
			roots = append(roots, r.Documents(file)...)
		}
		sys.Read(r, roots)
		r.shareShells()
		r.spareCompared()
		return r
	}}
	return &buildfile.Format{
		Name: sys.Name, Claims: sys.Claims, Exclusive: sys.Certain == nil,
		Usage: func(s *engine.Snapshot) usage.Usage { return loader.Get(s).Usage },
		Jobs:  func(s *engine.Snapshot) []jobs.Task { return loader.Get(s).tasks() },
	}
}

func (sys System) parse(r *engine.Reading) ([]*tree.Node, error) {
	documents, err := sys.Dialect.Documents(r)
	// A file that is not claimed is read only because another includes it.
	guessed := sys.Certain != nil && sys.Claims(r.File.Path) && !sys.Certain(r.File.Path)
	switch {
	case err != nil && guessed:
		return nil, engine.Doubt(r.File, err)
	case err != nil:
		return nil, err
	case guessed && !slices.ContainsFunc(documents, sys.Recognizes):
		return nil, engine.ErrOtherFormat
	}
	for _, root := range documents {
		if err := root.Want(tree.Map); err != nil && (sys.Recognizes == nil || !sys.Recognizes(root)) {
			return nil, err
		}
	}
	return documents, nil
}

// Each returns a [System.Read] for a system whose documents stand each by itself.
func Each(read func(r *Reader, root *tree.Node)) func(*Reader, []*tree.Node) {
	return func(r *Reader, roots []*tree.Node) {
		for _, root := range roots {
			read(r, root)
		}
	}
}

// HasAny reports whether a mapping has one of some keys.
func HasAny(node *tree.Node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return node.Get(key) != nil })
}

// Stem returns a path without the extension of YAML, with a slash before it so that each name has one.
// It is empty for any other file, and for a path without the word, which most paths fail at no cost.
func Stem(name, word string) string {
	if !format.IsYAML(name) || !strings.Contains(name, word) {
		return ""
	}
	return "/" + name[:strings.LastIndexByte(name, '.')]
}
