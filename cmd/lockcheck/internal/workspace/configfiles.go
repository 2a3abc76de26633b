package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/engine"
)

// misnamed is a likely slip, which must not leave a gate at its defaults in silence.
const misnamed = ".lockcheck.yml"

// configSources returns the organisation's configuration, and then the repository's.
func (w *Workspace) configSources() ([]config.Source, error) {
	w.ConfigPaths = nil
	var shared, own config.Source
	var err error
	if named := w.scalars.GetString("extends"); named != "" {
		if shared, err = w.namedSource(named, true); err != nil {
			return nil, err
		}
	}
	if named := w.scalars.GetString("config"); named != "" {
		own, err = w.namedSource(named, false)
	} else if own = w.ownSource(); own.File == nil && w.Trusted(misnamed) != nil {
		err = fmt.Errorf("%s is not read; rename it to %s", misnamed, config.Name)
	}
	return []config.Source{shared, own}, err
}

func (w *Workspace) ownSource() config.Source {
	source := config.InRoot(w.Trusted)
	open := source.Open
	source.Open = func(name string) (*engine.File, error) {
		w.ConfigPaths = append(w.ConfigPaths, filepath.Join(w.Root, filepath.FromSlash(name)))
		f, err := open(name)
		if errors.Is(err, fs.ErrNotExist) {
			err = w.whyMissing(name)
		}
		return f, err
	}
	return source
}

// whyMissing explains a file that does not count, since the user may see it on the disk.
func (w *Workspace) whyMissing(name string) error {
	switch info, err := w.Dir.Stat(name); {
	case w.trust.whole != nil:
		return untrusted(name)
	case err != nil:
		return fs.ErrNotExist
	case info.Dir:
		return errors.New("it is a directory")
	}
	return errors.New("it does not count until you `git add` it")
}

// namedSource opens a file that a flag or variable names. What that extends must lie in the root
// or, if the file itself does not, in its own directory.
func (w *Workspace) namedSource(named string, shared bool) (config.Source, error) {
	absolute, err := w.place(named)
	if err != nil {
		return config.Source{}, fmt.Errorf("reading the configuration: %w", err)
	}
	bound := w.Root
	if commonDir(w.Root, absolute) != w.Root {
		bound = filepath.Dir(absolute)
	}
	f, err := w.configAt(absolute, shared, func() ([]byte, error) { return os.ReadFile(named) })
	if err != nil {
		return config.Source{}, fmt.Errorf("reading the configuration: %w", err)
	}
	return config.Source{File: f, Shared: shared, Open: func(name string) (*engine.File, error) {
		absolute := filepath.FromSlash(name)
		if !filepath.IsAbs(absolute) {
			absolute = filepath.Join(w.Root, absolute)
		}
		inside, err := filepath.Rel(bound, absolute)
		if err != nil || !filepath.IsLocal(inside) {
			return nil, fmt.Errorf("it is outside %s", bound)
		}
		return w.configAt(absolute, shared, func() ([]byte, error) { return readInside(bound, filepath.ToSlash(inside)) })
	}}, nil
}

// place makes a named path absolute. Under a trusted revision it follows no link of the work tree.
func (w *Workspace) place(named string) (string, error) {
	absolute, err := filepath.Abs(named)
	if err != nil {
		return "", err
	}
	if inside, ok := w.trust.pathOf(absolute); ok {
		return filepath.Join(w.trust.top, filepath.FromSlash(inside)), nil
	}
	return resolve(absolute)
}

// configAt returns the file at an absolute path, under its path from the root. One in the work tree comes
// from the trusted revision, if there is one, unless it is an organisation's and the CI job has put it there.
func (w *Workspace) configAt(absolute string, shared bool, fromDisk func() ([]byte, error)) (*engine.File, error) {
	w.ConfigPaths = append(w.ConfigPaths, absolute)
	read := fromDisk
	if inside, ok := w.trust.pathOf(absolute); ok {
		if f := w.trust.whole.File(inside); f != nil {
			read = func() ([]byte, error) { return readAll(f) }
		} else if !shared || w.trust.changeMayHold(inside) {
			return nil, untrusted(inside)
		}
	}
	shown, err := filepath.Rel(w.Root, absolute)
	if err != nil { // it is on another drive
		shown = absolute
	}
	data, err := read()
	return engine.NewFile(filepath.ToSlash(shown), data), err
}

func untrusted(name string) error { return errors.New("the trusted revision has no " + name) }

// readInside reads a file below a directory, and follows no link that leads out of it.
func readInside(dir, name string) ([]byte, error) {
	source, err := engine.OpenDir(dir)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	f := engine.Unlisted(source).File(name)
	if f == nil {
		return nil, fs.ErrNotExist
	}
	return readAll(f)
}

func readAll(f *engine.File) ([]byte, error) {
	content, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(io.LimitReader(content, engine.DefaultLimit)) // its parser refuses a file long before that
}
