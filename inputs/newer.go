package inputs

import (
	"regexp"
	"slices"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// understood drops each lock of a newer version whose layout has changed so much that findings
// about it would be false, and holds the other newer ones only to what is certain.
func understood(s *engine.Snapshot, locks []*model.Lock) []*model.Lock {
	versions := map[*engine.File]engine.Span{}
	for _, version := range s.Newer() {
		versions[version.File] = version
	}
	return slices.DeleteFunc(locks, func(lock *model.Lock) bool {
		version, newer := versions[lock.File]
		switch {
		case !newer:
		case !showsEntries(lock) || hidesHashes(lock) || hidesEdges(lock):
			s.Reject(engine.UnknownVersion(version))
			return true
		default:
			soften(lock)
		}
		return false
	})
}

func showsEntries(lock *model.Lock) bool {
	return slices.ContainsFunc(lock.Packages, func(pkg *model.Package) bool { return !pkg.Group && pkg.Source.Kind != model.FromPath })
}

var anyDigest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`sha\d+-[\w+/]{27,}|[0-9a-f]{64,}`) })

// hidesHashes reports whether no entry has a hash although the file has some, in a place that is new.
func hidesHashes(lock *model.Lock) bool {
	for _, pkg := range lock.Packages {
		for range pkg.Hashes() {
			return false
		}
	}
	return slices.ContainsFunc(anyDigest().FindAllString(lock.File.Text(), -1), func(digest string) bool {
		return !slices.ContainsFunc(lock.Stamps, func(stamp model.Stamp) bool { return stamp.Recorded.Value == digest })
	})
}

// hidesEdges reports whether there are edges and none leads anywhere, as when keys are spelled anew.
func hidesEdges(lock *model.Lock) bool {
	dangling := false
	for _, pkg := range lock.Packages {
		for _, edge := range pkg.Edges {
			if len(edge.Targets) > 0 || edge.Refused != nil {
				return false
			}
			dangling = dangling || edge.Dangles()
		}
	}
	return dangling
}

// soften allows for new kinds of edge, new recipes for a stamp, and new records of what a project asks for.
func soften(lock *model.Lock) {
	lock.Tidy = false
	for i := range lock.Stamps {
		lock.Stamps[i].Soft = true
	}
	for i, m := range lock.Manifests {
		if !slices.ContainsFunc(m.Requirements, func(r model.Requirement) bool { return r.Fit != model.Absent }) {
			lock.Manifests[i] = new(*m) // a parser's result is shared
			lock.Manifests[i].Requirements = slices.Clone(m.Requirements)
			for j := range m.Requirements {
				lock.Manifests[i].Requirements[j].Soft = true
			}
		}
	}
}
