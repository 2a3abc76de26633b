// Package build has the rules for what CI jobs, image builds and scripts fetch.
package build

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

const category = "build"

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		actionPin,
		hookPin,
		lockedInstall,
		verifiedDownload,
		pinAgreement,
		lockPath,
		lateInstall,
		cacheKey,
		unmaskedGate,
		systemPackagePin,
		pinCurrent,
		trustedAction,
	}
}

// errorUnderPolicy returns the verdict of an opt-in rule that a lock policy turns on.
func errorUnderPolicy(s *engine.Snapshot) engine.Severity {
	if inputs.UnderPolicy(s) {
		return engine.Error
	}
	return engine.Warning
}

// runsByJob returns the installs of each job that is run as part of a build.
func runsByJob(s *engine.Snapshot) map[*model.Job][]*model.Install {
	runs := map[*model.Job][]*model.Install{}
	for _, install := range inputs.InstallRuns.Get(s) {
		if job := install.Command.Job; job.Kind != model.Standalone && install.Ecosystem != "" {
			runs[job] = append(runs[job], install)
		}
	}
	return runs
}
