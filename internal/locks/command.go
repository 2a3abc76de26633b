package locks

import "mvdan.cc/sh/v3/syntax"

// In returns a command as it is typed at the root of the repository to run in a directory.
func In(dir, command string) string {
	if dir == "." {
		return command
	}
	if dir[0] == '-' {
		dir = "./" + dir
	}
	return "cd " + Quote(dir) + " && " + command
}

// Quote makes part of a path one word of a command.
func Quote(text string) string {
	quoted, _ := syntax.Quote(text, syntax.LangBash) // it fails only for a NUL, which no path can hold
	return quoted
}

// Run returns the help that says to run a command in a directory.
func Run(dir, command string) string { return "run `" + In(dir, command) + "`" }
