package installer

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A toggle is what one place says of a setting. The zero value says nothing, so cmp.Or over the
// places, in the tool's order of precedence, gives what is in force.
type toggle int

const (
	unset toggle = iota
	on
	off
	// unknownValue is set to something that the repository does not give.
	unknownValue
)

func toggleOf(value string) toggle {
	switch {
	case value == "":
		return unset
	case strings.Contains(value, "$"):
		return unknownValue
	case argv.Set("0 false no off n f").Has(strings.ToLower(value)):
		return off
	}
	return on
}

func (t toggle) not() toggle { return [...]toggle{unset, off, on, unknownValue}[t] }

// stance is that of a command for which the toggle decides whether it keeps to the lock.
func (t toggle) stance(enforced stance) stance {
	return [...]stance{consults, enforced, departs, unknownStance}[t]
}

// flag returns what the last of some options says. Each is switched off by its --no- form too.
func flag(line argv.Line, names argv.Set) toggle {
	for _, option := range slices.Backward(line.Options) {
		said := max(on, toggleOf(option.Value.Value))
		if names.Has(option.Name) {
			return said
		}
		if name, negated := strings.CutPrefix(option.Name, "--no-"); negated && names.Has("--"+name) {
			return said.not()
		}
	}
	return unset
}

// variable returns what a variable says, whose name the tool takes in upper or lower case.
func (c *call) variable(name string) toggle {
	if value := c.Env[name].Value; value != "" {
		return toggleOf(value)
	}
	return toggleOf(c.Env[strings.ToLower(name)].Value)
}

// A configKey is a setting that a command such as `npm config set` writes.
type configKey struct {
	tool, name string
	// local says that it goes to the project's own file, and not to the user's.
	local bool
}

// configure follows the words after `config`: set NAME VALUE, set NAME=VALUE, or unset NAME.
func (c *call) configure(line argv.Line, local bool) {
	verb := line.Shift()
	if len(line.Operands) == 0 {
		return
	}
	name, value := line.Operands[0].Value, line.Operands[len(line.Operands)-1]
	if before, _, joined := strings.Cut(name, "="); joined {
		name, value = before, argv.From(line.Operands[0], len(before)+1)
	}
	switch key := (configKey{c.Name, name, local}); verb {
	case "set":
		c.config[key] = value
	case "unset", "delete":
		delete(c.config, key)
	}
}

// configured returns what an earlier command has set for this tool.
func (c *call) configured(name string, local bool) toggle {
	return toggleOf(c.config[configKey{c.Name, name, local}].Value)
}

// fileAt returns the file of the repository that the command finds in a directory, or nil.
func (c *call) fileAt(dir, name string) *engine.File {
	if found, presence := c.Mounts.Locate(c.snapshot, path.Join(dir, name)); presence == model.Present {
		return c.snapshot.File(found)
	}
	return nil
}

// settingIn returns what a tool's file in one directory says of a key.
func (c *call) settingIn(dir string, file locks.SettingsFile, key string) toggle {
	return toggleOf(file.Get(c.snapshot, c.fileAt(dir, file.Name), key))
}

// nearest returns what the first file of some kind to have a key says, from a directory upwards.
func (c *call) nearest(start string, file locks.SettingsFile, key string) toggle {
	for dir := range above(start) {
		if said := c.settingIn(dir, file, key); said != unset {
			return said
		}
	}
	return unset
}

// above goes from a directory, as a command sees it, up to the top or to a part that is not known.
func above(dir string) iter.Seq[string] {
	const deepest = 16
	return func(yield func(string) bool) {
		for at, n := dir, 0; n < deepest && at != "." && !strings.HasSuffix(at, "}") && yield(at) && at != "/"; n++ {
			at = path.Dir(at)
		}
	}
}
