package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

const ionPathHelp = "PATH is the lock or its directory. By default it is the nearest at or above the working directory."

func (a *app) ionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "ion", Short: "Add and remove pinned downloads in a lock of ion, the Axios build system's resolver"}
	return group(cmd, a.promoteCommand(), a.purgeCommand())
}

func (a *app) promoteCommand() *cobra.Command {
	var (
		promotion ion.Promotion
		payload   string
	)
	cmd := &cobra.Command{
		Use:   "promote [PATH] --for SET.LABEL --url URL (--digest DIGEST | --file PAYLOAD)",
		Short: "Add a fetch pin, and the edge to it from the dep that needs it",
		Long:  "Add a fetch pin, and the edge to it from the dep that needs it. Nothing is downloaded.\n\n" + ionPathHelp,
		Args:  cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&promotion.For, "for", "", "the dep that needs the payload, as `SET.LABEL`")
	flags.StringVar(&promotion.URL, "url", "", "the `URL` from which the payload can be fetched")
	flags.StringVar(&promotion.Digest, "digest", "", "the payload's `digest`, as the lock spells it")
	flags.StringVar(&payload, "file", "", "a copy of the `payload`, to be hashed")
	flags.StringVar(&promotion.Name, "name", "", "the entry's `name` (default: the last part of the URL's path)")
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("for"), cmd.MarkFlagRequired("url"))) // only for a flag that does not exist
	cmd.MarkFlagsOneRequired("digest", "file")
	cmd.MarkFlagsMutuallyExclusive("digest", "file")
	output := formatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if !flags.Changed("name") {
			promotion.Name = ion.FetchName(promotion.URL)
		}
		return a.editIonLock(cmd, paths, output.value, "pinned", func(lock *ion.Lock) (next *ion.Lock, pinned []ion.Fetch, err error) {
			if flags.Changed("file") {
				if promotion.Digest, err = hashPayload(payload, lock.Fetch(promotion.Name)); err != nil {
					return nil, nil, err
				}
			}
			if next, err = lock.Promote(promotion); err != nil {
				return nil, nil, err
			}
			return next, []ion.Fetch{*next.Fetch(promotion.Name)}, nil
		})
	}
	return cmd
}

// hashPayload uses the algorithm of the entry that has the name, if any, to see whether that is
// the same payload.
func hashPayload(name string, taken *ion.Fetch) (string, error) {
	algorithm := "sha256"
	if taken != nil && taken.Hash().Fault == "" {
		algorithm = taken.Hash().Algorithm
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return ion.Sum(algorithm, file)
}

func (a *app) purgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "purge [PATH]",
		Short: "Remove the fetch pins that no dep requires",
		Long:  "Remove the fetch pins that no dep requires. Nothing else removes one.\n\n" + ionPathHelp,
		Args:  cobra.MaximumNArgs(1),
	}
	output := formatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return a.editIonLock(cmd, paths, output.value, "purged", func(lock *ion.Lock) (*ion.Lock, []ion.Fetch, error) {
			purged, dead := lock.Purge()
			return purged, dead, nil
		})
	}
	return cmd
}
