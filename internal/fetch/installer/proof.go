package installer

import (
	"maps"
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A proof is a command that would have stopped the job if a lock did not fit its manifest. After
// it, an install that starts from that lock has no cause to depart from it.
type proof struct {
	command  *model.Command
	manifest string
}

// prove notes that the command fails unless the project's lock fits.
func (c *call) prove(m locks.Tool, p project) {
	if p.lock != "" && !c.Conditional && !c.Unheeded && c.Mask == nil {
		c.proofs[p.lock] = proof{c.Command, m.Manifests[0]}
	}
}

// follows reports whether there is an earlier command, and this is not what runs if that one fails.
func (c *call) follows(earlier *model.Command) bool {
	for at := earlier; at != nil && c.Conditional; at = at.Caller {
		if at.Tested && !at.Conditional && at.Step == c.Step {
			return false
		}
	}
	return earlier != nil
}

// proven reports whether a proof for the project's lock has run whenever this command does.
func (c *call) proven(p project) bool {
	earlier := c.proofs[p.lock].command
	if !c.follows(earlier) || earlier.Step == nil {
		return c.follows(earlier)
	}
	return !slices.ContainsFunc(earlier.Step.Conditions, func(condition model.Text) bool {
		return c.Step == nil || !slices.ContainsFunc(c.Step.Conditions, func(own model.Text) bool { return own.Value == condition.Value })
	})
}

const (
	// editors change a manifest without being given its name, and so do editingVerbs of a package manager or git.
	editors      argv.Set = "ncu npm-check-updates patch"
	editingVerbs argv.Set = "add remove rm uninstall up update upgrade pkg link unlink resolution checkout switch pull merge rebase apply reset"
)

// dropProofs forgets those that a command may have made untrue.
func (h *history) dropProofs(c *model.Command) {
	maps.DeleteFunc(h.proofs, func(lock string, p proof) bool {
		return c != p.command && mayEdit(c, p.command.Name, p.manifest, lock)
	})
}

// mayEdit reports whether a command may change the manifest, given by its name, or the lock that a program installs from.
func mayEdit(c *model.Command, program, manifest, lock string) bool {
	names := func(word model.Word) bool {
		return path.Base(word.Value) == manifest || path.Base(word.Value) == path.Base(lock)
	}
	hasVerbs := c.Name == program || c.Name == "git" || c.Name == "npm" || c.Name == "npx"
	reads := argv.Set("cat echo grep jq ls test [ cargo dotnet").Has(c.Name)
	return editors.Has(c.Name) || names(c.OutputFile) || slices.ContainsFunc(c.Args, func(arg model.Word) bool {
		return !reads && names(arg) || hasVerbs && (editingVerbs.Has(arg.Value) || editors.Has(nodeName(arg.Value)))
	})
}
