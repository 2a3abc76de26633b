package config

import "strings"

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// LiteralGlob returns the glob in which each character of a path stands for itself.
func LiteralGlob(path string) string { return globEscaper.Replace(path) }
