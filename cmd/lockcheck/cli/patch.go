package cli

import (
	"errors"
	"fmt"
	"io"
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
	var patch strings.Builder
	masked, err := rewrite.Diff(&patch, prefix, rewrites...)
	for _, name := range masked {
		complain(cmd.ErrOrStderr(), fmt.Errorf("the patch for %s hides what may be a secret, so it will not apply; let lockcheck write the file instead", display(w, name)))
	}
	out := cmd.OutOrStdout()
	if !console.IsTerminal(out) {
		_, writeErr := io.WriteString(out, patch.String())
		return errors.Join(err, unlessUnread(writeErr))
	}
	for line := range strings.Lines(patch.String()) {
		fmt.Fprintln(out, reporters.Plain(strings.TrimRight(line, "\r\n")))
	}
	return err
}
