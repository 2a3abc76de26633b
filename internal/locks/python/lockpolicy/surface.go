package lockpolicy

import (
	"slices"

	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// A Holding is one entry of one of a surface's locks.
type Holding struct {
	*pip.Entry
	Member *Member
	// Version is as locked, and Public without its local tag. Both are empty if the entry does not say.
	Version, Public string
}

// Holdings returns the entries of a surface's locks on all platforms, in the order of the policy.
// They are not complete if one of the locks is absent or cannot be read.
func (f *Family) Holdings(surface *Surface) (holdings []Holding, complete bool) {
	included := map[string]bool{}
	for _, name := range surface.Locks {
		included[name] = true
	}
	complete = true
	for _, member := range f.Members {
		if !included[member.Lock.Name] {
			continue
		}
		if member.File == nil {
			complete = false
			continue
		}
		for _, entry := range member.File.Entries {
			holding := Holding{Entry: entry, Member: member}
			if version, ok := pep440.Parse(entry.Version()); ok {
				holding.Version, holding.Public = version.String(), version.Public().String()
			}
			holdings = append(holdings, holding)
		}
	}
	return holdings, complete
}

// IndexOf returns the index that an entry comes from. It is nil for a URL, and where the policy leaves that to the tools.
func (f *Family) IndexOf(h Holding) *Index {
	if h.URL.Value != "" {
		return nil
	}
	for _, binding := range f.Bindings {
		if binding.Covers(h.Member.Platform) && slices.Contains(binding.Packages, h.Name.Value) {
			return f.Index[binding.Index]
		}
	}
	return f.Source(h.Member.Output)
}

// FromDefault reports whether an entry comes from the default index.
func (f *Family) FromDefault(h Holding) bool {
	return h.URL.Value == "" && f.IndexOf(h) == f.Index[f.DefaultIndex]
}
