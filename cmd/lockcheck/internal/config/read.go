package config

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// mostFiles ends a cycle that goes through a link to a directory, in which no path comes twice.
const mostFiles = 100

// A Source is a configuration file, and the way to those that it extends.
type Source struct {
	// File may be nil.
	File *engine.File
	// Open returns the file at a path, which like that of File starts at the root.
	Open func(name string) (*engine.File, error)
	// Shared says that the files are an organisation's.
	Shared bool
}

// InRoot returns the source of a repository's own configuration. For a file that is not there, find returns nil.
func InRoot(find func(name string) *engine.File) Source {
	return Source{File: find(Name), Open: func(name string) (*engine.File, error) {
		if !fs.ValidPath(name) {
			return nil, errors.New("it is outside the root; pass such a file as --extends")
		}
		if f := find(name); f != nil {
			return f, nil
		}
		return nil, fs.ErrNotExist
	}}
}

var parser = &engine.Parser[*tree.Node]{Limit: tree.YAMLLimit, Parse: tree.YAML}

// Read decodes configurations, and lays each over those before it. An error gives its place and the nearest valid name.
func Read(registry *engine.Registry, sources ...Source) (*Config, error) {
	r := reader{
		decoder: decoder{registry: registry},
		config:  &Config{Severity: map[*engine.Rule]engine.Severity{}, Settings: map[*engine.Setting]engine.Value{}},
	}
	for _, r.source = range sources {
		if r.source.File != nil {
			r.read(r.source.File)
		}
	}
	return r.config, r.err
}

// A reader follows `extends` from file to file.
type reader struct {
	decoder
	config *Config
	source Source
	// chain has the paths of the files that are being read, each extended by the one before.
	chain []string
}

// read lays a file over those that it extends. One that is reached twice counts where it came first.
func (r *reader) read(f *engine.File) {
	if r.err != nil || slices.Contains(r.config.Files, f.Path) {
		return
	}
	root, err := parser.Peek(f)
	if err != nil {
		r.check(engine.AsProblem(f, err))
		return
	}
	if version := root.Get("version"); version != nil && version.Value() != "1" {
		r.fail(version.Span(), "this lockcheck reads version 1 of the configuration, not %q", version.Value())
	}
	r.keys(root, "version", "extends", "preset", "fail-on", "exclude", "include", "enable", "disable", "severity", "overrides", "settings", "ignore")
	extends := root.Get("extends")
	names := []*tree.Node{extends}
	if extends.Kind() != tree.String {
		names = r.list(extends)
	}
	r.chain = append(r.chain, f.Path)
	for _, name := range names {
		r.extend(f, name)
	}
	r.chain = r.chain[:len(r.chain)-1]
	r.layOver(r.config, root, r.source.Shared)
	r.config.Files = append(r.config.Files, f.Path)
}

func (r *reader) extend(from *engine.File, n *tree.Node) {
	r.check(n.Want(tree.String))
	written := n.Value()
	name := path.Join(from.Dir(), written)
	switch start := slices.Index(r.chain, name); {
	case r.err != nil:
	case path.IsAbs(written) || strings.ContainsAny(written, `:\`):
		r.fail(n.Span(), "extends takes a path from this file's directory, written with /; pass a file from elsewhere as --extends")
	case start >= 0:
		r.fail(n.Span(), "these files extend each other: %s → %s", strings.Join(r.chain[start:], " → "), name)
	case len(r.chain)+len(r.config.Files) >= mostFiles:
		r.fail(n.Span(), "a configuration may have at most %d files", mostFiles)
	default:
		f, err := r.source.Open(name)
		if err == nil {
			err = readable(f)
		}
		if err != nil {
			r.fail(n.Span(), "cannot extend %s: %v", written, err)
			return
		}
		r.read(f)
	}
}

// readable finds out early what a parser would, so that the error can point at the name of the file.
func readable(f *engine.File) error {
	content, err := f.Open()
	if err != nil {
		return err
	}
	return content.Close()
}
