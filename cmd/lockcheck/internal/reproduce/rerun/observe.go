package rerun

import (
	"context"
	"crypto"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/archive"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/grade"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/checksum"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// observe copies the project out of the container, and hashes and compares its files on the host.
func (s session) observe(ctx context.Context) error {
	s.Say("comparing the results")
	file, err := os.Create(filepath.Join(s.Dir, "result.tar"))
	if err != nil {
		return err
	}
	defer file.Close()
	if err := s.box.Get(ctx, workDir, file); err != nil {
		return err
	}
	files, err := archive.Index(file, workDir)
	if err != nil {
		return fmt.Errorf("reading the results: %w", err)
	}
	after, err := engine.NewSnapshot(files, engine.Options{})
	if err != nil {
		return err
	}
	manifest := checksum.Observe(after, vaibify.ManifestPath, crypto.SHA256, "")
	s.result.ManifestMoved = "sha256:"+manifest.Digest != vaibify.ManifestDigest(s.Subject.Manifest.File)
	s.result.Hashes, s.result.Images = map[string]string{}, map[string]grade.ImageCheck{}
	for i, seen := range s.Subject.Manifest.Observe(after) {
		pinned := s.Plan.Files[i]
		if seen.Err != nil {
			return fmt.Errorf("reading %s from the results: %w", pinned.Path, seen.Err)
		}
		s.result.Hashes[pinned.Path] = seen.Digest
		if pinned.Role != grade.Output || vaibify.KindOf(pinned.Path) != vaibify.Raster || seen.Digest == "" || seen.Digest == pinned.SHA256 {
			continue
		}
		published, publishedErr := readImage(s.Commit.Files, pinned.Path)
		drawn, drawnErr := readImage(files, pinned.Path)
		if err := errors.Join(publishedErr, drawnErr, ctx.Err()); err != nil {
			return err
		}
		s.result.Images[pinned.Path] = grade.CompareImages(published, drawn)
	}
	return nil
}

// readImage stops one byte past the limit, which is enough for the check to refuse the file.
func readImage(files *archive.Archive, name string) ([]byte, error) {
	content, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(io.LimitReader(content, grade.MaxImage+1))
}
