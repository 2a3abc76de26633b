package reporters

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters/internal/group"
)

// An Entry is findings that a report shows as one. The first is among the gravest, and leads.
type Entry []engine.Finding

// ByCause makes one entry of the findings that share a cause, and one of each that has none.
// Entries are in the order of their earliest findings.
func ByCause(findings []engine.Finding) []Entry {
	return gravestLeading(group.By(Entry(findings), func(f *engine.Finding) (string, bool) { return f.Cause, f.Cause != "" }))
}

func gravestLeading(entries []Entry) []Entry {
	for _, e := range entries {
		slices.SortStableFunc(e, func(a, b engine.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	}
	return entries
}

// Lead returns the finding that stands for the entry. If others share its cause, its message starts with that and their count.
// A message that they all share says as much as the cause, and gets only the count.
func (e Entry) Lead() engine.Finding {
	f := e[0]
	switch {
	case len(e) == 1 || f.Cause == "":
	case slices.ContainsFunc(e, func(other engine.Finding) bool { return other.Message != f.Message }):
		f.Message = fmt.Sprintf("%s (%d places); here, %s", f.Cause, len(e), f.Message)
	default:
		f.Message = fmt.Sprintf("%s (%d places)", f.Message, len(e))
	}
	return f
}

// causeFingerprint stays the same while the sites of a cause come and go. It is empty if there is no cause.
func (e Entry) causeFingerprint() string {
	if e[0].Cause == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(e[0].Cause))
	return hex.EncodeToString(sum[:16])
}

func gravestFirst(a, b Entry) int { return cmp.Compare(b[0].Severity, a[0].Severity) }
