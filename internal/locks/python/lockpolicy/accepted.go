package lockpolicy

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// Accepted is the list of the advisories that a project lives with. It is kept apart from the
// policy, so that a change to it leaves the locks current.
type Accepted struct {
	// Schema may be left out, and is then 1.
	Schema      int           `toml:"schema"`
	Acceptances []*Acceptance `toml:"accept"`
	// Faults are what is wrong with the list. One that has any holds nothing else.
	Faults []Fault `toml:"-"`
}

// An Acceptance is one advisory about one package.
type Acceptance struct {
	Place `toml:"-"`
	// ID is the advisory's own or one of its aliases.
	ID       string   `toml:"id"`
	Package  string   `toml:"package"`
	Surfaces []string `toml:"surfaces"`
	Reason   string   `toml:"reason"`
}

// AcceptedParser reads a list of accepted advisories.
var AcceptedParser = &engine.Parser[*Accepted]{Limit: sizeLimit, Parse: parseAccepted}

func parseAccepted(r *engine.Reading) (*Accepted, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, err
	}
	list := &Accepted{}
	found := decode(r, root, list)
	for i, acceptance := range list.Acceptances {
		acceptance.node, acceptance.Package = root.Get("accept").Item(i), pep508.Name(acceptance.Package)
		found.required(acceptance.Place, "an accepted advisory", "id", "package", "surfaces", "reason")
		found.value(acceptance.Place, "package", isName, packageForm)
	}
	if len(found) > 0 {
		return &Accepted{Faults: found}, nil
	}
	return list, nil
}
