package compose

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/devcontainer"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
)

// Format describes compose files.
var Format = &buildfile.Format{
	Name:   "Compose",
	Claims: func(name string) bool { return format.IsYAML(name) && certain(name) },
	Recognize: func(s *engine.Snapshot, candidates []*engine.File) usage.Usage {
		return readUsage(s, candidates, devcontainer.ComposeFiles(s))
	},
}
