// Package claims gathers the checksum lists that speak of the repository's own files, an
// envelope's manifest among them.
package claims

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/checksum"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// Setting names checksum lists besides those that are known by their names.
var Setting = &engine.Setting{
	Owner: "checksum", Key: "files", Kind: engine.GlobsSetting,
	Doc: "Globs for checksum lists, of any name, all of whose files must be in the tree.",
}

// All loads every such list. It hashes nothing.
var All = &engine.Loader[[]checksum.Claim]{Load: load}

func load(s *engine.Snapshot) []checksum.Claim {
	var claims []checksum.Claim
	envelope := vaibify.Load.Get(s)
	if envelope != nil && envelope.Manifest != nil {
		claims = append(claims, envelope.Claim())
	}
	files := s.Find(checksum.Named)
	named := map[*engine.File]bool{}
	if globs := Setting.Get(s).List; len(globs) > 0 {
		for _, name := range s.Paths() { // the user named them, so wherever they lie
			if engine.MatchAny(globs, name) && s.File(name) != nil {
				named[s.File(name)], files = true, append(files, s.File(name))
			}
		}
	}
	seen := map[*engine.File]bool{}
	for _, f := range files {
		if seen[f] || vaibify.IsRecord(f.Path) || envelope != nil && f.Path == vaibify.ManifestPath {
			continue
		}
		seen[f] = true
		if list := localList(s, f, named[f]); list != nil {
			claims = append(claims, checksum.Claim{List: list, Complete: named[f], Update: "put the new hash in the list"})
		}
	}
	for _, claim := range claims {
		for range claim.Entries {
			s.Tally(engine.Input{Span: claim.File.Whole(), Kind: "checksum"})
		}
	}
	return claims
}

// localList returns nil for a list that describes downloads, or that cannot be read.
func localList(s *engine.Snapshot, f *engine.File, named bool) *checksum.List {
	list, ok := checksum.Parser.Get(s, f)
	if !ok {
		return nil
	}
	list = list.Anchored(s)
	local := named || list.Local(s)
	switch padded := list.Padded(s); {
	case padded != nil:
		s.Reject(padded)
	case list.Fault != nil && local:
		s.Reject(list.Fault)
	case list.Fault != nil && len(list.Entries) == 0: // only its name says that it is a list
		s.Reject(list.Fault.Of(engine.Doubtful))
	case local:
		return list
	}
	return nil
}
