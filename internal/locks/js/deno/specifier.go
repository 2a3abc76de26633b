package deno

import (
	"cmp"
	"strings"

	"deps.dev/util/semver"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// A specifier asks for a package, as in jsr:@scope/name@^1.2.0, or for the module at a URL.
type specifier struct {
	// registry is "jsr:" or "npm:", and is empty for a URL, which is then the name.
	registry     string
	name, wanted model.Text
}

// parseSpecifier reports false for what is not fetched, such as a path or a built-in module.
func parseSpecifier(text model.Text) (specifier, bool) {
	scheme, rest, _ := text.Cut(":")
	switch scheme.Value {
	case "http", "https":
		return specifier{name: text}, true
	case "jsr", "npm":
		if strings.HasPrefix(rest.Value, "/") {
			rest = rest.Slice(1, len(rest.Value))
		}
		name, wanted := js.SplitText(withoutSubpath(rest))
		return specifier{scheme.Value + ":", name, wanted}, name.Value != ""
	}
	return specifier{}, false
}

// withoutSubpath cuts NAME@RANGE/PATH before its path.
func withoutSubpath(text model.Text) model.Text {
	start := 0
	if strings.HasPrefix(text.Value, "@") {
		start = strings.IndexByte(text.Value, '/') + 1
	}
	if i := strings.IndexByte(text.Value[start:], '/'); i >= 0 {
		return text.Slice(0, start+i)
	}
	return text
}

// id is the name with its registry.
func (s specifier) id() string { return s.registry + s.name.Value }

// key is the same for the spellings of a plain range: Deno writes ^0.5.6 as ~0.5.6, and ^1.0.0 as 1.
func (s specifier) key() string {
	wanted := cmp.Or(s.wanted.Value, "*")
	if constraint, err := semver.NPM.ParseConstraint(wanted); err == nil {
		wanted = constraint.Set().String()
	}
	return s.id() + "@" + wanted
}

// plain reports whether [specifier.key] surely finds the range however Deno respells it.
func (s specifier) plain() bool { return !strings.ContainsAny(s.wanted.Value, " |<>-") }

func (s specifier) requirement() model.Requirement {
	return model.Requirement{Name: s.name, Wanted: s.wanted}
}
