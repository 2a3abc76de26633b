package workflow

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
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

// spareDiscarded keeps a pin from a revision whose commit would not last. Its lookup pins the lasting one, and gives the input.
func spareDiscarded(ref *model.Reference, step *Step) {
	action, ok := shorthands[ref.Source]
	release := len(ref.Tag) > 1 && ref.Tag[0] == 'v' && strings.Trim(ref.Tag[1:], "0123456789.") == ""
	if !ok || release || ref.Tag == "" || ref.Tag == "master" || ref.Tag == "main" || ref.Fault != "" {
		return
	}
	slot := ref.Slot
	ref.Slot, ref.Obstacle = model.Slot{}, fmt.Sprintf(
		"its owner discards the commits of %s, so a pin would stop working: use %s@%s with `%s: %q` under `with`, and then run `lockcheck pin`",
		ref.Tag, ref.Name, action.lasting, action.input, ref.Tag)
	if edits, ok := step.withInput(action.input, ref.Tag); ok && ref.Digest == "" {
		ref.Lookup = lookup.FillCommit(slot, ref.Repository(), action.lasting, edits...)
	}
}

// withInput returns the edits that give the step an input, unless it has it.
func (st *Step) withInput(name, value string) (edits []engine.Edit, ok bool) {
	if _, given := st.With[name]; given {
		return nil, true
	}
	if strings.ContainsAny(value[:1], "0123456789") { // 1.70 is not 1.7
		value = strconv.Quote(value)
	}
	var slot model.Slot
	if len(st.With) == 0 {
		slot = lookup.NextMember(st.Uses.Span, "with:\n  "+name+": ")
	}
	for _, other := range st.With {
		if next := lookup.NextMember(other.Span, name+": "); next.Pin.Start > slot.Pin.Start {
			slot = next
		}
	}
	if !slot.Open() {
		return nil, false
	}
	return slot.Fill(value, "").Edits, true
}
