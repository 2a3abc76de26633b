package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/install"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) lockInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install NAME",
		Short: "Install one of the policy's sets of locks with pip, stage by stage",
		Long: "Install the locks that the policy's [install] table lists under NAME, for the platform of the Python in use.\n\n" +
			"pip checks every hash, sees only the sources of each stage, and reads none of its own configuration.",
		Args: cobra.ExactArgs(1),
	}
	python := cmd.Flags().String("python", "", "the `path` of the Python to install into (default: the one on PATH)")
	dryRun := cmd.Flags().Bool("dry-run", false, "print the commands, and install nothing")
	return a.withFamily(cmd, func(r lockRun) error { return r.install(r.args[0], *python, *dryRun) })
}

func (r lockRun) install(name, python string, dryRun bool) error {
	plan, err := r.plan(name, python)
	if err != nil {
		return err
	}
	log := r.ErrOrStderr()
	if len(plan.Stale) > 0 {
		complain(log, fmt.Errorf("warning: %s: %s; %s", plan.Stale[0].Span.File.Path, plan.Stale[0].Message, plan.Stale[0].Help))
	}
	if !dryRun {
		err = plan.Run(r.Context(), func(line string) { fmt.Fprintln(log, reporters.Plain(line)) })
	}
	failure, failed := errors.AsType[*install.StageError](err)
	if err != nil && !failed {
		return err
	}
	if err := r.listStages(plan, failure, dryRun); err != nil || !failed {
		return err
	}
	return fail(r.Command, failure)
}

func (r lockRun) plan(name, python string) (*install.Plan, error) {
	stages, known := r.repo.Install[name]
	if names := slices.Sorted(maps.Keys(r.repo.Install)); len(names) == 0 {
		return nil, fmt.Errorf("the policy has no [install] table; add one with a line such as %s = [%q]", name, r.repo.Locks[0].Name)
	} else if !known {
		return nil, fmt.Errorf("the policy has no install named %q; %s", name, engine.Suggest(name, names))
	}
	target, err := install.Probe(r.Context(), python)
	if err != nil {
		return nil, err
	}
	outputs, err := target.Outputs(r.repo.Policy, stages)
	if err != nil {
		return nil, err
	}
	return install.NewPlan(r.Context(), r.repo, target, outputs)
}

type listedStage struct {
	Name     string   `json:"name"`
	Lock     string   `json:"lock"`
	Platform string   `json:"platform"`
	Command  []string `json:"command"`
	// Reinstall has the packages that were there already, and are installed anew to check their hashes.
	Reinstall []string `json:"reinstall"`
	Status    string   `json:"status"`
}

func (r lockRun) listStages(plan *install.Plan, failure *install.StageError, dryRun bool) error {
	listing := struct {
		Version int           `json:"version"`
		Stages  []listedStage `json:"stages"`
	}{Version: 1}
	reached := !dryRun
	for _, stage := range plan.Stages {
		listed := listedStage{Name: stage.Lock.Name, Lock: stage.Path, Platform: stage.Platform.String(), Reinstall: []string{}, Status: "planned"}
		for _, word := range append([]string{plan.Target.Path}, stage.Args(stage.Path)...) {
			listed.Command = append(listed.Command, engine.Redact(word))
		}
		for _, entry := range stage.Present {
			listed.Reinstall = append(listed.Reinstall, entry.Name.Value)
		}
		if failure != nil && failure.Stage == stage {
			listed.Status, reached = "failed", false
		} else if reached {
			listed.Status = "installed"
		}
		listing.Stages = append(listing.Stages, listed)
	}
	if r.json {
		return reporters.WriteJSON(r.OutOrStdout(), listing)
	}
	for _, stage := range listing.Stages {
		if dryRun {
			fmt.Fprintf(r.OutOrStdout(), "# %s\n%s\n", reporters.Plain(stage.title()), reporters.Plain(shellLine(stage.Command)))
		} else if stage.Status == "installed" {
			fmt.Fprintln(r.OutOrStdout(), "installed", display(r.workspace, stage.Lock))
		}
	}
	return nil
}

func (s listedStage) title() string {
	if len(s.Reinstall) == 0 {
		return s.Name
	}
	return s.Name + ", after reinstalling " + strings.Join(s.Reinstall, ", ")
}

func shellLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if strings.ContainsAny(word, " \t'\"\\$&;|<>()*?[]{}#~`!") {
			quoted[i], _ = syntax.Quote(word, syntax.LangBash) // it fails only for a NUL, which no argument can hold
		}
	}
	return strings.Join(quoted, " ")
}
