package inputs

import (
	"cmp"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/docker"
	"github.com/lockcheck/lockcheck/internal/buildfile/dockerfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// otherYAML lists the files that only their content can tell apart.
var otherYAML = &engine.Loader[[]*engine.File]{Load: func(s *engine.Snapshot) []*engine.File {
	return s.FindBuilt(func(name string) bool {
		return format.IsYAML(name) && !claimedExclusively(name) && !tools.Claims(name)
	})
}}

var declared = &engine.Loader[usage.Usage]{Load: func(s *engine.Snapshot) usage.Usage { return declaredIn(s, otherYAML.Get) }}

// declaredWith also reads the files that jobs deploy from directories that are passed over.
func declaredWith(s *engine.Snapshot, jobs []*model.Job) usage.Usage {
	reached := reachedYAML(s, jobs)
	if len(reached) == 0 {
		return declared.Get(s)
	}
	return declaredIn(s, func(s *engine.Snapshot) []*engine.File { return slices.Concat(otherYAML.Get(s), reached) })
}

func declaredIn(s *engine.Snapshot, yaml func(*engine.Snapshot) []*engine.File) usage.Usage {
	var all usage.Usage
	read := func(f **buildfile.Format) usage.Usage { return usageOf(s, *f, yaml) }
	for _, u := range (iter.Mapper[*buildfile.Format, usage.Usage]{MaxGoroutines: len(buildFormats)}).Map(buildFormats, read) {
		all.Add(u)
	}
	return all
}

func usageOf(s *engine.Snapshot, f *buildfile.Format, yaml func(*engine.Snapshot) []*engine.File) usage.Usage {
	switch {
	case f.Recognize != nil:
		return f.Recognize(s, yaml(s))
	case f.Usage != nil:
		return f.Usage(s)
	}
	return usage.Usage{}
}

// declaredDockerfiles loads each Dockerfile that is named as one, or that a file other than a script builds.
var declaredDockerfiles = &engine.Loader[[]*dockerfile.File]{Load: func(s *engine.Snapshot) []*dockerfile.File {
	return dockerfiles(s, declared.Get(s).Builds)
}}

// dockerfiles returns those that are named as such, and those that builds name.
func dockerfiles(s *engine.Snapshot, builds []usage.Build) []*dockerfile.File {
	files := s.FindBuilt(dockerfile.Named)
	for _, build := range builds {
		if build.Dockerfile != nil && !build.Incidental {
			files = append(files, behindLink(s, build.Dockerfile))
		}
	}
	slices.SortFunc(files, func(a, b *engine.File) int { return cmp.Compare(a.Path, b.Path) })
	return format.ParseEach(s, dockerfile.Parser, slices.Compact(files))
}

// behindLink keeps a file that is reached under two names from being judged twice.
func behindLink(s *engine.Snapshot, f *engine.File) *engine.File {
	if f != nil && f.Target() != "" && dockerfile.Named(f.Target()) {
		return cmp.Or(s.File(f.Target()), f)
	}
	return f
}

// used is all that the repository uses and builds.
var used = &engine.Loader[usage.Usage]{Load: func(s *engine.Snapshot) usage.Usage {
	var all usage.Usage
	all.Add(declaredWith(s, Commands.Get(s)))
	all.Add(docker.Images(s, Commands.Get(s), judgedElsewhere.Get(s)))
	builds := map[*engine.File][]usage.Build{}
	for i, build := range all.Builds {
		build.Dockerfile = behindLink(s, build.Dockerfile)
		all.Builds[i] = build
		builds[build.Dockerfile] = append(builds[build.Dockerfile], build)
	}
	untraced := slices.DeleteFunc(builds[nil], func(b usage.Build) bool { return !b.Untraced || len(b.Args)+len(b.Unsure) == 0 })
	for _, f := range dockerfiles(s, all.Builds) {
		all.Use(f.ImagesOfAll(builds[f.File], untraced)...)
		if dockerfile.Frontends.Get(s).Bool {
			all.Use(f.Frontend()...)
		}
		all.Addresses = append(all.Addresses, f.Addresses()...)
	}
	return all
}}
