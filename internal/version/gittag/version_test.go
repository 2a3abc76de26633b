package gittag

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

func TestMostSpecific(t *testing.T) {
	for _, c := range []struct{ asked, tags, want string }{
		{"v4", "v4 v4.2 v4.2.2", "v4.2.2"},
		{"v4", "v4 v4.2.0-rc1 v4.2.0", "v4.2.0"},
		{"v4", "v4.9.0 v4.10.0", "v4.10.0"},
		{"v4", "v4 v40.1.0 v5.0.0 docs-v4.1.0 latest", "v4"},
		{"v4.2.0", "v4.2.0 v4.2.1", "v4.2.0"},
		{"v4-beta", "v4.1.0", "v4-beta"},
		{"setup/v1", "setup/v1.3.0 v1.4.0", "setup/v1.3.0"},
		{"release/v1", "v1.13.0", "v1.13.0"},
		{"main", "v1.0.0", "main"},
	} {
		refs := engine.Refs{"refs/tags/" + c.asked + ".99.99": {Commit: "other"}, "refs/heads/v4.50.0": {Commit: "this"}}
		for tag := range strings.FieldsSeq(c.tags) {
			refs["refs/tags/"+tag] = engine.Ref{Commit: "this"}
		}
		if got := MostSpecific(refs, c.asked, "this"); got != c.want {
			t.Errorf("%s among %s: got %s, want %s", c.asked, c.tags, got, c.want)
		}
	}
}
