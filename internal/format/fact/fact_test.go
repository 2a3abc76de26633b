package fact_test

import (
	"slices"
	"testing"

	"github.com/lockcheck/lockcheck/internal/format/fact"
)

func TestOnlyAVersionMayChange(t *testing.T) {
	revision := func(ref string) []string { return fact.Revision("lab/setup@" + ref) }
	address := func(url string) []string { return fact.Of(fact.Unversioned(url)) }
	for _, row := range []struct {
		facts         func(string) []string
		before, after string
		same          bool
	}{
		{revision, "v4", "v5.1.0-rc.1", true},
		{revision, "release/v1", "release/v1.2", true},
		{revision, "v4", "4-other-branch", false},
		{revision, "v4", "other-v4", false},
		{revision, "pr-1", "pr-2", false},
		{address, "https://s3.amazonaws.com/tools-1/a-1.0.sh", "https://s3.amazonaws.com/tools-1/a-1.1.sh", true},
		{address, "https://s3.amazonaws.com/tools-1/a.sh", "https://s3.amazonaws.com/tools-2/a.sh", false},
		{address, "https://storage.googleapis.com/tools-1/a.sh", "https://storage.googleapis.com/tools-2/a.sh", false},
	} {
		if before, after := row.facts(row.before), row.facts(row.after); slices.Equal(before, after) != row.same {
			t.Errorf("%s gives %q, and %s gives %q", row.before, before, row.after, after)
		}
	}
}
