package obtain

import (
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

// errOtherBytes says that a download is of no use to a later run either.
var errOtherBytes = errors.New("the deposit is not the file that the project records, so it was not loaded")

func (r Request) deposit(ctx context.Context) (container.Image, error) {
	record := r.Environment.Archive
	if record == nil {
		return container.Image{}, errors.New("the project records no deposit of its image")
	}
	request, err := zenodo.FileRequest(record.Deposit, record.TarballName.Value, record.TarballBytes)
	if err != nil {
		return container.Image{}, fmt.Errorf("the deposit %s cannot be fetched: %w", record.DOI, err)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return container.Image{}, fmt.Errorf("there is no place to download the deposit to: %w", err)
	}
	stem := filepath.Join(cache, "lockcheck", "deposits", strings.TrimPrefix(record.TarballSHA256.Value, "sha256:"))
	partial, note := stem+".part", stem+".loaded"
	if id, err := os.ReadFile(note); err == nil {
		if image, err := r.Engine.Inspect(ctx, string(id)); err == nil {
			r.Say("the engine still holds the image that was loaded from %s", record.DOI)
			return image, nil
		}
	}
	image, err := r.fetchAndLoad(ctx, request, partial)
	if info, statErr := os.Stat(partial); err == nil || errors.Is(err, errOtherBytes) || statErr == nil && info.Size() == 0 {
		_ = os.Remove(partial) // a file that stays is checked again before any use
	} else if statErr == nil {
		err = fmt.Errorf("%w; %d bytes are kept, and the next run goes on from there", err, info.Size())
	}
	if err == nil {
		_ = os.WriteFile(note, []byte(image.ID), 0o600) // without it, the next run downloads again
	}
	return image, err
}

func (r Request) fetchAndLoad(ctx context.Context, request engine.Request, partial string) (container.Image, error) {
	if err := os.MkdirAll(filepath.Dir(partial), 0o700); err != nil {
		return container.Image{}, err
	}
	// Not opened to append: two runs that share the file then write the same bytes to the same places.
	file, err := os.OpenFile(partial, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return container.Image{}, err
	}
	defer file.Close()
	if err := r.download(ctx, request, file); err != nil {
		return container.Image{}, err
	}
	r.Say("loading the image")
	name, err := r.Engine.Load(ctx, loadable(io.NewSectionReader(file, 0, request.Limit)))
	if err != nil {
		return container.Image{}, err
	}
	return r.Engine.Inspect(ctx, name)
}

// download completes a file, and holds it to the recorded size and hash.
func (r Request) download(ctx context.Context, request engine.Request, file *os.File) (err error) {
	record, sum := r.Environment.Archive, sha256.New()
	if request.Offset, err = io.Copy(sum, file); err != nil {
		return err
	}
	done := &console.Meter{Verb: "downloaded", Done: request.Offset, Total: record.TarballBytes, Say: r.Say}
	if request.Offset < record.TarballBytes {
		r.Say("downloading %s from %s: %d of %d bytes to go", record.TarballName.Value, record.DOI, done.Total-done.Done, done.Total)
		err = r.Network.Download(ctx, request, io.MultiWriter(file, sum, done))
	}
	switch digest := fmt.Sprintf("sha256:%x", sum.Sum(nil)); {
	case errors.Is(err, engine.ErrTooLarge):
		return fmt.Errorf("%w: it has more than %d bytes", errOtherBytes, record.TarballBytes)
	case err != nil:
		return err
	case done.Done != record.TarballBytes:
		return fmt.Errorf("%w: it has %d bytes, not %d", errOtherBytes, done.Done, record.TarballBytes)
	case digest != record.TarballSHA256.Value:
		return fmt.Errorf("%w: its hash is %s", errOtherBytes, digest)
	}
	return nil
}

// loadable inflates a gzip file, which Podman does not load from a pipe. It does load zstd.
func loadable(file *io.SectionReader) io.Reader {
	if inflated, err := gzip.NewReader(io.NewSectionReader(file, 0, file.Size())); err == nil {
		return inflated
	}
	return file
}
