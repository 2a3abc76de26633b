package shell

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// Matching returns, sorted, the names of the repository's files that a shell's pattern matches from a directory.
func (w *Walker) Matching(dir, pattern string) (names []string) {
	wild := strings.IndexAny(pattern, "*?[")
	if wild < 0 || strings.Contains(pattern, "$") {
		return nil
	}
	lead, _ := path.Split(pattern[:wild])
	found, presence := w.Mounts.Locate(w.Snapshot, model.Join(dir, lead+"."))
	if presence != model.Present {
		return nil
	}
	rest := strings.NewReplacer("**", "*", "{", `\{`, "}", `\}`).Replace(pattern[len(lead):]) // to a shell these are nothing special
	for _, name := range w.Glob(found, rest) {
		names = append(names, lead+strings.TrimPrefix(name, found+"/"))
	}
	return names
}
