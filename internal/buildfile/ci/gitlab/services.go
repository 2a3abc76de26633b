package gitlab

import "strings"

// serviceNames returns the host names of a service: its aliases, and the two that GitLab makes of its image.
func serviceNames(image, aliases string) []string {
	name, _, _ := strings.Cut(strings.ToLower(image), "@")
	if i := strings.LastIndexByte(name, ':'); i > strings.LastIndexByte(name, '/') {
		name = name[:i]
	}
	names := strings.Fields(strings.ReplaceAll(strings.ToLower(aliases), ",", " "))
	return append(names, strings.ReplaceAll(name, "/", "__"), strings.ReplaceAll(name, "/", "-"))
}
