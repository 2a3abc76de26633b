package publish

import (
	"context"
	"fmt"
	"html"
	"os"
	"time"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/publish/depot"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

// imageArchive is the record of an image's deposit in the environment file.
type imageArchive struct {
	depositNames
	zenodo.Fingerprint
	Deposited  string `json:"sDepositedIso"`
	Provenance string `json:"sProvenance"`
}

// Image deposits the pinned image, which one of some engines holds.
func (d Depositor) Image(ctx context.Context, engines []string) error {
	if err := d.check(); err != nil {
		return err
	}
	if err := refuse("there is no image to deposit", d.Subject, envelope.Subject.ImagePinned, envelope.Subject.ArchitectureRecorded); err != nil {
		return err
	}
	// A rehearsal in the sandbox gives way to the real thing, and never the other way round.
	if archive := d.Subject.Environment.Archive; archive != nil && len(d.Subject.DepositCovers()) == 0 &&
		(archive.Service() == d.Service || archive.Service() == vaibify.Zenodo) {
		d.Tell("the image is deposited already, as %s", archive.DOI)
		return nil
	}
	metadata, err := readMetadata(d.Subject.Snapshot)
	if err != nil {
		return err
	}
	deposit, err := d.open(ctx, "image")
	if err != nil {
		return err
	}
	defer deposit.Close()
	deposition, err := deposit.Resume(ctx)
	if err == nil && deposition == nil && !d.NewRecord {
		deposition, err = deposit.AdoptImage(ctx, d.isPinned)
	}
	if err != nil {
		return err
	}
	if deposition == nil || !deposition.Published || !d.isPinned(deposit.Journal.Image) {
		if deposition, err = d.draftImage(ctx, deposit, deposition, describeImage(metadata), engines); err != nil {
			return err
		}
		if !d.Publish {
			d.Tell("the draft is at %s, and nothing is published", deposit.Page(deposition))
			d.Tell("next: run %s, which cannot be undone", d.command("image --publish"))
			return nil
		}
		if deposition, err = deposit.Publish(ctx); err != nil {
			return err
		}
	}
	return d.recordArchive(ctx, deposit, deposition)
}

func (d Depositor) isPinned(image zenodo.Fingerprint) bool {
	return image.Image == d.Subject.Environment.Image.Value && image.Architecture == d.Subject.Environment.Architecture.Value
}

// draftImage returns a draft that holds the image. Last is the journal's deposition, or nil.
func (d Depositor) draftImage(ctx context.Context, deposit *depot.Deposit, last *depot.Deposition, metadata depot.Metadata, engines []string) (*depot.Deposition, error) {
	d.Say("warning: a published image is public for good, with all that any of its layers holds, even files that a later layer deletes")
	draft := last
	// The draft comes first, so that a wrong token shows before minutes go into saving the image.
	if last == nil || last.Published {
		if _, _, err := d.findImage(ctx, engines); err != nil {
			return nil, err
		}
		previous, err := d.earlierImage(ctx, deposit, last)
		if err != nil {
			return nil, err
		}
		if draft, err = d.begin(ctx, deposit, previous, metadata); err != nil {
			return nil, err
		}
	}
	tarball, image, err := d.pack(ctx, deposit, engines)
	if err != nil {
		return nil, err
	}
	deposit.Journal.Image = image
	if err := deposit.Expect(tarball); err != nil {
		return nil, err
	}
	if err := deposit.Describe(ctx, draft, metadata.With("description", metadata.Text("description")+"\n"+image.Line())); err != nil {
		return nil, err
	}
	return draft, deposit.Fill(ctx, draft, tarball)
}

// earlierImage returns the deposit of the project's last image, or nil: the journal's, unless
// another clone has made a later one.
func (d Depositor) earlierImage(ctx context.Context, deposit *depot.Deposit, last *depot.Deposition) (*depot.Deposition, error) {
	lineage := d.Subject.Environment.Lineage
	if lineage == nil || lineage.Service() != d.Service || lineage.ID() == "" || d.NewRecord {
		return last, nil
	}
	earlier, err := deposit.Get(ctx, lineage.ID())
	if depot.IsGone(err) || depot.IsForbidden(err) {
		d.Say("%s is not in your account, so it gets no new version", lineage.DOI)
		return last, nil
	} else if err == nil && last != nil && last.Follows(earlier) {
		return last, nil
	}
	return earlier, err
}

// describeImage derives the image's metadata from the project's.
func describeImage(project depot.Metadata) depot.Metadata {
	title := project.Text("title")
	metadata := project.With("title", "Container image for "+title).With("upload_type", "software").With("description",
		fmt.Sprintf("<p>The container image in which the results of “%s” are reproduced.</p>", html.EscapeString(title)))
	delete(metadata, "publication_type")
	delete(metadata, "image_type")
	return metadata
}

// recordArchive writes a published deposit into the environment file.
func (d Depositor) recordArchive(ctx context.Context, deposit *depot.Deposit, published *depot.Deposition) error {
	doi, err := deposit.Confirm(ctx, deposit.Journal.Files...)
	if err != nil {
		return err
	}
	_ = os.Remove(deposit.Scratch) // an earlier run may have
	environment := edit(d.Subject.Snapshot, vaibify.EnvironmentPath)
	set(environment, archivePointer, imageArchive{
		depositNames: depositNames{doi, published.ConceptDOI, d.Service}, Fingerprint: deposit.Journal.Image,
		Deposited: time.Now().UTC().Format(time.RFC3339), Provenance: "original",
	})
	if _, err := environment.save(d.Workspace); err != nil {
		return fmt.Errorf("the image is published as %s, and that is not recorded yet: %w", doi, err)
	}
	d.Tell("published the image as %s, and recorded that in %s", doi, vaibify.EnvironmentPath)
	d.Tell("next: run `lockcheck envelope seal`, commit, and run `lockcheck envelope reproduce --attest`")
	return nil
}
