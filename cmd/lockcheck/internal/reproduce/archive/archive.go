// Package archive reads a tar file in place. What a stranger's repository holds, and what its code
// leaves behind, is therefore never unpacked onto the host.
package archive

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// maxLinks is how many links one path may go through, as on Linux.
const maxLinks = 40

// An Archive is a tar file as an [engine.Source].
type Archive struct {
	file    *os.File
	members map[string]member
	// mount is where the files were when they were packed, for absolute links. It may be empty.
	mount string
}

// A member is a regular file, a directory or a symbolic link.
type member struct {
	tar.Header
	offset int64
}

// Index lists a tar file, which must stay open. If it is a copy of a container's directory, mount
// is that directory, and the members lie below its base name.
func Index(file *os.File, mount string) (*Archive, error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	a := &Archive{file: file, mount: mount, members: map[string]member{}}
	for reader := tar.NewReader(file); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return a, nil
		} else if err != nil {
			return nil, err
		}
		offset, err := file.Seek(0, io.SeekCurrent)
		if err != nil {
			return nil, err
		}
		if err := a.add(member{*header, offset}); err != nil {
			return nil, err
		}
	}
}

func (a *Archive) add(m member) error {
	name := a.relative(m.Name)
	if path.IsAbs(name) || slices.Contains(strings.Split(m.Name, "/"), "..") {
		return fmt.Errorf("the path %s leaves the repository", m.Name)
	}
	if first, found := a.members[a.relative(m.Linkname)]; m.Typeflag == tar.TypeLink && found {
		m = first
	}
	if _, twice := a.members[name]; twice {
		return fmt.Errorf("the path %s is there twice", name)
	}
	if name != "." && slices.Contains([]byte{tar.TypeReg, tar.TypeDir, tar.TypeSymlink}, m.Typeflag) {
		a.members[name] = m
	}
	return nil
}

func (a *Archive) relative(name string) string {
	if a.mount != "" {
		_, name, _ = strings.Cut(path.Clean(name), "/")
	}
	return path.Clean(name)
}

// List implements [engine.Source].
func (a *Archive) List() ([]string, error) {
	return slices.DeleteFunc(slices.Collect(maps.Keys(a.members)), func(name string) bool { return a.members[name].Typeflag == tar.TypeDir }), nil
}

// Stat implements [engine.Source].
func (a *Archive) Stat(name string) (engine.Info, error) {
	target, err := a.Resolve(name)
	if err != nil {
		return engine.Info{}, err
	}
	m, found := a.members[target]
	switch {
	case target == "." || m.Typeflag == tar.TypeDir:
		return engine.Info{Dir: true}, nil
	case !found && a.members[name].Typeflag == tar.TypeSymlink:
		return engine.Info{}, engine.ErrDangling
	case !found:
		return engine.Info{}, fs.ErrNotExist
	case target != name:
		return engine.Info{Size: m.Size, Target: target}, nil
	}
	return engine.Info{Size: m.Size}, nil
}

// Open implements [engine.Source].
func (a *Archive) Open(name string) (io.ReadCloser, error) {
	target, err := a.Resolve(name)
	if err != nil {
		return nil, err
	}
	if m := a.members[target]; m.Typeflag == tar.TypeReg {
		return io.NopCloser(a.content(m)), nil
	}
	return nil, fs.ErrNotExist
}

func (a *Archive) content(m member) io.Reader { return io.NewSectionReader(a.file, m.offset, m.Size) }

// Resolve follows every link in a path. What it leads to need not exist.
func (a *Archive) Resolve(name string) (string, error) {
	at, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		rest = rest[1:]
		m := a.members[next]
		switch {
		case next == "..":
			return "", engine.ErrOutside
		case m.Typeflag != tar.TypeSymlink:
			at = next
			continue
		case links == maxLinks:
			return "", engine.ErrDangling
		}
		links++
		target := m.Linkname
		if path.IsAbs(target) {
			var inside bool
			if target, inside = strings.CutPrefix(target+"/", a.mount+"/"); !inside || a.mount == "" {
				return "", engine.ErrOutside
			}
			at = "."
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return at, nil
}

// Walk visits each member, directories before what they hold. The header has its path from the root.
func (a *Archive) Walk(visit func(header tar.Header, content io.Reader) error) error {
	for _, name := range slices.Sorted(maps.Keys(a.members)) {
		m := a.members[name]
		m.Name = name
		if err := visit(m.Header, a.content(m)); err != nil {
			return err
		}
	}
	return nil
}
