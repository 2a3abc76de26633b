package cli

import (
	"runtime/debug"
	"strings"
)

// release is set by the linker for a release build.
var release string

// version returns the release or, failing that, what `go install` recorded.
func version() string {
	if release != "" {
		return strings.TrimPrefix(release, "v")
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-dev"
}
