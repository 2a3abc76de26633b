package depot

import (
	"context"
	"crypto/md5"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/internal/remote"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

// What one record may hold.
const (
	MaxFiles = 100
	MaxBytes = 50_000_000_000
)

// An Upload is a file, and the way to its content.
type Upload struct {
	File
	open func() (io.ReadCloser, error)
}

// NewUpload reads a file to learn its size and MD5.
func NewUpload(name string, open func() (io.ReadCloser, error)) (Upload, error) {
	content, err := open()
	if err != nil {
		return Upload{}, err
	}
	defer content.Close()
	sum := md5.New()
	size, err := io.Copy(sum, content)
	return Upload{File{Name: name, MD5: hex.EncodeToString(sum.Sum(nil)), Size: size}, open}, err
}

// Expect journals the files that the draft is to hold.
func (d *Deposit) Expect(uploads ...Upload) error {
	d.Journal.Files = nil
	for _, upload := range uploads {
		d.Journal.Files = append(d.Journal.Files, upload.File)
		if !slices.Contains(d.Journal.Ours, upload.Name) {
			d.Journal.Ours = append(d.Journal.Ours, upload.Name)
		}
	}
	return d.Save()
}

// Fill leaves a draft with exactly some files. It sends only those that are not there yet.
func (d *Deposit) Fill(ctx context.Context, draft *Deposition, uploads ...Upload) error {
	if err := d.Expect(uploads...); err != nil {
		return err
	}
	for _, held := range draft.Files {
		if !slices.Contains(d.Journal.Ours, held.Name) {
			return fmt.Errorf("the draft holds %s, which lockcheck did not put there; remove it at %s", held.Name, d.Page(draft))
		}
	}
	for _, held := range draft.Files {
		if slices.Contains(d.Journal.Files, held.identity()) {
			continue
		}
		d.say("removing the earlier %s from the draft", held.Name)
		if _, err := ask[struct{}](ctx, d.Account, d.depositions(http.MethodDelete, "/"+draft.ID.String()+"/files/"+url.PathEscape(held.ID))); err != nil {
			return err
		}
	}
	for i, upload := range uploads {
		if draft.Holds(upload.File) {
			d.say("file %d of %d: %s is there already", i+1, len(uploads), upload.Name)
			continue
		}
		d.say("file %d of %d: uploading %s, %d bytes", i+1, len(uploads), upload.Name, upload.Size)
		if err := d.upload(ctx, draft, upload); err != nil {
			return fmt.Errorf("uploading %s: %w", upload.Name, err)
		}
	}
	return nil
}

func (a *Account) upload(ctx context.Context, draft *Deposition, upload Upload) error {
	stored, err := ask[struct {
		Checksum string
		Size     json.Number
	}](ctx, a, request{
		Call: remote.Call{
			Method: http.MethodPut, URL: draft.Links.Bucket + "/" + url.PathEscape(upload.Name), Type: "application/octet-stream", Size: upload.Size,
		},
		open: func() (io.ReadCloser, error) {
			content, err := upload.open()
			return metered{io.TeeReader(content, &console.Meter{Verb: "uploaded", Total: upload.Size, Say: a.say}), content}, err
		},
	})
	if got := (heldFile{Name: upload.Name, Size: stored.Size, Checksum: stored.Checksum}).identity(); err == nil && got != upload.File {
		return fmt.Errorf("the server stored %d bytes with the MD5 %s, and was sent %d with %s\n%s", got.Size, got.MD5, upload.Size, upload.MD5, again)
	}
	return err
}

type metered struct {
	io.Reader
	io.Closer
}

// Publish publishes a draft, if it holds the journal's files and no other. That cannot be undone.
func (d *Deposit) Publish(ctx context.Context) (*Deposition, error) {
	draft, err := d.Get(ctx, d.Journal.ID) // an upload takes long enough for a person to change it
	if err != nil || draft.Published {
		return draft, err
	}
	if len(draft.Files) != len(d.Journal.Files) || slices.ContainsFunc(d.Journal.Files, func(f File) bool { return !draft.Holds(f) }) {
		return nil, fmt.Errorf("the draft at %s does not hold exactly the files that were uploaded, so it was not published\n%s", d.Page(draft), again)
	}
	d.say("publishing")
	published, err := d.deposition(ctx, d.depositions(http.MethodPost, "/"+d.Journal.ID+"/actions/publish"))
	if err == nil {
		return published, nil
	}
	// A gateway may give up on a request that Zenodo then completes.
	if published, _ = d.Get(ctx, d.Journal.ID); published != nil && published.Published {
		return published, nil
	}
	return nil, metadataError(err)
}

// Confirm checks that any reader is served some files from the journal's record, and returns the record's DOI.
func (d *Deposit) Confirm(ctx context.Context, files ...File) (string, error) {
	record, err := d.record(ctx, d.Journal.ID)
	if err != nil {
		return "", fmt.Errorf("the record %s is published, and a reader is not served it yet: %w\n%s", d.Journal.ID, err, again)
	} else if record.Access != "open" {
		return "", fmt.Errorf("%s is published, and it is %s; open it on Zenodo, and run the command again", record.DOI, record.Access)
	}
	for _, file := range files {
		if record.Files[file.Name] != (zenodo.File{Size: file.Size, MD5: file.MD5}) {
			return "", fmt.Errorf("%s is published, and does not hold the %s that lockcheck made\nto give that record up, remove %s", record.DOI, file.Name, d.path)
		}
	}
	return record.DOI, nil
}
