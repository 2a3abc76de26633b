package lockpolicy

import "strings"

// Universal stands where a platform's name would, for a lock that serves all.
const Universal = "universal"

// A Platform is a system that locks are made for.
type Platform struct {
	Place `toml:"-"`
	Name  string `toml:"-"`
	// Target is uv's name for it, such as x86_64-manylinux_2_28.
	Target string `toml:"target"`
	// MacOS is the oldest release of macOS that it serves.
	MacOS string `toml:"macos"`
}

// String returns the platform's name, or [Universal] for nil.
func (p *Platform) String() string {
	if p == nil {
		return Universal
	}
	return p.Name
}

// OS returns "linux", "darwin" or "windows", or "" for any other system.
func (p *Platform) OS() string {
	switch {
	case strings.Contains(p.Target, "android"):
		return ""
	case strings.Contains(p.Target, "linux"):
		return "linux"
	case p.Target == "macos", strings.HasSuffix(p.Target, "-darwin"):
		return "darwin"
	case strings.Contains(p.Target, "windows"):
		return "windows"
	}
	return ""
}

// Arch returns the processor as the target spells it, such as "x86_64" or "aarch64".
func (p *Platform) Arch() string {
	switch p.Target {
	case "linux", "windows":
		return "x86_64"
	case "macos":
		return "aarch64"
	}
	arch, _, _ := strings.Cut(p.Target, "-")
	return arch
}
