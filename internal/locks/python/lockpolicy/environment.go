package lockpolicy

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

var systems = map[string]pep508.Environment{
	"linux":   {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"},
	"darwin":  {"sys_platform": "darwin", "platform_system": "Darwin", "os_name": "posix"},
	"windows": {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt"},
}

// machines has Python's name for each processor, by system and the target's name for it. Windows on x86-64
// is left unknown: Python calls it AMD64, and uv does not when it compiles.
var machines = map[string]string{
	"linux x86_64": "x86_64", "linux aarch64": "aarch64", "darwin x86_64": "x86_64", "darwin aarch64": "arm64",
	"windows aarch64": "ARM64",
}

// Targets returns where an output is meant to be installed.
func (p *Policy) Targets(o *Output) pip.Targets {
	platforms := p.Platforms
	if o.Platform != nil {
		platforms = []*Platform{o.Platform}
	} else if len(platforms) == 0 {
		platforms = []*Platform{{Target: "linux"}, {Target: "macos"}, {Target: "windows"}}
	}
	var targets pip.Targets
	later := p.laterPythons()
	for _, platform := range platforms {
		targets.Compiled = append(targets.Compiled, platform.environment(p.Python))
		for _, python := range later {
			targets.Later = append(targets.Later, platform.environment(python))
		}
	}
	return targets
}

// laterPythons returns the minor releases after the oldest, if requires-python puts an end to them.
func (p *Policy) laterPythons() []string {
	const beyond = 50
	allowed, _ := pep440.ParseSpecifier(p.RequiresPython) // it has been checked
	oldest, err := strconv.Atoi(strings.TrimPrefix(minorOf(p.Python), "3."))
	var pythons []string
	for minor := oldest + 1; err == nil && minor <= beyond; minor++ {
		python := fmt.Sprintf("3.%d.0", minor)
		if version, _ := pep440.Parse(python); allowed.Allows(version) {
			if pythons = append(pythons, python); minor == beyond {
				return nil
			}
		}
	}
	return pythons
}

func minorOf(python string) string {
	parts := strings.Split(python, ".")
	return strings.Join(parts[:min(len(parts), 2)], ".")
}

// environment returns what markers see on the platform. One with no name stands for any machine with its system.
func (p *Platform) environment(python string) pep508.Environment {
	env := pep508.Environment{"extra": ""}
	maps.Copy(env, systems[p.OS()])
	if python != "" {
		env["python_version"], env["python_full_version"] = minorOf(python), python
	}
	if p.Name == "" {
		return env
	}
	env["implementation_name"], env["platform_python_implementation"] = "cpython", "CPython"
	if machine, known := machines[p.OS()+" "+p.Arch()]; known {
		env["platform_machine"] = machine
	}
	return env
}
