package dockerfile

import (
	"strings"

	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"

	"github.com/lockcheck/lockcheck/engine"
)

// Ignores reports whether a .dockerignore keeps a path out of the build context. One that the
// builder would refuse keeps nothing out.
func Ignores(dockerignore *engine.File, name string) bool {
	patterns, err := ignorefile.ReadAll(strings.NewReader(dockerignore.Text()))
	if err != nil {
		return false
	}
	ignored, err := patternmatcher.MatchesOrParentMatches(name, patterns)
	return ignored && err == nil
}
