package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/rewrite"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

// printDiff prints rewrites with paths from the git top level, where `git apply` looks for them.
// A terminal gets no control character; a pipe gets the exact bytes.
func printDiff(cmd *cobra.Command, w *workspace.Workspace, rewrites []engine.Rewrite) error {
	prefix, err := filepath.Rel(w.Top(), w.Root)
	if err != nil {
		return err
	}
	prefix = strings.TrimPrefix(filepath.ToSlash(prefix)+"/", "./")
	out := cmd.OutOrStdout()
	if !console.IsTerminal(out) {
		return rewrite.Diff(out, prefix, rewrites...)
	}
	var patch strings.Builder
	err = rewrite.Diff(&patch, prefix, rewrites...)
	for line := range strings.Lines(patch.String()) {
		fmt.Fprintln(out, reporters.Plain(strings.TrimRight(line, "\r\n")))
	}
	return err
}
