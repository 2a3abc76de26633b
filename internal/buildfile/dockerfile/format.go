package dockerfile

import "github.com/lockcheck/lockcheck/internal/buildfile"

// Format describes Dockerfiles. Which files are such, and with which arguments, depends on how the
// other formats build them, so inputs asks each [File] for its images and its task.
var Format = &buildfile.Format{Name: "Dockerfile", Claims: Named}
