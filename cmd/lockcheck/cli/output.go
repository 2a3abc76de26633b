package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/rewrite"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

// An output is one --format. Its file is empty for standard output.
type output struct {
	reporters.Format
	file string
}

func formatNames() []string {
	var names []string
	for _, format := range reporters.Formats() {
		names = append(names, format.Name)
	}
	return names
}

func parseOutputs(flags []string) ([]output, error) {
	if len(flags) == 0 {
		flags = formatNames()[:1]
	}
	var outputs []output
	for _, flag := range flags {
		name, file, _ := strings.Cut(flag, ":")
		if err := config.Choose("format", name, formatNames()); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(outputs, func(o output) bool { return sameOutput(o.file, file) }) {
			return nil, fmt.Errorf("two formats would go to %s; give each its own file, as NAME:FILE", cmp.Or(file, "standard output"))
		}
		format, _ := reporters.Named(name) // Choose has vouched for it
		outputs = append(outputs, output{format, file})
	}
	return outputs, nil
}

func sameOutput(a, b string) bool { return filepath.Clean(a) == filepath.Clean(b) }

func (a *app) report(cmd *cobra.Command, w *workspace.Workspace, report reporters.Report, outputs []output, f runFlags) error {
	console := cmd.OutOrStdout()
	if f.diff {
		console = cmd.ErrOrStderr() // standard output is the patch
	}
	report.Version, report.FailOn, report.Verbose = version(), w.FailOn, f.verbose
	report.Root, report.WorkDir, report.Top = w.Root, workDir(), w.Top()
	report.Name, report.RulesOff = f.name, a.rulesOff(report.Rules)
	report.Excluded, report.Changes = w.Config.Exclude, w.Config.Changes
	if !slices.Contains(w.Paths, ".") {
		report.Paths = w.Paths
	}
	var errs []error
	for _, o := range outputs {
		report.Color = o.file == "" && a.colored(console)
		errs = append(errs, o.write(console, &report))
	}
	if report.Coverage.Files == 0 && !slices.ContainsFunc(outputs, func(o output) bool { return o.Name == "text" && o.file == "" }) {
		complain(cmd.ErrOrStderr(), errors.New("no file was recognised, so nothing was checked"))
	}
	return errors.Join(errs...)
}

// rulesOff names the rules that a plain run has, and that are not among those that ran.
func (a *app) rulesOff(ran []*engine.Rule) (names []string) {
	for _, rule := range a.registry.Rules() {
		if !rule.OptIn && rule.Needs == 0 && !slices.Contains(ran, rule) {
			names = append(names, rule.Name)
		}
	}
	return names
}

func (o output) write(console io.Writer, report *reporters.Report) error {
	if o.file == "" {
		return unlessUnread(o.Write(console, report))
	}
	var data bytes.Buffer
	if err := o.Write(&data, report); err != nil {
		return err
	}
	return rewrite.WriteNamed(o.file, data.Bytes())
}

// unlessUnread drops the error of writing to a reader that has gone, such as head. The exit code
// then still tells what was found.
func unlessUnread(err error) error {
	if write, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(write, syscall.EPIPE) && write.Path == os.Stdout.Name() {
		return nil
	}
	return err
}
