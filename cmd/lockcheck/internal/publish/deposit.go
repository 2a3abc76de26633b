package publish

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/publish/depot"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/remote"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// A Depositor is an author who deposits on one service.
type Depositor struct {
	Author
	Service vaibify.Service
	Client  *remote.Client
	// Publish goes beyond the draft.
	Publish bool
	// NewRecord starts a record of its own where a new version of an earlier one would be made.
	NewRecord bool
}

// open takes up one of the repository's deposits.
func (d Depositor) open(ctx context.Context, what string) (*depot.Deposit, error) {
	account, err := depot.NewAccount(d.Service, d.Client, d.Say)
	if err != nil {
		return nil, err
	}
	gitDir, err := d.Workspace.Git.GitDir(ctx)
	if err != nil {
		return nil, err
	}
	return account.Open(filepath.Join(gitDir, "lockcheck"), what)
}

// begin makes a draft: of the version after a published deposition, unless that is nil.
func (d Depositor) begin(ctx context.Context, deposit *depot.Deposit, previous *depot.Deposition, metadata depot.Metadata) (*depot.Deposition, error) {
	if previous == nil || d.NewRecord {
		return deposit.Begin(ctx, metadata)
	}
	return deposit.BeginVersion(ctx, previous)
}

// command spells a deposit command for the same service.
func (d Depositor) command(words string) string {
	if d.Service == vaibify.Sandbox {
		words += " --sandbox"
	}
	return "`lockcheck envelope deposit " + words + "`"
}

const metadataExample = `{"title": "…", "upload_type": "software", "description": "…", "creators": [{"name": "Family, Given"}], "license": "mit"}`

// readMetadata reads what the author says of the project.
func readMetadata(s *engine.Snapshot) (depot.Metadata, error) {
	file := s.File(depot.MetadataPath)
	if file == nil {
		return nil, fmt.Errorf("there is no %s to describe the deposit; write one like this, and commit it:\n%s", depot.MetadataPath, metadataExample)
	}
	metadata, err := metadataParser.Peek(file)
	if err != nil {
		return nil, engine.AsProblem(file, err)
	}
	return metadata, nil
}

var metadataParser = &engine.Parser[depot.Metadata]{Parse: func(r *engine.Reading) (depot.Metadata, error) {
	root, err := tree.JSON(r)
	if err != nil {
		return nil, err
	} else if err := root.Want(tree.Map); err != nil {
		return nil, err
	}
	var lacking []string
	for _, key := range []string{"title", "upload_type", "description"} {
		if value := root.Get(key); value.Kind() != tree.String || strings.TrimSpace(value.Value()) == "" {
			lacking = append(lacking, key)
		}
	}
	if len(root.Get("creators").Items()) == 0 {
		lacking = append(lacking, "creators")
	}
	switch access, doi := root.Get("access_right"), root.Get("doi"); {
	case len(lacking) > 0:
		return nil, engine.Problemf(root.Span(), "Zenodo requires %s, as in %s", strings.Join(lacking, " and "), metadataExample)
	case access.Value() != "" && access.Value() != "open":
		return nil, engine.Problemf(access.Span(), `nobody could reproduce a deposit that is %s; write "open"`, access.Value())
	case doi.Value() != "":
		return nil, engine.Problemf(doi.Span(), "a deposit gets a DOI of its own; name this one under related_identifiers")
	}
	var metadata depot.Metadata
	err = json.Unmarshal([]byte(r.Text), &metadata)
	return metadata, err
}}
