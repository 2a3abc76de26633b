package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
)

// selectionFlags choose the rules of a run.
type selectionFlags struct {
	only, enable, disable []string
	base                  string
	online                bool
}

func (a *app) addSelectionFlags(cmd *cobra.Command, f *selectionFlags) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.only, "only", nil, "run only these `rules` or categories")
	flags.StringSliceVar(&f.enable, "enable", nil, "also run these `rules` or categories")
	flags.StringSliceVar(&f.disable, "disable", nil, "do not run these `rules` or categories")
	flags.String("preset", "", "start from this `set` of rules: "+strings.Join(config.Presets, ", "))
	flags.StringVar(&f.base, "base", "", "also check what has changed since the merge base of HEAD and this `revision`")
	flags.BoolVar(&f.online, "online", false, "also run the rules that ask registries, git hosts and archives")
	addRemoteFlags(cmd)
	complete(cmd, "preset", config.Presets)
	for _, flag := range []string{"only", "enable", "disable"} {
		complete(cmd, flag, append(a.ruleNames(), a.registry.Categories()...))
	}
}

// job returns the run that the configuration and the flags ask for.
func (a *app) job(cmd *cobra.Command, f selectionFlags, w *workspace.Workspace) (job engine.Job, err error) {
	job = w.Job()
	job.Selection.Changes = append(job.Selection.Changes, engine.Change{Enable: f.enable, Disable: f.disable})
	job.Selection.Only = f.only
	if f.online {
		job.Remote = a.remote(cmd, w.Root)
	}
	if cmd.Flags().Changed("base") {
		job.Base, err = w.At(cmd.Context(), workspace.Revision{Name: f.base, Parted: true})
	}
	return job, err
}
