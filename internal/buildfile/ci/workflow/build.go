package workflow

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// buildsImage reports whether a step uses Docker's action for builds, or one that takes the same inputs.
func (st *Step) buildsImage() bool {
	name, _, remote := strings.Cut(strings.ToLower(st.Uses.Value), "@")
	return remote && (strings.HasSuffix(path.Base(name), "build-push-action") || name == "redhat-actions/buildah-build")
}

// builds returns what a step builds, for each run of the matrix.
func (st *Step) builds(s *engine.Snapshot) []usage.Build {
	if !st.buildsImage() && st.With["build-args"].Value == "" {
		return nil
	}
	var builds []usage.Build
	for _, run := range st.Scope().runs() {
		e := evaluator{Scope: st.Scope(), run: run}
		if builds = append(builds, e.build(s)); !e.usedMatrix {
			break
		}
	}
	return builds
}

func (e *evaluator) build(s *engine.Snapshot) usage.Build {
	with := e.step.With
	build := usage.Build{From: e.job.File.File, Args: expand.Variables{}}
	for line := range strings.Lines(with["build-args"].Value) {
		if name, value, ok := strings.Cut(strings.Trim(line, "\" \t\n"), "="); ok {
			build.Args[name] = e.interpolate(value).SetAt(name, with["build-args"].Span)
		}
	}
	if !e.step.buildsImage() { // its other inputs may mean anything
		build.Untraced = true
		return build
	}
	input := func(name string) string { return e.interpolate(with[name].Value).Text }
	file := cmp.Or(input("file"), strings.TrimSpace(input("containerfiles")), cmp.Or(input("context"), ".")+"/Dockerfile")
	build.Dockerfile, build.Untraced = usage.Locate(s, file), strings.Contains(file, expand.Outside)
	for line := range strings.Lines(input("build-contexts")) {
		name, _, _ := strings.Cut(strings.TrimSpace(line), "=")
		build.Contexts = append(build.Contexts, name)
	}
	// With `image`, as buildah's action has it, the tags are not whole names.
	if input("image") == "" && (input("push") != "true" || input("load") == "true") {
		build.Tags = strings.Fields(strings.ReplaceAll(input("tags"), ",", " "))
	}
	return build
}
