// Package pep508 reads Python requirements, such as `name[extra] >=1.0 ; marker`.
package pep508

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// A Requirement is a parsed requirement. Its spans lie within that of the text it came from.
type Requirement struct {
	// Name is normalised.
	Name   model.Text
	Extras string
	// Range is the specifier as written. It is empty if there is none, or a URL.
	Range     model.Text
	Specifier pep440.Specifier
	URL       model.Text
	// Marker is normalised in its spacing and quotes, so that two spellings compare equal.
	Marker string
}

// Parse reads a requirement.
func Parse(text model.Text) (Requirement, error) {
	var r Requirement
	text, marker, marked := text.Cut(";")
	if text = text.Trim(); marked {
		var err error
		if r.Marker, err = Marker(marker.Value); err != nil {
			return r, err
		}
	}

	length := len(text.Value) - len(strings.TrimLeftFunc(text.Value, isNameRune))
	r.Name = text.Slice(0, length)
	if length == 0 || strings.Trim(r.Name.Value, "-_.") != r.Name.Value {
		return r, errors.New("it must start with a package name")
	}
	r.Name.Value = Name(r.Name.Value)

	rest := text.Slice(length, len(text.Value)).Trim()
	if strings.HasPrefix(rest.Value, "[") {
		extras, after, closed := rest.Cut("]")
		if !closed {
			return r, errors.New("the list of extras is not closed")
		}
		r.Extras, rest = strings.ReplaceAll(extras.Value[1:], " ", ""), after.Trim()
	}
	if strings.HasPrefix(rest.Value, "@") {
		if r.URL = rest.Slice(1, len(rest.Value)).Trim(); r.URL.Value == "" {
			return r, fmt.Errorf("%s has no URL after its @", r.Name.Value)
		}
		return r, nil
	}
	if len(rest.Value) > 1 && rest.Value[0] == '(' && strings.HasSuffix(rest.Value, ")") {
		rest = rest.Slice(1, len(rest.Value)-1).Trim()
	}
	var err error
	r.Range = rest
	r.Specifier, err = pep440.ParseSpecifier(rest.Value)
	return r, err
}

func isNameRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || isSeparator(r)
}

func isSeparator(r rune) bool { return r == '-' || r == '_' || r == '.' }

// Name normalises a package name: lower case, with one hyphen for each run of separators.
func Name(name string) string {
	name = strings.ToLower(name)
	if !strings.ContainsAny(name, "_.") && !strings.Contains(name, "--") {
		return name
	}
	return strings.Join(strings.FieldsFunc(name, isSeparator), "-")
}

// Allows reports whether a version, as text, satisfies the requirement. One that cannot be
// parsed is given the benefit of the doubt.
func (r Requirement) Allows(version string) bool {
	if len(r.Specifier) == 0 {
		return true
	}
	v, ok := pep440.Parse(version)
	return !ok || r.Specifier.Allows(v)
}
