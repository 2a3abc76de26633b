package precommit

import "github.com/lockcheck/lockcheck/internal/buildfile"

// Format describes the configuration of pre-commit.
var Format = &buildfile.Format{Name: "pre-commit", Claims: named, Usage: readUsage, Jobs: listTasks}
