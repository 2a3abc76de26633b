package makefile

import "strings"

// A globbing is a pattern of an include, and the names that it matched.
type globbing struct {
	pattern string
	names   []string
}

// includedBy returns the names that follow the word include, with each pattern replaced by what it matches.
func (r *Run) includedBy(text string) (names []string) {
	// Elsewhere $(wildcard) may look for what a build has made. Here it only spares make a file that is missing.
	for name := range strings.FieldsSeq(r.expand(strings.ReplaceAll(text, "$(wildcard ", "$(strip "))) {
		if r.call.Glob == nil || !strings.ContainsAny(name, "*?[") {
			names = append(names, name)
			continue
		}
		matched := r.call.Glob(name)
		r.globbed, names = append(r.globbed, globbing{name, matched}), append(names, matched...)
	}
	return names
}
