package build

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

// A machine is what the labels of a job say of its runner. What they do not say is empty.
type machine struct{ os, arch string }

func machineOf(job *model.Job) machine {
	var m machine
	for _, runner := range job.Runners {
		label := strings.ToLower(runner.Value)
		has := func(parts ...string) bool {
			return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(label, part) })
		}
		switch {
		case has("ubuntu", "linux"):
			m.os = "linux"
		case has("macos", "darwin"):
			m.os = "darwin"
		case has("windows"):
			m.os = "windows"
		}
		// GitHub's own runners go by the system and its release, and by nothing else.
		system, release, _ := strings.Cut(label, "-")
		hosted := release == "latest" || release != "" && strings.Trim(release, "0123456789.") == ""
		switch {
		case has("-arm", "arm64", "aarch64"):
			m.arch = "aarch64"
		case has("x64", "x86_64", "amd64", "intel"), hosted && (system == "ubuntu" || system == "windows"), label == "macos-13":
			m.arch = "x86_64"
		case hosted && system == "macos" && release >= "14":
			m.arch = "aarch64"
		}
	}
	return m
}

// mayBe reports whether nothing that is known of the machine rules out a platform.
func (m machine) mayBe(platform *lockpolicy.Platform) bool {
	return platform == nil || (m.os == "" || m.os == platform.OS()) && (m.arch == "" || m.arch == platform.Arch())
}
