package depot

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

// Resume returns the deposition that the journal names, which may have been published since.
// It is nil if there is none, or if its owner has deleted the draft.
func (d *Deposit) Resume(ctx context.Context) (*Deposition, error) {
	if d.Journal.ID == "" {
		return nil, nil
	}
	deposition, err := d.Get(ctx, d.Journal.ID)
	if IsForbidden(err) {
		return nil, fmt.Errorf("%w\nthe token must be of the account that made the deposition %s; to give that up, remove %s", err, d.Journal.ID, d.path)
	} else if !IsGone(err) {
		return deposition, err
	}
	if _, public := d.record(ctx, d.Journal.ID); !engine.IsAbsent(public) {
		return nil, fmt.Errorf("the deposition %s is not in your account, and may be published: %w\nto give it up, remove %s", d.Journal.ID, err, d.path)
	}
	d.say("the draft %s has been deleted", d.Journal.ID)
	return nil, nil
}

// record asks for a record as any reader would, without the token.
func (a *Account) record(ctx context.Context, id string) (*zenodo.Record, error) {
	return zenodo.Fetch(ctx, a.client, vaibify.Deposit{RecordID: id, Recorded: string(a.Service)})
}

// Adopt makes a deposition the one that the journal names.
func (d *Deposit) Adopt(deposition *Deposition) error {
	d.Journal.ID, d.Journal.Mark, d.Journal.Ours = deposition.ID.String(), "", nil
	return d.Save()
}

// AdoptImage looks among the user's published records for a wanted image, which a run in another
// clone may have left unrecorded. It is nil if there is none.
func (d *Deposit) AdoptImage(ctx context.Context, wanted func(zenodo.Fingerprint) bool) (*Deposition, error) {
	var image *zenodo.Fingerprint
	found, err := d.find(ctx, "published", func(other Deposition) bool {
		image = zenodo.ReadFingerprint(other.Metadata.Text("description"))
		return image != nil && wanted(*image) && image.TarballSHA256 != "" && image.TarballBytes > 0
	})
	if found == nil {
		return nil, err
	}
	i := slices.IndexFunc(found.Files, func(f heldFile) bool { return f.Name == image.TarballName && f.identity().Size == image.TarballBytes })
	if i < 0 {
		return nil, nil
	}
	d.say("%s holds this image already", found.DOI)
	d.Journal.Image, d.Journal.Files = *image, []File{found.Files[i].identity()}
	return found, d.Adopt(found)
}

// Begin makes the draft of a new record, or finds the one whose answer an earlier run lost.
func (d *Deposit) Begin(ctx context.Context, metadata Metadata) (*Deposition, error) {
	if mark := d.Journal.Mark; mark != "" {
		draft, err := d.find(ctx, "draft", func(draft Deposition) bool { return strings.Contains(draft.Title, mark) })
		if err != nil {
			return nil, err
		} else if draft != nil {
			return draft, d.Adopt(draft)
		}
	}
	d.Journal.ID, d.Journal.Mark = "", rand.Text()
	if err := d.Save(); err != nil {
		return nil, err
	}
	marked := metadata.With("title", fmt.Sprintf("%s (lockcheck draft %s)", metadata.Text("title"), d.Journal.Mark))
	draft, err := d.deposition(ctx, d.depositions(http.MethodPost, "").with(marked))
	if err != nil {
		return nil, metadataError(err)
	}
	return draft, d.Adopt(draft)
}

// BeginVersion makes the draft of the version after a published one. A record has only one such
// draft, so to ask twice does no harm.
func (d *Deposit) BeginVersion(ctx context.Context, previous *Deposition) (*Deposition, error) {
	d.say("making a new version of %s", previous.DOI)
	draft, err := d.newVersion(ctx, previous)
	if err != nil {
		return nil, fmt.Errorf("no new version of %s can be made: %w\nto start a record of its own, pass --new-record", previous.DOI, err)
	}
	d.Journal.ID, d.Journal.Mark, d.Journal.Ours = draft.ID.String(), "", nil
	for _, file := range previous.Files {
		if draft.Holds(file.identity()) {
			d.Journal.Ours = append(d.Journal.Ours, file.Name)
		}
	}
	return draft, d.Save()
}

func (a *Account) newVersion(ctx context.Context, previous *Deposition) (*Deposition, error) {
	answer, err := a.deposition(ctx, a.depositions(http.MethodPost, "/"+previous.ID.String()+"/actions/newversion"))
	if statusOf(err) == http.StatusBadRequest { // which users report when the draft is there already
		if draft, _ := a.find(ctx, "draft", func(d Deposition) bool { return d.Concept != "" && d.Concept == previous.Concept }); draft != nil {
			return draft, nil
		}
	}
	if err != nil {
		return nil, err
	}
	id := path.Base(answer.Links.LatestDraft)
	if !isNumber(id) {
		return nil, fmt.Errorf("the answer of %s names no draft", a.address)
	}
	draft, err := a.Get(ctx, id)
	if err == nil && draft.Published {
		return nil, fmt.Errorf("the draft that %s names is published already", a.address)
	}
	return draft, err
}

// Describe replaces the metadata of a draft.
func (a *Account) Describe(ctx context.Context, draft *Deposition, metadata Metadata) error {
	_, err := ask[struct{}](ctx, a, a.depositions(http.MethodPut, "/"+draft.ID.String()).with(metadata))
	return metadataError(err)
}

// MetadataPath is the file, in the root, that describes a repository to Zenodo.
const MetadataPath = ".zenodo.json"

func metadataError(err error) error {
	if statusOf(err) == http.StatusBadRequest {
		return fmt.Errorf("%w\ncorrect %s, and run the command again", err, MetadataPath)
	}
	return err
}
