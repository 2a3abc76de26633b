package build

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

const usePolicy = "list what it needs in an input of the lock policy, and use `lockcheck lock install NAME`"

// evasion says how a locked Python install goes around the lock policy. It has no message if it does not.
func evasion(s *engine.Snapshot, install *model.Install) (message, help string) {
	family, c := lockpolicy.LoadFamily.Get(s), install.Command
	if family == nil || c.Job.Kind == model.Standalone {
		return "", ""
	}
	for _, name := range install.Locks {
		for _, path := range holders(s, name) {
			output := family.Output(path)
			if output == nil {
				return path + " is not a lock of the policy, which therefore neither makes nor audits what this installs", usePolicy
			}
			// The lock of another platform is for lock-path.
			if built := family.Built(output); len(built) > 0 && isolatesBuilds(c) && machineOf(c.Job).mayBe(output.Platform) {
				return "this builds " + strings.Join(built, ", ") + " with tools that it fetches without a hash",
					"add --no-build-isolation, or use `lockcheck lock install NAME`"
			}
		}
	}
	return "", ""
}

// holders returns the files whose packages an install of one file takes. One that only includes others is not among them.
func holders(s *engine.Snapshot, name string) []string {
	file := s.File(name)
	if file == nil {
		return nil
	}
	if parsed, err := pip.Parser.Peek(file); err != nil || len(parsed.Entries) > 0 {
		return []string{name}
	}
	var paths []string
	for _, reached := range pip.Reach(s, file) {
		if len(reached.Entries) > 0 {
			paths = append(paths, reached.Path())
		}
	}
	return paths
}

func isolatesBuilds(c *model.Command) bool {
	_, configured := c.Env["PIP_NO_BUILD_ISOLATION"]
	return !configured && !c.Flag("UV_NO_BUILD_ISOLATION") && !slices.ContainsFunc(c.Args, func(arg model.Word) bool {
		return strings.Contains(arg.Value, "--no-build") || arg.Opaque()
	})
}
