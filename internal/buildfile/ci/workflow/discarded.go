package workflow

import (
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// A shorthand is an action that takes an input from the name of the branch or tag at which it is used.
// Its owner makes those anew for each release, and the commits that they had are then discarded.
type shorthand struct {
	// lasting is a revision whose commits are kept.
	lasting, input string
}

var shorthands = map[string]shorthand{
	"dtolnay/rust-toolchain": {"master", "toolchain"},
	"dtolnay/install":        {"master", "crate"},
	"taiki-e/install-action": {"v2", "tool"},
}

// discarded says what to write in place of a revision whose commit would not last, or returns "".
func discarded(ref *model.Reference) string {
	action, ok := shorthands[ref.Source]
	release := len(ref.Tag) > 1 && ref.Tag[0] == 'v' && strings.Trim(ref.Tag[1:], "0123456789.") == ""
	if !ok || release || ref.Tag == "" || ref.Tag == "master" || ref.Tag == "main" || ref.Fault != "" {
		return ""
	}
	return fmt.Sprintf("its owner discards the commits of %s, so a pin would stop working: use %s@%s with `%s: %q` under `with`, and then run `lockcheck pin`",
		ref.Tag, ref.Name, action.lasting, action.input, ref.Tag)
}
