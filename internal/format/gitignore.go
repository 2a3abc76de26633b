package format

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// CommitHelp tells a person to commit a new file, which git refuses while a .gitignore lists it.
func CommitHelp(s *engine.Snapshot, name string) string {
	for dir := range Upward(path.Dir(name)) {
		list := path.Join(dir, ".gitignore")
		if !s.Listed(list) || s.File(list) == nil {
			continue
		}
		if ignored, decided := ignores(s.File(list).Text(), strings.TrimPrefix(name, dir+"/")); ignored {
			return "commit " + name + " (take it out of " + list + " first)"
		} else if decided {
			break
		}
	}
	return "commit " + name
}

// ignores returns what the last pattern that matches a file says. Patterns for its directories are not looked at.
func ignores(patterns, name string) (ignored, decided bool) {
	for line := range strings.Lines(patterns) {
		pattern, negated := strings.CutPrefix(strings.TrimSpace(line), "!")
		pattern, compared := strings.TrimPrefix(pattern, "**/"), name
		if !strings.Contains(pattern, "/") {
			compared = path.Base(name)
		}
		if matched, _ := path.Match(strings.TrimPrefix(pattern, "/"), compared); matched {
			ignored, decided = !negated, true
		}
	}
	return ignored, decided
}
