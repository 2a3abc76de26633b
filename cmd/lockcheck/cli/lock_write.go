package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily/compile"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) lockWriteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "write",
		Short: "Compile every lock of the policy with the pinned uv",
		Long: "Compile every lock of the policy with the pinned uv, verify them together, and replace all files or none.\n\n" +
			"Versions that are locked already stay, unless an input or a flag says otherwise.",
		Args: cobra.NoArgs,
	}
	options := compileFlags(cmd, "the uv to run")
	cmd.Flags().BoolVar(&options.Upgrade, "upgrade", false, "move every package to the newest version that the policy allows")
	cmd.Flags().StringSliceVar(&options.UpgradePackages, "upgrade-package", nil, "move only this `package`; repeatable")
	return a.withFamily(cmd, func(r lockRun) error {
		for i, name := range options.UpgradePackages {
			options.UpgradePackages[i] = pep508.Name(name)
		}
		return r.write(compile.Family, *options)
	})
}

func (a *app) lockUpdateCompilerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update-compiler",
		Short: "Move the locks from the uv that made them to the one that is now pinned",
		Long: "Change the pin of uv, then run this with the old uv. It locks the new one, installs that by its hash\n" +
			"into a temporary environment, and has it compile every lock.",
		Args: cobra.NoArgs,
	}
	options := compileFlags(cmd, "the uv that made the locks")
	return a.withFamily(cmd, func(r lockRun) error { return r.write(compile.UpdateCompiler, *options) })
}

func (a *app) lockCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Compile every lock again, and compare it with the committed one",
		Long: "Compile every lock again, with hashes fresh from the indexes, and print how the committed ones differ.\n\n" +
			"It changes nothing. The exit code is 1 if any lock differs.",
		Args: cobra.NoArgs,
	}
	options := compileFlags(cmd, "the uv to run")
	return a.withFamily(cmd, func(r lockRun) error { return r.check(*options) })
}

func compileFlags(cmd *cobra.Command, uv string) *compile.Options {
	var options compile.Options
	cmd.Flags().StringVar(&options.UV, "uv", "", "the `path` of "+uv+" (default: the one on PATH)")
	cmd.Flags().StringVar(&options.Python, "python", "", "the `path` of the Python that uv builds with (default: the one on PATH)")
	return &options
}

type compileFunc func(context.Context, *lockfamily.Repo, compile.Options) ([]compile.Lock, error)

func (r lockRun) compile(run compileFunc, options compile.Options) (locks []compile.Lock, changes []engine.Rewrite, err error) {
	options.Progress = console.StatusLine(r.ErrOrStderr())
	defer options.Progress("")
	locks, err = run(r.Context(), r.repo, options)
	for _, lock := range locks {
		if lock.Changed {
			changes = append(changes, lock.Rewrite)
		}
	}
	return locks, changes, err
}

func (r lockRun) write(run compileFunc, options compile.Options) error {
	locks, changes, err := r.compile(run, options)
	if err != nil {
		return err
	}
	if err := r.workspace.Write(changes...); err != nil {
		return err
	}
	if r.json {
		return r.listLocks(locks)
	}
	for _, change := range changes {
		fmt.Fprintln(r.OutOrStdout(), "wrote", display(r.workspace, change.Path))
	}
	fmt.Fprintf(r.OutOrStdout(), "%d of %d locks changed\n", len(changes), len(locks))
	return nil
}

func (r lockRun) check(options compile.Options) error {
	locks, changes, err := r.compile(compile.Family, options)
	switch {
	case err != nil:
	case r.json:
		err = r.listLocks(locks)
	case len(changes) == 0:
		_, err = fmt.Fprintf(r.OutOrStdout(), "%d of %d locks are current\n", len(locks), len(locks))
	default:
		err = printDiff(r.Command, r.workspace, changes)
	}
	if err != nil || len(changes) == 0 {
		return err
	}
	return fail(r.Command, fmt.Errorf("%d of %d locks are not what their inputs and indexes give; review the difference, then run `%s`",
		len(changes), len(locks), lockpolicy.WriteCommand))
}

func (r lockRun) listLocks(locks []compile.Lock) error {
	type listed struct {
		Path    string `json:"path"`
		Changed bool   `json:"changed"`
	}
	listing := struct {
		Version int      `json:"version"`
		Locks   []listed `json:"locks"`
	}{Version: 1}
	for _, lock := range locks {
		listing.Locks = append(listing.Locks, listed{lock.Path, lock.Changed})
	}
	return reporters.WriteJSON(r.OutOrStdout(), listing)
}
