package kubernetes

import (
	"cmp"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// skaffoldParser gives the artifacts of a skaffold configuration, in all of its profiles.
var skaffoldParser = &engine.Parser[[]*tree.Node]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) ([]*tree.Node, error) {
	documents, err := tree.YAMLDocuments(r)
	if err != nil {
		return nil, engine.Doubt(r.File, err)
	}
	var artifacts []*tree.Node
	for _, root := range documents {
		for _, profile := range append([]*tree.Node{root}, root.Get("profiles").Items()...) {
			artifacts = append(artifacts, profile.Get("build", "artifacts").Items()...)
		}
	}
	if len(artifacts) == 0 {
		return nil, engine.ErrOtherFormat
	}
	return artifacts, nil
}}

func skaffoldBuilds(s *engine.Snapshot, file *engine.File) []usage.Build {
	artifacts, _ := skaffoldParser.Get(s, file)
	var builds []usage.Build
	for _, artifact := range artifacts {
		name := cmp.Or(artifact.Get("docker", "dockerfile").Value(), "Dockerfile")
		builds = append(builds, usage.Build{
			From: file, Dockerfile: usage.Locate(s, file.Dir(), artifact.Get("context").Value(), name),
			Tags: []string{artifact.Get("image").Value()}, Substitutes: true,
		})
	}
	return builds
}
