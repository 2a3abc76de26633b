package devcontainer

import "github.com/lockcheck/lockcheck/internal/buildfile"

// Format describes dev containers.
var Format = &buildfile.Format{Name: "Dev container", Claims: Named, Usage: readUsage, Jobs: listTasks}
