package kubernetes

import "github.com/lockcheck/lockcheck/internal/buildfile"

// Format describes manifests and kustomizations.
var Format = &buildfile.Format{Name: "Kubernetes", Claims: isKustomization, Recognize: Usage}
