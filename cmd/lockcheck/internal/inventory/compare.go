package inventory

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// A Verb says what happened to a pin.
type Verb string

// The verbs.
const (
	Rehashed   Verb = "hashes-changed"
	Moved      Verb = "source-moved"
	Unpinned   Verb = "unpinned"
	Downgraded Verb = "downgraded"
	Added      Verb = "added"
	Upgraded   Verb = "upgraded"
	Changed    Verb = "changed" // to a version that is neither higher nor lower, a new commit or a new build
	Pinned     Verb = "pinned"
	Removed    Verb = "removed"
)

// verbs has them in the order in which they deserve a reviewer's attention.
var verbs = []Verb{Rehashed, Moved, Unpinned, Downgraded, Added, Upgraded, Changed, Pinned, Removed}

// A Change is what happened to one pin in one file. Before or After is nil if there was or is none.
type Change struct {
	Verb   Verb   `json:"change"`
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	Before *Pin   `json:"before"`
	After  *Pin   `json:"after"`
}

// Compare returns the changes between the pins of two snapshots: by file, and there the most notable first.
func Compare(old, now *engine.Snapshot) []Change {
	type subject struct{ path, kind, name string }
	type sides struct{ before, after []*Pin }
	files := iter.Map([]*engine.Snapshot{old, now}, func(s **engine.Snapshot) map[string][]Pin { return pinsByFile(gather(*s)) })
	before, after := printable(withoutUnchanged(files[0], files[1])), printable(withoutUnchanged(files[1], files[0]))
	subjects := map[subject]*sides{}
	of := func(pin Pin) *sides {
		key := subject{pin.Path, pin.Kind, pin.Name}
		subjects[key] = cmp.Or(subjects[key], &sides{})
		return subjects[key]
	}
	for i, pin := range before {
		of(pin).before = append(of(pin).before, &before[i])
	}
	for i, pin := range after {
		of(pin).after = append(of(pin).after, &after[i])
	}
	changes := []Change{}
	for key, s := range subjects {
		for _, c := range pair(s.before, s.after) {
			c.Path, c.Kind, c.Name = key.path, key.kind, key.name
			changes = append(changes, c)
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(slices.Index(verbs, a.Verb), slices.Index(verbs, b.Verb)),
			cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	return changes
}

func pinsByFile(pins []Pin) map[string][]Pin {
	files := map[string][]Pin{}
	for _, pin := range pins {
		files[pin.Path] = append(files[pin.Path], pin)
	}
	return files
}

// withoutUnchanged returns the pins of the files in which the other side has not the very same, as it has in most.
func withoutUnchanged(files, other map[string][]Pin) []Pin {
	var rest []Pin
	for path, pins := range files {
		if !slices.EqualFunc(pins, other[path], Pin.equal) {
			rest = append(rest, pins...)
		}
	}
	return rest
}

func (p Pin) equal(q Pin) bool {
	return p.Kind == q.Kind && p.Name == q.Name && p.Version == q.Version && p.Build == q.Build && p.Source == q.Source &&
		p.Grade == q.Grade && slices.Equal(p.Hashes, q.Hashes)
}

// pair matches the pins of one name: by version, and the rest from the highest version down.
func pair(before, after []*Pin) []Change {
	was, now := byVersion(before), byVersion(after)
	var changes []Change
	var gone, arrived []*Pin
	for _, version := range slices.Sorted(maps.Keys(was)) {
		if now[version] == nil {
			gone = append(gone, was[version])
		} else if verb := within(was[version], now[version]); verb != "" {
			changes = append(changes, Change{Verb: verb, Before: was[version], After: now[version]})
		}
	}
	for _, version := range slices.Sorted(maps.Keys(now)) {
		if was[version] == nil {
			arrived = append(arrived, now[version])
		}
	}
	highestFirst := func(a, b *Pin) int { return compareVersions(b, a) }
	slices.SortStableFunc(gone, highestFirst)
	slices.SortStableFunc(arrived, highestFirst)
	for ; len(gone) > 0 && len(arrived) > 0; gone, arrived = gone[1:], arrived[1:] {
		changes = append(changes, Change{Verb: between(gone[0], arrived[0]), Before: gone[0], After: arrived[0]})
	}
	for _, pin := range gone {
		changes = append(changes, Change{Verb: Removed, Before: pin})
	}
	for _, pin := range arrived {
		changes = append(changes, Change{Verb: Added, After: pin})
	}
	return changes
}

// byVersion merges the pins of one version, which a file may hold many times. The weakest grade
// stands for them all.
func byVersion(pins []*Pin) map[string]*Pin {
	merged := map[string]*Pin{}
	for _, pin := range pins {
		first := merged[pin.Version]
		if first == nil {
			own := *pin
			own.Hashes = slices.Clone(pin.Hashes)
			merged[pin.Version] = &own
			continue
		}
		first.Hashes = append(first.Hashes, pin.Hashes...)
		first.Source, first.Build = cmp.Or(first.Source, pin.Source), max(first.Build, pin.Build)
		if !pin.fixed() {
			first.Grade = pin.Grade
		}
	}
	for _, pin := range merged {
		slices.Sort(pin.Hashes)
		pin.Hashes = slices.Compact(pin.Hashes)
	}
	return merged
}

// within says what happened to a pin that kept its version, or returns "".
func within(was, now *Pin) Verb {
	switch {
	case was.fixed() && !now.fixed():
		return Unpinned
	case moved(was, now):
		return Moved
	case !was.fixed() && now.fixed():
		return Pinned
	case was.Build != now.Build, was.commit() != now.commit() && was.Kind != string(model.Action) && was.Kind != string(model.Hook):
		return Changed
	}
	dropped, added := len(was.hashesBeyond(now)) > 0, len(now.hashesBeyond(was)) > 0
	if dropped && added || (dropped || added) && !now.incidental {
		return Rehashed
	}
	return ""
}

// hashesBeyond returns the hashes that p has and other lacks.
func (p *Pin) hashesBeyond(other *Pin) []string {
	return slices.DeleteFunc(slices.Clone(p.Hashes), func(hash string) bool {
		_, shared := slices.BinarySearch(other.Hashes, hash)
		return shared
	})
}

func between(was, now *Pin) Verb {
	switch order := compareVersions(was, now); {
	case was.fixed() && !now.fixed():
		return Unpinned
	case moved(was, now):
		return Moved
	case !was.fixed() && now.fixed() && order == 0:
		return Pinned
	case order < 0:
		return Upgraded
	case order > 0:
		return Downgraded
	}
	return Changed
}

func moved(was, now *Pin) bool {
	return was.origin() != now.origin() && was.Source != "" && now.Source != ""
}

func (p *Pin) fixed() bool {
	return p.Grade != model.Unpinned.String() && p.Grade != model.PinUnknown.String()
}

// origin is the part of the source that stays the same from one version to the next.
func (p *Pin) origin() string {
	parsed, err := url.Parse(p.Source)
	switch {
	case p.Grade == model.PinnedLocally.String():
		return "this repository"
	case err != nil || parsed.Host == "":
		return p.Source
	case p.commit() != "":
		return parsed.Host + cutCommit(parsed.Path, p.commit())
	}
	return parsed.Host
}

// cutCommit drops the commit from the path of a forge's archive.
func cutCommit(path, commit string) string {
	repository, _, _ := strings.Cut(path, commit)
	return repository
}

func (p *Pin) commit() string {
	for _, hash := range p.Hashes {
		if commit, ok := strings.CutPrefix(hash, "commit:"); ok {
			return commit
		}
	}
	return ""
}

// compareVersions orders the versions of two pins of one kind. It returns 0 for those that have no order.
func compareVersions(a, b *Pin) int {
	return tools.Ecosystem(model.Ecosystem(a.Kind)).Versions.Compare(a.Version, b.Version)
}
