package swiftpm

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/version"
)

// A requirement says which states of a package will do. The zero value, for one that is computed, takes any.
type requirement struct {
	// wanted spells it for people.
	wanted           model.Text
	branch, revision string
	// least and limit are the ends of a range of versions. It holds its limit only if it is closed.
	least, limit string
	closed       bool
}

// requirement reads the arguments of .package, in any of their spellings.
func (p *program) requirement(arguments map[string]stretch) requirement {
	for _, label := range []string{"from", "exact", "branch", "revision"} {
		if value, given := arguments[label]; given {
			return labelled(label, p.text(value))
		}
	}
	bare := arguments[""]
	if p.at(bare.from).is(".") && p.at(bare.from+2).is("(") && p.at(bare.from+2).end == bare.to-1 {
		inner := p.arguments(bare.from + 2)
		return labelled(p.at(bare.from+1).Value, p.text(cmp.Or(inner["from"], inner[""])))
	}
	for i := bare.from; i < bare.to; i = max(i, p.at(i).end) + 1 {
		if operator := p.at(i); operator.is("..<") || operator.is("...") {
			least, limit := p.text(stretch{bare.from, i}), p.text(stretch{i + 1, bare.to})
			if version.IsNumeric(least.Value) && version.IsNumeric(limit.Value) {
				wanted := model.Text{Value: least.Value + operator.Value + limit.Value, Span: least.Span}
				return requirement{wanted: wanted, least: least.Value, limit: limit.Value, closed: operator.is("...")}
			}
			break
		}
	}
	return requirement{}
}

func labelled(label string, value model.Text) requirement {
	r := requirement{wanted: value}
	var major, minor int
	_, err := fmt.Sscanf(value.Value, "%d.%d", &major, &minor)
	switch {
	case value.Value == "":
	case label == "branch":
		r.branch, r.wanted.Value = value.Value, "at the branch "+value.Value
	case label == "revision":
		r.revision, r.wanted.Value = value.Value, "at "+value.Value
	case err != nil || !version.IsNumeric(value.Value):
	case label == "exact":
		r.least, r.limit, r.closed = value.Value, value.Value, true
	case label == "from", label == "upToNextMajor": // below 1.0.0 too
		r.least, r.limit = value.Value, fmt.Sprintf("%d.0.0", major+1)
	case label == "upToNextMinor":
		r.least, r.limit = value.Value, fmt.Sprintf("%d.%d.0", major, minor+1)
	}
	if r.least != "" && !r.closed {
		r.wanted.Value = r.least + "..<" + r.limit
	}
	return r
}

// takes reports whether a pin may meet the requirement.
func (r requirement) takes(p *pin) bool {
	switch commit := p.Source.Revision.Value; {
	case r.branch != "":
		return r.branch == p.branch.Value || r.branch == commit
	case r.revision != "": // SwiftPM keeps as a branch whatever is no full commit
		return r.revision == p.branch.Value || strings.EqualFold(r.revision, commit) || !model.IsCommit(commit) ||
			!model.IsCommit(r.revision) && (!model.IsHex(r.revision) || strings.HasPrefix(commit, strings.ToLower(r.revision))) && p.branch.Value == ""
	case r.least == "" || p.Floating:
		return true
	case p.Version.Value == "":
		return false
	}
	beyond := version.SemVer.Compare(p.Version.Value, r.limit)
	return version.SemVer.Compare(p.Version.Value, r.least) >= 0 && (beyond < 0 || r.closed && beyond == 0)
}
