package js

import "github.com/lockcheck/lockcheck/internal/format/tree"

// Binaries returns the commands that the `bin` of an entry names. One that is a plain path goes by
// the package's own name, and adds none.
func Binaries(entry *tree.Node) []string {
	var names []string
	for _, command := range entry.Get("bin").Members() {
		names = append(names, command.Key().Value)
	}
	return names
}
