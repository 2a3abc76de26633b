// Package reproduce reruns one commit of a published project in a fresh container, and grades the
// result. Each package below it is one stage of that.
package reproduce

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/grade"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/obtain"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/record"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/rerun"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/stage"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/remote"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// Options say what to reproduce, and how.
type Options struct {
	// Source is a git URL, a directory or a DOI, and Project chooses among several in it.
	Source, Project string
	// Output, unless empty, is a directory to keep the result in. Record files it in the source.
	Output string
	Record bool
	// Attest makes the result the attestation of the source, which must be the author's own clone.
	Attest bool
	// Engines are the programs to try.
	Engines        []string
	AllowEmulation bool
	Network        *remote.Client
	Registry       *engine.Registry
	// Version is lockcheck's.
	Version string
	// Say reports progress, and with Verbose also what the commands print.
	Say     func(format string, args ...any)
	Verbose bool
}

// A usageError is a fault of the command line rather than of the project or the machinery.
type usageError struct{ error }

// Run reproduces a project. An error beside the report says why it has no verdict, or was not saved.
// There is no report if the options are at fault.
func Run(ctx context.Context, o Options) (*record.Report, error) {
	if o.Output != "" {
		if err := record.PrepareOutput(o.Output); err != nil {
			return nil, fmt.Errorf("--output: %w", err)
		}
	}
	var id [8]byte
	_, _ = rand.Read(id[:]) // it never fails
	account := record.Account{ID: hex.EncodeToString(id[:]), Version: o.Version, Started: time.Now()}
	account.Err = o.run(ctx, &account)
	account.Ended = time.Now()
	if _, usage := errors.AsType[usageError](account.Err); usage {
		return nil, account.Err
	} else if account.Err != nil && ctx.Err() != nil {
		account.Err = errors.New("the run was interrupted")
	}
	report := record.NewReport(account)
	if account.Err != nil { // a run with no verdict records nothing
		return report, account.Err
	}
	var kept, filed error
	if o.Output != "" {
		kept = o.announce(report.Keep(o.Output))
	}
	if o.Record {
		filed = o.announce(report.File(account.Source.Clone))
	}
	if o.Attest {
		if filed = o.announce(report.Attest(account.Source.Clone)); filed == nil {
			o.Say("next: %s", afterAttesting(account))
		}
	}
	return report, errors.Join(kept, filed)
}

func (o Options) announce(written []string, err error) error {
	if err == nil {
		for _, name := range written {
			o.Say("wrote %s", name)
		}
	}
	return err
}

func (o Options) run(ctx context.Context, a *record.Account) (err error) {
	switch a.Source, err = stage.ParseSource(o.Source); {
	case errors.Is(err, stage.ErrNoSource):
		return usageError{err}
	case err != nil:
		return err
	case o.Record && a.Source.Clone == "":
		return usageError{errors.New("--record needs a clone to file the record in; clone the project, or use --output")}
	case o.Attest && a.Source.Clone == "":
		return usageError{errors.New("--attest needs the author's own clone to write the attestation in; use --output to keep the result")}
	case o.Attest:
		a.Source.Authoring = true
		if err := checkAuthor(ctx, a.Source.Clone); err != nil {
			return err
		}
	}
	dir, err := os.MkdirTemp("", "lockcheck-reproduce-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	o.Say("staging %s", a.Source.Name())
	commit, err := o.stage(ctx, a.Source, dir)
	if err != nil {
		return err
	}
	defer commit.Close()
	a.Commit = commit.ID
	if a.Subject, err = o.open(commit.Files); err != nil {
		return err
	}
	if err := admit(a.Subject); err != nil {
		return err
	}
	a.Plan = grade.NewPlan(a.Subject)
	if a.Clearing, err = rerun.PlanClearing(a.Subject, a.Plan, commit.Files); err != nil {
		return err
	}
	containers, err := o.obtain(ctx, a)
	if err != nil {
		return err
	}
	result, err := rerun.Job{
		Subject: a.Subject, Commit: commit, Plan: a.Plan, Clearing: a.Clearing, Engine: containers, Image: a.Image,
		Dir: dir, Say: o.Say, Verbose: o.Verbose,
	}.Run(ctx)
	if a.Rerun = &result; result.Leftover != nil {
		o.Say("warning: %v", result.Leftover)
	}
	if err != nil {
		return err
	}
	if a.Assessment = grade.Assess(a.Plan, result.Evidence); a.Assessment.Verdict == vaibify.CouldNotRun {
		return errors.New("the manifest pins no output of an automatic step, so there was nothing to grade")
	}
	return nil
}

func (o Options) stage(ctx context.Context, source stage.Source, dir string) (*stage.Commit, error) {
	if source.DOI != "" {
		return stage.Download(ctx, o.Network, source, dir)
	}
	return stage.Take(ctx, source, dir)
}

// obtain finds an engine, and gets the image into it.
func (o Options) obtain(ctx context.Context, a *record.Account) (*container.Engine, error) {
	containers, err := container.Find(ctx, o.Engines)
	if err != nil {
		return nil, err
	}
	a.Engine, a.Architecture = containers.Program, containers.Architecture
	a.Image, err = obtain.Request{
		Environment: a.Subject.Environment, Engine: containers, Architecture: containers.Architecture,
		AllowEmulation: o.AllowEmulation, Network: o.Network, Say: o.Say,
	}.Image(ctx)
	return containers, err
}
