package cli

import (
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
)

// scalarFlags are the flags for which a LOCKCHECK_* variable may stand in.
var scalarFlags = []string{"preset", "fail-on", "config", "extends", "color", "allow-private-hosts"}

var colorModes = []string{"auto", "always", "never"}

func (a *app) addSharedFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.root, "root", "", "the repository's `directory` (default: the nearest with "+config.Name+" or .git)")
	flags.String("config", "", "the configuration `file` (default: "+config.Name+" in the root)")
	flags.String("extends", "", "an organisation's configuration `file`, whose settings the repository's own can change")
	flags.String("color", colorModes[0], "`when` to use colour: "+strings.Join(colorModes, ", "))
	complete(root, "color", colorModes)
}

func (a *app) bindScalars(cmd *cobra.Command, _ []string) error {
	a.scalars.SetEnvPrefix("LOCKCHECK")
	a.scalars.SetEnvKeyReplacer(strings.NewReplacer("-", "_"))
	a.scalars.AutomaticEnv()
	for _, name := range scalarFlags {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			if err := a.scalars.BindPFlag(name, flag); err != nil {
				return err
			}
		}
	}
	return config.Choose("color", a.scalars.GetString("color"), colorModes)
}

// open opens the repository that holds paths, or the working directory.
func (a *app) open(cmd *cobra.Command, paths ...string) (*workspace.Workspace, error) {
	return workspace.Open(cmd.Context(), a.options(paths...))
}

// openToLint is like open, for a command that reads files only through rules and loaders.
func (a *app) openToLint(cmd *cobra.Command, paths ...string) (*workspace.Workspace, error) {
	options := a.options(paths...)
	options.Linting = true
	return workspace.Open(cmd.Context(), options)
}

func (a *app) options(paths ...string) workspace.Options {
	return workspace.Options{Registry: a.registry, Root: a.root, Paths: paths, Scalars: a.scalars}
}

// colored reports whether output to w gets colour.
func (a *app) colored(w io.Writer) bool {
	mode := a.scalars.GetString("color")
	return mode == "always" || mode == "auto" && console.TakesEscapes(w) && os.Getenv("NO_COLOR") == ""
}
