package swiftpm

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/version"
)

// A lockFile is one Package.resolved.
type lockFile struct {
	pins []pin
	// originHash is of the manifest that last changed a pin. A later edit leaves it stale, and that is no drift.
	originHash string
}

type pin struct {
	model.Package
	branch model.Text
}

const newestVersion = 3

var lockParser = &engine.Parser[*lockFile]{Parse: parseLock}

func parseLock(r *engine.Reading) (*lockFile, error) {
	root, err := tree.JSON(r)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	if n, _ := strconv.Atoi(root.Get("version").Value()); n > newestVersion {
		r.Newer(root.Get("version").Span())
	}
	list := cmp.Or(root.Get("pins"), root.Get("object", "pins"))
	if list == nil {
		return nil, engine.Problemf(r.File.Whole(), `the lock has no "pins"`)
	}
	l := &lockFile{originHash: root.Get("originHash").Value()}
	for _, node := range list.Items() {
		p, err := parsePin(node)
		if err != nil {
			return nil, err
		}
		l.pins = append(l.pins, p)
	}
	return l, list.Want(tree.List)
}

func parsePin(node *tree.Node) (pin, error) {
	state, location := node.Get("state"), cmp.Or(node.Get("location"), node.Get("repositoryURL")).Text()
	if err := cmp.Or(node.Want(tree.Map), state.Want(tree.Map)); err != nil {
		return pin{}, err
	}
	p := pin{branch: state.Get("branch").Text()}
	// In version 1, "package" is only a name for people.
	p.Name.Value = cmp.Or(strings.ToLower(node.Get("identity").Value()), identityOf(location.Value))
	p.Name.Span = cmp.Or(node.Get("identity"), node.Get("package"), node).Span()
	if p.Name.Value == "" {
		return pin{}, engine.Problemf(node.Span(), "the pin has neither an identity nor a location")
	}
	p.Version, p.Identity = state.Get("version").Text(), p.Name.Value
	p.Floating = p.Version.Value != "" && !version.IsNumeric(p.Version.Value)
	if node.Get("kind").Value() == "registry" {
		p.Source.Implied, p.HashOptional, p.Floating = true, true, !version.IsNumeric(p.Version.Value)
		return p, nil
	}
	p.Source = model.Source{Kind: model.FromVCS, URL: location, Revision: state.Get("revision").Text(), Tagged: p.Version.Value != ""}
	return p, nil
}
