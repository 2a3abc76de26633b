package workflow

import "github.com/lockcheck/lockcheck/internal/buildfile"

// Format describes workflows and actions.
var Format = &buildfile.Format{Name: "GitHub Actions", Claims: Named, Exclusive: true, Usage: readUsage, Jobs: listTasks}
