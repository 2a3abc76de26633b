package bake

import "github.com/lockcheck/lockcheck/internal/buildfile"

// Format describes Bake files.
var Format = &buildfile.Format{Name: "Docker Bake", Claims: named, Usage: readUsage}
