package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

// IsResource reports whether a path lies among a module's resources or tests, or in a collection of
// samples. A build file there is a template or a test's input, and no part of the build.
func IsResource(s *engine.Snapshot, name string) bool {
	if inModuleData(name) {
		return true
	}
	dir := format.TestsDir(name)
	return dir != "" && collections.Get(s)[dir]
}

func inModuleData(name string) bool {
	steps := strings.Split(name, "/")
	i := slices.Index(steps, "src")
	return i >= 0 && i+2 < len(steps) && (steps[i+1] == "it" || steps[i+1] == "test" || steps[i+2] == "resources")
}

// fewestSamples keeps the one or two applications that end-to-end tests really build from being taken for samples.
const fewestSamples = 5

// collections has the directories of tests that belong to no build and hold many separate ones.
// Whether anything runs those cannot be told, so each such directory is a doubt.
var collections = &engine.Loader[map[string]bool]{Load: func(s *engine.Snapshot) map[string]bool {
	samples := map[string][]*engine.File{}
	for _, f := range s.FindBuilt(func(name string) bool {
		return slices.Contains(rootFiles, path.Base(name)) && format.TestsDir(name) != "" && !inModuleData(name)
	}) {
		if dir := format.TestsDir(f.Path); dir != f.Dir() && !inBuild(s, path.Dir(f.Dir())) {
			samples[dir] = append(samples[dir], f)
		}
	}
	found := map[string]bool{}
	for dir, roots := range samples {
		if len(roots) >= fewestSamples {
			found[dir] = true
			s.Reject(engine.Problemf(roots[0].Whole(), "the %d separate builds under %s look like the inputs of tests, and are not checked",
				len(roots), dir).Of(engine.Doubtful))
		}
	}
	return found
}}

var rootFiles = []string{"settings.gradle", "settings.gradle.kts", "pom.xml"}

// inBuild reports whether a build starts in a directory or above it.
func inBuild(s *engine.Snapshot, start string) bool {
	for dir := range format.Upward(start) {
		if slices.ContainsFunc(rootFiles, func(name string) bool { return s.Listed(path.Join(dir, name)) }) {
			return true
		}
	}
	return false
}
