package inputs

import (
	"slices"

	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/bake"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/azure"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/bitbucket"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/buildkite"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/circleci"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/cloudbuild"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/drone"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/gitlab"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/readthedocs"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/workflow"
	"github.com/lockcheck/lockcheck/internal/buildfile/compose"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared/bazel"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared/cmake"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared/meson"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared/swift"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared/terraform"
	"github.com/lockcheck/lockcheck/internal/buildfile/devcontainer"
	"github.com/lockcheck/lockcheck/internal/buildfile/dockerfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/kubernetes"
	"github.com/lockcheck/lockcheck/internal/buildfile/precommit"
	"github.com/lockcheck/lockcheck/internal/buildfile/taskinclude"
	"github.com/lockcheck/lockcheck/internal/buildfile/wrapper"
)

// buildFormats has every kind of build file.
var buildFormats = []*buildfile.Format{
	workflow.Format,
	gitlab.Format,
	cloudbuild.Format,
	azure.Format,
	circleci.Format,
	bitbucket.Format,
	buildkite.Format,
	drone.Format,
	drone.Woodpecker,
	readthedocs.Format,
	bake.Format,
	precommit.Format,
	swift.Format,
	devcontainer.Format,
	terraform.Format,
	cmake.Format,
	meson.Format,
	bazel.Format,
	kubernetes.Format,
	compose.Format,
	dockerfile.Format,
	wrapper.Format,
	taskinclude.Format,
}

func claimedExclusively(name string) bool {
	return slices.ContainsFunc(buildFormats, func(f *buildfile.Format) bool { return f.Exclusive && f.Claims(name) })
}
