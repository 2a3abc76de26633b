// Package layer compares a lock with the lower locks that it extends or agrees with. Several rules
// need that: two to report a conflict, and others to keep quiet about its consequences.
package layer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// A Conflict is a package of a lower lock that an upper one lacks, or has at another version.
type Conflict struct {
	Layer model.Layer
	Lower *model.Package
	// Upper is nil if the package is missing.
	Upper *model.Package
}

// Conflicts returns at most one conflict for each package, looking first at the layers that a lock
// extends and then at those that it agrees with. The flags say which of the two count.
func Conflicts(upper *model.Lock, extends, agrees bool) []Conflict {
	if len(upper.Layers) == 0 {
		return nil
	}
	var conflicts []Conflict
	entries, seen := ByName(upper), map[string]bool{}
	for _, cumulative := range []bool{true, false} {
		for _, layer := range upper.Layers {
			if layer.Cumulative != cumulative || cumulative && !extends || !cumulative && !agrees {
				continue
			}
			versions := ByName(layer.Lower)
			for _, lower := range layer.Lower.Packages {
				name := lower.Name.Value
				if conflict, found := compare(layer, lower, entries[name], versions[name]); found && !seen[name] {
					conflicts, seen[name] = append(conflicts, conflict), true
				}
			}
		}
	}
	return conflicts
}

// compare holds one entry of a lower lock against the upper lock's entries of that name.
func compare(layer model.Layer, lower *model.Package, upper, siblings []*model.Package) (Conflict, bool) {
	conflict := Conflict{Layer: layer, Lower: lower}
	if len(upper) == 0 {
		// A compiler drops a package whose marker does not apply where it runs.
		return conflict, layer.Cumulative && lower.Condition == "" && lower.Source.Kind != model.FromPath
	}
	if !isExact(lower) || siblings[0] != lower && siblings[0].Identity == lower.Identity { // a repeat is its own finding
		return conflict, false
	}
	for _, pkg := range upper {
		// Two different markers may exclude each other, so they prove nothing.
		together := isExact(pkg) && (pkg.Condition == lower.Condition || lower.Condition == "")
		switch {
		case together && SameVersion(pkg, lower):
			return conflict, false
		case together && conflict.Upper == nil:
			conflict.Upper = pkg
		}
	}
	return conflict, conflict.Upper != nil
}

func isExact(pkg *model.Package) bool { return !pkg.Floating && pkg.Version.Value != "" }

// SameVersion reports whether two entries are of one version, however it is spelled.
func SameVersion(a, b *model.Package) bool { return pep440.Equal(a.Version.Value, b.Version.Value) }

// ByName returns a lock's entries under their names.
func ByName(lock *model.Lock) map[string][]*model.Package {
	entries := make(map[string][]*model.Package, len(lock.Packages))
	for _, pkg := range lock.Packages {
		entries[pkg.Name.Value] = append(entries[pkg.Name.Value], pkg)
	}
	return entries
}

// Reported returns the names of the packages of some locks for which a running rule reports a conflict.
func Reported(running func(rule string) bool, locks ...*model.Lock) map[string]bool {
	names := map[string]bool{}
	for _, lock := range locks {
		for _, conflict := range Conflicts(lock, running("cumulative-subset"), running("shared-pin")) {
			names[conflict.Lower.Name.Value] = true
		}
	}
	return names
}
