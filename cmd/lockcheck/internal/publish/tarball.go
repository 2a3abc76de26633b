package publish

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/publish/depot"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

const tarballName = "environment-image.tar.zst"

// pack saves the image beside the journal, unless an earlier run has. Two saves need not have the same bytes.
func (d Depositor) pack(ctx context.Context, deposit *depot.Deposit, engines []string) (depot.Upload, zenodo.Fingerprint, error) {
	open := func() (io.ReadCloser, error) { return os.Open(deposit.Scratch) }
	if image := deposit.Journal.Image; d.isPinned(image) {
		if kept, err := depot.NewUpload(tarballName, open); err == nil && slices.Contains(deposit.Journal.Files, kept.File) {
			return kept, image, nil
		}
	}
	image, err := d.save(ctx, deposit, engines)
	if err != nil {
		_ = os.Remove(deposit.Scratch) // it may never have been made
		return depot.Upload{}, image, err
	}
	tarball, err := depot.NewUpload(tarballName, open)
	if image.TarballBytes = tarball.Size; tarball.Size > depot.MaxBytes {
		err = errors.Join(fmt.Errorf("the image takes %d bytes, and a record holds at most 50 GB", tarball.Size), os.Remove(deposit.Scratch))
	}
	return tarball, image, err
}

func (d Depositor) save(ctx context.Context, deposit *depot.Deposit, engines []string) (zenodo.Fingerprint, error) {
	e := d.Subject.Environment
	image := zenodo.Fingerprint{Image: e.Image.Value, Architecture: e.Architecture.Value, TarballName: tarballName}
	containers, held, err := d.findImage(ctx, engines)
	if err != nil {
		return image, err
	}
	file, err := os.Create(deposit.Scratch)
	if err != nil {
		return image, err
	}
	d.Say("saving and compressing the image to %s", deposit.Scratch)
	stream, tarball, guard := sha256.New(), sha256.New(), deposit.Guard()
	compressor, _ := zstd.NewWriter(io.MultiWriter(file, tarball)) // only an option can be wrong
	err = errors.Join(containers.Save(ctx, held.ID, io.MultiWriter(guard, stream, compressor)), compressor.Close(), file.Close())
	if guard.Tripped {
		err = fmt.Errorf("the image %w", depot.ErrHoldsToken)
	}
	image.StreamSHA256, image.TarballSHA256 = fmt.Sprintf("sha256:%x", stream.Sum(nil)), fmt.Sprintf("sha256:%x", tarball.Sum(nil))
	return image, err
}

// findImage returns the pinned image, and the engine that holds it.
func (d Depositor) findImage(ctx context.Context, engines []string) (*container.Engine, container.Image, error) {
	e := d.Subject.Environment
	containers, err := container.Find(ctx, engines)
	if err != nil {
		return nil, container.Image{}, err
	}
	held, err := containers.Inspect(ctx, e.Image.Value)
	if err != nil {
		return nil, container.Image{}, fmt.Errorf("%w\nname the engine that holds the pinned image with --engine, or build it and run `lockcheck envelope capture IMAGE` again", err)
	} else if !held.Fits(e.Platform()) {
		return nil, container.Image{}, fmt.Errorf("the project needs %s, and the image that %s holds is for %s", e.Platform(), containers.Program, held.Platform)
	}
	return containers, held, nil
}
