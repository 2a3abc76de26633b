package model

import (
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

func TestACommentMeansThePinnedTagOrElseThePlainOne(t *testing.T) {
	refs := engine.Refs{"refs/tags/v5.0.0": {Commit: "plain"}, "refs/tags/setup-v5.0.0": {Commit: "prefixed"}}
	for pinned, want := range map[string]string{"plain": "plain", "prefixed": "prefixed", "neither": "plain"} {
		ref := Reference{Kind: Action, Name: "acme/setup", Tag: "v5.0.0", Digest: pinned}
		if got, _ := ref.Commented(refs); got.Commit != want {
			t.Errorf("with %s pinned, the comment means %s", pinned, got.Commit)
		}
	}
}
