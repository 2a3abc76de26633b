package gitlab

import (
	"strings"

	"github.com/lockcheck/lockcheck/internal/format"
)

// serviceNames returns the host names of a service: its aliases, and the two that GitLab makes of its image.
func serviceNames(image, aliases string) []string {
	name, _, _ := strings.Cut(strings.ToLower(image), "@")
	name, _ = format.CutTag(name)
	names := strings.Fields(strings.ReplaceAll(strings.ToLower(aliases), ",", " "))
	return append(names, strings.ReplaceAll(name, "/", "__"), strings.ReplaceAll(name, "/", "-"))
}
