package cloudbuild

import "github.com/lockcheck/lockcheck/internal/buildfile"

// Format describes build configurations.
var Format = &buildfile.Format{Name: "Cloud Build", Claims: named, Usage: readUsage, Jobs: listTasks}
