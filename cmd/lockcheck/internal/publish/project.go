package publish

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/publish/depot"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

const recordsPointer = "/dictRemotes/zenodo/listRecords"

type declaredRecord struct {
	ID  string `json:"sRecordId"`
	DOI string `json:"sDoi"`
}

// Project deposits the commit. It takes two runs, because the commit has to hold its own DOI.
func (d Depositor) Project(ctx context.Context) error {
	if err := d.check(); err != nil {
		return err
	}
	metadata, err := readMetadata(d.Subject.Snapshot)
	if err != nil {
		return err
	}
	deposit, err := d.open(ctx, d.Subject.Project.File.Path)
	if err != nil {
		return err
	}
	defer deposit.Close()
	commit, unfit := d.stage(ctx, deposit)
	if unfit == nil {
		defer commit.close()
	} else if d.Publish || ctx.Err() != nil {
		return unfit
	}
	deposition, deleted, err := d.findProject(ctx, deposit, metadata.Text("title"))
	switch {
	case err != nil:
		return err
	case deposition != nil && deposition.Published && unfit == nil && deposition.Holds(commit.source.File):
		return d.announce(ctx, deposit, commit)
	case deposition != nil && !deposition.Published && d.declared(deposit.Journal.ID) >= 0:
		return d.fill(ctx, deposit, deposition, commit, unfit)
	case !d.Publish:
		return d.reserve(ctx, deposit, deposition, deleted, metadata)
	case deposition != nil && deposition.Published:
		return fmt.Errorf("%s is published already, from another commit\nfor a new version, run %s, and commit the DOI that it reserves",
			deposition.DOI, d.command("project"))
	}
	return fmt.Errorf("the commit names no draft of yours on %s\nrun %s first, and commit the DOI that it reserves", zenodo.Address(d.Service), d.command("project"))
}

// declared returns the place of a record among those of the project, or -1.
func (d Depositor) declared(id string) int {
	return slices.IndexFunc(d.Subject.Project.Remotes.Records, func(r vaibify.Deposit) bool { return r.Service() == d.Service && r.ID() == id })
}

// findProject returns the project's newest deposition, or nil, and the number of a draft of it that was deleted.
func (d Depositor) findProject(ctx context.Context, deposit *depot.Deposit, title string) (found *depot.Deposition, deleted string, err error) {
	if found, err = deposit.Resume(ctx); err != nil || found != nil && !found.Published {
		return found, "", err
	} else if found == nil {
		deleted = deposit.Journal.ID
	}
	// Another clone may have got further. The project may also declare records of other kinds, and of other people.
	for _, record := range slices.Backward(d.Subject.Project.Remotes.Records) {
		if found != nil && record.ID() == found.ID.String() {
			break
		} else if record.Service() != d.Service || record.ID() == deleted {
			continue
		}
		switch other, err := deposit.Get(ctx, record.ID()); {
		case depot.IsGone(err), depot.IsForbidden(err):
		case err != nil:
			return nil, "", err
		case other.Has(zenodo.SourceName) || !other.Published && len(other.Files) == 0 && other.Title == title:
			return other, deleted, deposit.Adopt(other)
		}
	}
	return found, deleted, nil
}

// reserve gets a draft, and writes its DOI into the project. Last is the newest deposition, or nil.
func (d Depositor) reserve(ctx context.Context, deposit *depot.Deposit, last *depot.Deposition, deleted string, metadata depot.Metadata) (err error) {
	draft := last
	if last == nil || last.Published {
		if draft, err = d.begin(ctx, deposit, last, metadata); err != nil {
			return err
		}
	}
	if err := deposit.Describe(ctx, draft, metadata); err != nil {
		return err
	}
	// The sandbox has been seen to reserve a DOI with Zenodo's own prefix, and to publish under the right one.
	record := declaredRecord{ID: draft.ID.String(), DOI: d.Service.DOI(draft.ID.String())}
	project := edit(d.Subject.Snapshot, d.Subject.Project.File.Path)
	if !project.has(recordsPointer) {
		set(project, recordsPointer, []declaredRecord{})
	}
	for i := 0; deleted != "" && project.has(fmt.Sprint(recordsPointer, "/", i)); i++ {
		if entry := fmt.Sprint(recordsPointer, "/", i); project.text(entry+"/sDoi") == d.Service.DOI(deleted) {
			project.remove(entry)
		}
	}
	set(project, recordsPointer+"/-", record)
	if _, err := project.save(d.Workspace); err != nil {
		return err
	}
	d.Tell("reserved %s, and recorded that in %s", record.DOI, d.Subject.Project.File.Path)
	d.Tell("the draft is at %s, and nothing is published", deposit.Page(draft))
	d.Tell("next: commit, then run %s, which cannot be undone", d.command("project --publish"))
	return nil
}

// fill uploads the commit to the draft whose DOI it holds, unless it is unfit, and publishes that if asked to.
func (d Depositor) fill(ctx context.Context, deposit *depot.Deposit, draft *depot.Deposition, commit *staged, unfit error) error {
	if unfit != nil {
		d.Tell("%s is reserved; the draft is at %s, and nothing is published", d.Service.DOI(draft.ID.String()), deposit.Page(draft))
		d.Say("nothing was uploaded, and --publish would refuse:")
		for line := range strings.Lines(unfit.Error()) {
			d.Say("  %s", strings.TrimSpace(line))
		}
		return nil
	}
	flat, err := commit.flatFiles(d.Say)
	if err != nil {
		return err
	}
	if err := deposit.Describe(ctx, draft, commit.metadata); err != nil {
		return err
	}
	if err := deposit.Fill(ctx, draft, append([]depot.Upload{commit.source}, flat...)...); err != nil {
		return err
	}
	if !d.Publish {
		d.Tell("the draft at %s holds the commit %.12s, and nothing is published", deposit.Page(draft), commit.ID)
		d.Tell("next: run %s, which cannot be undone", d.command("project --publish"))
		return nil
	}
	if _, err := deposit.Publish(ctx); err != nil {
		return err
	}
	return d.announce(ctx, deposit, commit, deposit.Journal.Files...)
}

// announce tells of a published deposit, once a reader is served the commit and any other files.
func (d Depositor) announce(ctx context.Context, deposit *depot.Deposit, commit *staged, others ...depot.File) error {
	doi, err := deposit.Confirm(ctx, append(others, commit.source.File)...)
	if err != nil {
		return err
	}
	d.Tell("the commit %.12s is published as %s", commit.ID, doi)
	d.Tell("anyone can rerun it with `lockcheck envelope reproduce %s`", doi)
	return nil
}
