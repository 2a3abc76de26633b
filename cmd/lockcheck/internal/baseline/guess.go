package baseline

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// guess stands in for git in a shallow clone, so that a check which passes on a full clone passes
// in CI. It pairs each lost file with the most alike of those that have findings and no
// entry. A wrong pair cannot add to what is accepted: the entries only move.
func (h *History) guess(recorded, current Baseline) map[string]string {
	before, now := recorded.byPath(), current.byPath()
	strangers := map[string][]string{} // by trait
	for _, name := range slices.Sorted(maps.Keys(now)) {
		for _, trait := range traits(now[name]) {
			if before[name] == nil {
				strangers[trait] = append(strangers[trait], name)
			}
		}
	}
	renames, taken := map[string]string{}, map[string]bool{}
	for _, from := range h.lost() {
		shared, best, most := map[string]int{}, "", 0
		for _, trait := range traits(before[from]) {
			for _, to := range strangers[trait] {
				shared[to]++
				if score := likeness(from, to, shared[to]); score > most && !taken[to] {
					best, most = to, score
				}
			}
		}
		if best != "" {
			renames[from], taken[best] = best, true
		}
	}
	h.addNeighbours(renames, recorded)
	return renames
}

// likeness scores a pair of files that share some traits. A rename keeps the name or the directory.
func likeness(from, to string, shared int) int {
	switch {
	case path.Base(from) == path.Base(to):
		return 2*shared + 1
	case path.Dir(from) == path.Dir(to):
		return 2 * shared
	}
	return 0
}

// traits returns what the entries of one file say, in words that a rename leaves alone.
func traits(entries Baseline) []string {
	var traits []string
	for _, e := range entries {
		for _, fact := range subjectFacts(e.Rule, strings.ReplaceAll(e.Subject, e.Path, "")) {
			traits = append(traits, e.Rule+" "+path.Base(fact))
		}
	}
	slices.Sort(traits)
	return slices.Compact(traits)
}

// addNeighbours adds the files that subjects name, where they went along with a renamed one.
func (h *History) addNeighbours(renames map[string]string, recorded Baseline) {
	dirs := map[string]string{}
	for _, from := range slices.Sorted(maps.Keys(renames)) {
		dirs[path.Dir(from)] = path.Dir(renames[from])
	}
	for _, e := range recorded {
		for name := range strings.FieldsSeq(e.Subject) {
			dir, moved := dirs[path.Dir(name)]
			if to := path.Join(dir, path.Base(name)); moved && renames[name] == "" && !h.present(name) && h.present(to) {
				renames[name] = to
			}
		}
	}
}
