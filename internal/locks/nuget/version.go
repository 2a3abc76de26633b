package nuget

import (
	"cmp"
	"strings"

	"deps.dev/util/semver"

	"github.com/lockcheck/lockcheck/internal/version"
)

// normalVersion spells a version as a lock does: 1.02 is 1.2.0, and 1.2.3.0+build is 1.2.3.
func normalVersion(version string) string {
	version, _, _ = strings.Cut(strings.ToLower(strings.TrimSpace(version)), "+")
	numbers, label, labelled := strings.Cut(version, "-")
	if numbers == "" || strings.Contains(numbers, "*") {
		return version
	}
	parts := strings.Split(numbers, ".")
	for i, part := range parts {
		parts[i] = cmp.Or(strings.TrimLeft(part, "0"), "0")
	}
	for len(parts) < 3 {
		parts = append(parts, "0")
	}
	if len(parts) == 4 && parts[3] == "0" {
		parts = parts[:3]
	}
	if numbers = strings.Join(parts, "."); labelled {
		return numbers + "-" + label
	}
	return numbers
}

func sameVersion(a, b string) bool { return normalVersion(a) == normalVersion(b) }

// A versionRange is what a reference asks for. Two that mean the same are equal.
type versionRange struct {
	low, high         string
	withLow, withHigh bool
}

// parseRange reads an interval, or a bare version, which is a minimum.
func parseRange(text string) versionRange {
	text = strings.TrimSpace(text)
	if len(text) < 2 || text[0] != '[' && text[0] != '(' {
		return versionRange{low: normalVersion(text), withLow: text != ""}
	}
	low, high, interval := strings.Cut(text[1:len(text)-1], ",")
	if !interval {
		high = low
	}
	r := versionRange{low: normalVersion(low), high: normalVersion(high)}
	r.withLow, r.withHigh = r.low != "" && text[0] == '[', r.high != "" && strings.HasSuffix(text, "]")
	return r
}

// floats reports whether the range names no version to start from. NuGet takes the lowest that fits.
func (r versionRange) floats() bool { return !r.withLow || strings.Contains(r.low, "*") }

// shortFramework spells a framework as a project does, without the version of its platform:
// .NETFramework,Version=v4.7.2 is net472, and net8.0-windows7.0 is net8.0-windows.
func shortFramework(name string) string {
	name = strings.ToLower(name)
	switch family, number, long := strings.Cut(name, ",version=v"); {
	case family == ".netframework":
		return "net" + strings.ReplaceAll(number, ".", "")
	case family == ".netcoreapp" && number >= "5":
		return "net" + number
	case long:
		return strings.TrimPrefix(family, ".") + number
	case strings.Contains(name, "-"):
		return strings.TrimRight(name, "0123456789.")
	}
	return name
}

// refuses reports whether a version surely lies outside the range.
func (r versionRange) refuses(version string) bool {
	if prefix, _, floating := strings.Cut(r.low, "*"); floating {
		return prefix != "" && order.Compare(version, strings.TrimRight(prefix, ".-")+"-0") < 0
	}
	return r.low != "" && order.Compare(version, r.low) < 0 || r.high != "" && order.Compare(version, r.high) > 0
}

var order = version.Of(semver.NuGet)
