package publish

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/publish/depot"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/stage"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

// A staged commit is fit to be published. All that is uploaded comes from it, and nothing from the work tree.
type staged struct {
	*stage.Commit
	subject  envelope.Subject
	metadata depot.Metadata
	// source is the whole tree.
	source depot.Upload
	dir    string
}

func (s *staged) close() {
	if s.Commit != nil {
		s.Close()
	}
	_ = os.RemoveAll(s.dir) // it is a temporary one
}

// stage takes HEAD, or says why that cannot be published.
func (d Depositor) stage(ctx context.Context, deposit *depot.Deposit) (_ *staged, err error) {
	s := &staged{}
	if s.dir, err = os.MkdirTemp("", "lockcheck-deposit-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if s.Commit, err = stage.Take(ctx, stage.Source{Clone: d.Workspace.Root, Authoring: true}, s.dir); err != nil {
		return nil, err
	}
	snapshot, err := engine.NewSnapshot(s.Files, engine.Options{})
	if err != nil {
		return nil, err
	}
	if s.subject, err = envelope.Open(snapshot, d.Subject.Project.File.Path); err != nil {
		return nil, fmt.Errorf("in the commit, %w", err)
	}
	if err := d.checkAttested(s.subject); err != nil {
		return nil, err
	}
	if s.metadata, err = readMetadata(snapshot); err != nil {
		return nil, err
	}
	return s, s.pack(deposit.Guard())
}

func (d Depositor) checkAttested(commit envelope.Subject) error {
	if a := d.Subject.Attestation; a != nil && (commit.Attestation == nil || !sameText(a.File, commit.Attestation.File)) {
		return fmt.Errorf("%s is not committed; commit it, with the other files that the rerun wrote", vaibify.AttestationPath)
	}
	for _, r := range commit.UpToAttested() {
		if r.State == envelope.NotMet || r.State == envelope.Unknown {
			return envelope.Refusal("only a commit at the level `attested` is published, and this one fails "+r.ID, r.Findings[0])
		}
	}
	if image := commit.Environment.Archive; d.Service == vaibify.Zenodo && image.Service() != vaibify.Zenodo {
		return fmt.Errorf("the image is at %s, which is not kept for good\npass --sandbox to rehearse, or run %s, seal, commit, and attest again",
			image.DOI, d.command("image --publish"))
	}
	return nil
}

// sameText compares two files, whatever a checkout has done to their line ends.
func sameText(a, b *engine.File) bool {
	return strings.ReplaceAll(a.Text(), "\r", "") == strings.ReplaceAll(b.Text(), "\r", "")
}

// pack compresses the tree. The same commit gives the same bytes, by which a later run knows its own upload.
func (s *staged) pack(guard *depot.Guard) error {
	name := filepath.Join(s.dir, zenodo.SourceName)
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	compressor := gzip.NewWriter(file)
	_, err = io.Copy(io.MultiWriter(guard, compressor), s.Tar())
	if err = errors.Join(err, compressor.Close(), file.Close()); guard.Tripped {
		return fmt.Errorf("a file of the commit %w", depot.ErrHoldsToken)
	} else if err != nil {
		return err
	}
	s.source, err = depot.NewUpload(zenodo.SourceName, func() (io.ReadCloser, error) { return os.Open(name) })
	return err
}

// flatFiles returns the files that a reader can get one by one. There are none if a record cannot hold them all.
func (s *staged) flatFiles(say func(format string, args ...any)) ([]depot.Upload, error) {
	names := []string{vaibify.ManifestPath, vaibify.AttestationPath}
	for _, project := range s.subject.Projects {
		names = append(names, project.File.Path)
	}
	for _, entry := range s.subject.Manifest.Entries {
		names = append(names, entry.Path)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if obstacle := flatObstacle(names); obstacle != "" {
		say("the deposit holds only %s, which has every file: %s", zenodo.SourceName, obstacle)
		return nil, nil
	}
	var uploads []depot.Upload
	for _, name := range names {
		switch upload, err := depot.NewUpload(path.Base(name), func() (io.ReadCloser, error) { return s.Files.Open(name) }); {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", name, err)
		case upload.Size == 0:
			say("%s is only in %s, since it is empty", name, zenodo.SourceName)
		default:
			uploads = append(uploads, upload)
		}
	}
	return uploads, nil
}

// flatObstacle says why some files cannot stand beside the tree under their base names, or returns "".
func flatObstacle(names []string) string {
	if len(names) >= depot.MaxFiles {
		return fmt.Sprintf("a record takes %d files, and there would be %d", depot.MaxFiles, len(names)+1)
	}
	taken := map[string]string{zenodo.SourceName: "the tree itself"}
	for _, name := range names {
		if other, clash := taken[path.Base(name)]; clash {
			return fmt.Sprintf("%s and %s have the same base name, and a deposit has no directories", other, name)
		}
		taken[path.Base(name)] = name
	}
	return ""
}
