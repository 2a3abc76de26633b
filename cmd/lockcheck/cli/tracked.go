package cli

import (
	"fmt"
	"path"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// explainTracked names the files that may be why a run fails only with --tracked. A finding would
// call such a lock missing, while the user can see it.
func explainTracked(cmd *cobra.Command, w *workspace.Workspace) {
	for _, name := range w.NotAdded(cmd.Context()) {
		if name == config.Name || name == baseline.Name || tools.Claims(name) && w.Snapshot.IsDir(path.Dir(name)) {
			complain(cmd.ErrOrStderr(), fmt.Errorf("%s does not count until you `git add` it", display(w, name)))
		}
	}
}
