package rerun

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/obtain"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

func (s session) copyIn(ctx context.Context) error {
	// Whatever the image had there would be mixed with the project, its outputs included.
	switch taken, err := s.ask(ctx, `if [[ -e $1 || -L $1 ]]; then echo taken; fi`, topDir); {
	case err != nil:
		return err
	case taken != "":
		return fmt.Errorf("the image already has a %s, which is where the project goes", topDir)
	}
	s.Say("copying the project in, without its declared outputs")
	reader, writer := io.Pipe()
	packed := make(chan error, 1)
	go func() {
		err := s.pack(packer{tar.NewWriter(writer)})
		writer.CloseWithError(err)
		packed <- err
	}()
	err := s.box.Put(ctx, reader)
	reader.Close()
	if packErr := <-packed; !errors.Is(packErr, io.ErrClosedPipe) {
		err = errors.Join(err, packErr)
	}
	return err
}

func (s session) pack(p packer) error {
	if err := errors.Join(p.dir(topDir), p.dir(workDir), p.dir(reportsDir), p.dir(matplotlibDir)); err != nil {
		return err
	}
	if epoch := s.Subject.Environment.Epoch; epoch > 0 {
		if err := p.text(path.Join(matplotlibDir, "matplotlibrc"), fmt.Sprintln("svg.hashsalt:", epoch)); err != nil {
			return err
		}
	}
	err := s.Commit.Files.Walk(func(header tar.Header, content io.Reader) error {
		if s.Clearing.covering(header.Name) != "" || header.Name == vaibify.ArchiveMarkerPath {
			return nil
		}
		header.Name = path.Join(workDir, header.Name)
		return p.add(header, content)
	})
	if err == nil && s.Image.From == obtain.Archive {
		err = p.text(path.Join(workDir, vaibify.ArchiveMarkerPath), "")
	}
	if err == nil && s.Commit.GitDir != "" {
		err = p.tree(os.DirFS(s.Commit.GitDir), path.Join(workDir, ".git"))
	}
	return errors.Join(err, p.Close())
}

// A packer writes files that belong to the container's user. Each directory needs a member of its
// own, or the engine makes it for root.
type packer struct{ *tar.Writer }

func (p packer) add(h tar.Header, content io.Reader) error {
	err := p.WriteHeader(&tar.Header{
		Typeflag: h.Typeflag, Name: strings.TrimPrefix(h.Name, "/"), Linkname: h.Linkname, Size: h.Size, Mode: h.Mode,
		Uid: container.User, Gid: container.User, ModTime: time.Now(),
	})
	if err == nil && h.Size > 0 {
		_, err = io.Copy(p, content)
	}
	return err
}

func (p packer) dir(name string) error {
	return p.add(tar.Header{Typeflag: tar.TypeDir, Name: name, Mode: 0o755}, nil)
}

func (p packer) file(name string, size int64, content io.Reader) error {
	return p.add(tar.Header{Typeflag: tar.TypeReg, Name: name, Size: size, Mode: 0o644}, content)
}

func (p packer) text(name, content string) error {
	return p.file(name, int64(len(content)), strings.NewReader(content))
}

func (p packer) tree(files fs.FS, dir string) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if entry.IsDir() {
			return p.dir(path.Join(dir, name))
		}
		file, err := files.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		return p.file(path.Join(dir, name), info.Size(), file)
	})
}
