package gitlab

import "github.com/lockcheck/lockcheck/internal/buildfile"

// Format describes pipelines.
var Format = &buildfile.Format{Name: "GitLab CI", Claims: named, Usage: readUsage, Jobs: listTasks}
