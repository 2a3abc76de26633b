package ion

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A ban is the reason why a key is not in the schema.
type ban struct{ constraint, reason, help string }

// banOf returns the constraint that a field outside the schema breaks.
func banOf(field *tree.Node) ban {
	const toManifest = "remove the key, and declare this in the atom's manifest"
	key := field.Key().Value
	if key == "type" && field.Value() == "toolchain" {
		key = "toolchain"
	}
	switch key {
	case "compose", "composer", "args", "eval_args":
		return ban{"lock-no-compose", "a lock selects no composer and passes it no arguments", ""}
	case "params":
		return ban{"lock-no-params", "parameters are declared, not resolved", toManifest}
	case "toolchain", "toolchains":
		return ban{"lock-no-toolchain-section", "a toolchain is locked as an ordinary dep", toManifest}
	case "interface", "interfaces":
		return ban{"lock-no-interfaces", "an interface is a fact about an atom, not a choice", ""}
	case "override", "overrides":
		return ban{"lock-no-override-state", "a lock holds only the results of overrides", toManifest}
	case "plan_digest":
		return ban{"lock-no-plan-digest", "a digest of the whole lock identifies nothing", ""}
	case "owner":
		return ban{"lock-dep-requires", "edges point only from a dep to what it requires", ""}
	case "self", "root", "direct":
		return ban{"lock-closure-completeness", "only the manifest says which deps are direct", ""}
	}
	return ban{"lock-no-foreign-metadata", "the schema has no such key", ""}
}

const maxLabelBytes = 128

// labelFault says why a text is not a label, or returns "" if it is one.
func labelFault(label string) string {
	switch {
	case label == "":
		return "it is empty"
	case len(label) > maxLabelBytes:
		return fmt.Sprintf("it is longer than %d bytes", maxLabelBytes)
	case !norm.NFKC.IsNormalString(label):
		return "it is not in Unicode's normal form NFKC"
	}
	for i, c := range label {
		switch {
		case i == 0 && !startsIdentifier(c):
			return fmt.Sprintf("it starts with %q, which is not a letter", c)
		case c != '-' && !startsIdentifier(c) && !unicode.In(c, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue):
			return fmt.Sprintf("it holds %q", c)
		}
	}
	return ""
}

// startsIdentifier is Unicode's ID_Start, which in NFKC text is also XID_Start.
func startsIdentifier(c rune) bool {
	return unicode.In(c, unicode.L, unicode.Nl, unicode.Other_ID_Start) && !unicode.Is(unicode.Pattern_Syntax, c)
}

func (l *Lock) checkAlias(alias model.Text) {
	fault := Fault{Span: alias.Span, Subject: "sets." + encodeKey(alias.Value), Help: "rename the set, in the manifest and in the lock"}
	switch name := alias.Value; {
	case name == "":
		fault.Message = "a set's alias is empty (lock-set-referenced)"
	case strings.Contains(name, "."):
		fault.Message = fmt.Sprintf("the alias %q holds a dot, so no edge can name its deps (lock-dep-requires)", name)
	case name+"." == FetchPrefix:
		fault.Message = fmt.Sprintf("the alias %q is reserved for edges to fetch entries (lock-dep-requires)", name)
	case labelFault(name) != "":
		fault.Message, fault.Soft = fmt.Sprintf("the alias %q is not a label: %s (lock-set-referenced)", name, labelFault(name)), true
	default:
		return
	}
	l.Faults = append(l.Faults, fault)
}
