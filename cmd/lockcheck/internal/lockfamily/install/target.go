package install

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily/pytool"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// A Target is the Python that packages are installed into. It is asked about its system, since
// under emulation that is not the one that lockcheck runs on.
type Target struct {
	Path           string `json:"-"`
	Version        string `json:"version"`
	Implementation string `json:"implementation"`
	System         string `json:"system"`
	Machine        string `json:"machine"`
	MacOS          string `json:"macos"`
	// Glibc is empty on a system that has another C library.
	Glibc string `json:"glibc"`
	// Installed has the name and version of each package that is there already.
	Installed [][2]string `json:"installed"`
}

// probe must also run on a Python that is too old, so that it can be refused by its version.
const probe = `
import json, platform
try:
    from importlib.metadata import distributions
except ImportError:
    distributions = list
libc, libc_version = platform.libc_ver()
print(json.dumps({
    "version": platform.python_version().rstrip("+"), "implementation": platform.python_implementation(),
    "system": platform.system().lower(), "machine": platform.machine().lower(),
    "macos": platform.mac_ver()[0], "glibc": libc_version if libc == "glibc" else "",
    "installed": [[d.metadata.get("Name") or "", d.metadata.get("Version") or ""] for d in distributions() if d.metadata],
}))
`

// Probe asks a Python about itself. With no name it takes the first on PATH.
func Probe(ctx context.Context, python string) (*Target, error) {
	path, err := pytool.FindPython(python)
	if err != nil {
		return nil, err
	}
	target := &Target{Path: path}
	printed, err := pytool.Tool{Path: path, Env: pytool.PipEnv()}.Run(ctx, "-I", "-c", probe)
	if err == nil {
		err = json.Unmarshal([]byte(printed), target)
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not answer as Python does: %w", path, err)
	}
	return target, nil
}

// Outputs returns the files that some locks stand for on the target. It refuses a system or an
// interpreter that they were not made for.
func (t *Target) Outputs(policy *lockpolicy.Policy, locks []string) ([]*lockpolicy.Output, error) {
	if err := t.checkInterpreter(policy); err != nil {
		return nil, err
	}
	var platform *lockpolicy.Platform
	if slices.ContainsFunc(locks, func(name string) bool { return !policy.Lock(name).Universal() }) {
		i := slices.IndexFunc(policy.Platforms, t.runs)
		switch {
		case i < 0:
			return nil, fmt.Errorf("this system is %s, and the policy has locks only for %s; add a [platform.NAME] table for it",
				t.system(), supported(policy))
		case t.Implementation != "CPython":
			return nil, fmt.Errorf("%s is %s, and locks for a platform are made for CPython; name another with --python", t.Path, t.Implementation)
		}
		platform = policy.Platforms[i]
	}
	var outputs []*lockpolicy.Output
	for _, name := range locks {
		outputs = append(outputs, policy.Lock(name).On(platform))
	}
	return outputs, nil
}

func (t *Target) checkInterpreter(policy *lockpolicy.Policy) error {
	wanted := policy.RequiresPython
	if wanted == "" && policy.Python != "" {
		wanted = ">=" + policy.Python
	}
	specifier, _ := pep440.ParseSpecifier(wanted) // the policy is sound
	if version, ok := pep440.Parse(t.Version); !ok || !specifier.Allows(version) {
		return fmt.Errorf("%s is Python %s, and the policy requires %s; name another with --python", t.Path, t.Version, wanted)
	}
	return nil
}

// machines has the names that systems give to a processor, where uv has another.
var machines = map[string]string{"amd64": "x86_64", "arm64": "aarch64", "x86": "i686", "i386": "i686"}

func (t *Target) runs(platform *lockpolicy.Platform) bool {
	if platform.OS() != t.System || platform.Arch() != t.Machine && platform.Arch() != machines[t.Machine] {
		return false
	}
	switch _, glibc, _ := strings.Cut(platform.Target, "manylinux_"); {
	case t.System == "darwin":
		return atLeast(t.MacOS, platform.MacOS)
	case t.System != "linux":
		return true
	case strings.HasSuffix(platform.Target, "-musl"):
		return t.Glibc == ""
	default:
		return t.Glibc != "" && atLeast(t.Glibc, strings.ReplaceAll(glibc, "_", "."))
	}
}

// atLeast reports whether a version reaches a floor, if there is one.
func atLeast(version, floor string) bool {
	v, _ := pep440.Parse(version)
	f, limited := pep440.Parse(floor)
	return !limited || v.Compare(f) >= 0
}

func (t *Target) system() string {
	system := t.System + " on " + t.Machine
	switch {
	case t.MacOS != "":
		return system + " with macOS " + t.MacOS
	case t.Glibc != "":
		return system + " with glibc " + t.Glibc
	case t.System == "linux":
		return system + " without glibc"
	}
	return system
}

func supported(policy *lockpolicy.Policy) string {
	var names []string
	for _, platform := range policy.Platforms {
		target := platform.Target
		if platform.MacOS != "" {
			target += ", from macOS " + platform.MacOS
		}
		names = append(names, platform.Name+" ("+target+")")
	}
	return strings.Join(names, ", ")
}
