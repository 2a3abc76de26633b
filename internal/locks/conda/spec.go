// Package conda has what pixi and conda-lock share: match specs, the names of package files, and
// environment.yml.
package conda

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// A Spec asks for a package, as in "channel::name >=1.2,<2 build".
type Spec struct {
	// Name is in lower case.
	Name model.Text
	// Range is all that follows the name.
	Range model.Text
	// Conditional says that it counts only in some cases, which a lock does not show.
	Conditional bool
}

// ParseSpec reads a match spec.
func ParseSpec(text model.Text) Spec {
	text = text.Trim()
	if _, rest, found := text.Cut("::"); found {
		text = rest
	}
	end := strings.IndexAny(text.Value, " =<>!~[;")
	if end < 0 {
		end = len(text.Value)
	}
	spec := Spec{Name: text.Slice(0, end), Range: text.Slice(end, len(text.Value)).Trim()}
	spec.Name.Value = strings.ToLower(spec.Name.Value)
	spec.Conditional = strings.Contains(spec.Range.Value, "when") || strings.Contains(spec.Range.Value, ";") ||
		strings.ContainsAny(spec.Name.Value, "*/{$") // a pattern, URL or template
	return spec
}

// Implicit reports whether a lock may lack a package that parent depends on: a virtual package, or
// the pip that some solvers add to Python.
func Implicit(parent, name string) bool {
	return strings.HasPrefix(name, "__") || parent == "python" && name == "pip"
}

// Against judges the spec by the package that one platform has for it, which may be nil.
func (s Spec) Against(pkg *model.Package, platform string) model.Requirement {
	r := model.Requirement{Name: s.Name, Wanted: s.Range, Condition: platform}
	switch {
	case s.Conditional || Implicit("", s.Name.Value):
	case pkg == nil:
		r.Fit = model.Absent
	case !s.Allows(pkg.Version.Value):
		r.Fit, r.Locked = model.Unsatisfied, pkg.Version
	}
	return r
}

// Allows reports whether a version is in range. It judges only versions made of numbers, which conda
// orders as PEP 440 does, and gives any other the benefit of the doubt.
func (s Spec) Allows(version string) bool {
	if s.Range.Value == "" || strings.Trim(version, "0123456789.") != "" || strings.ContainsAny(s.Range.Value, "[(") {
		return true
	}
	v, ok := pep440.Parse(version)
	return !ok || slices.ContainsFunc(strings.Split(versionPart(s.Range.Value), "|"), func(alternative string) bool {
		clauses := strings.Split(alternative, ",")
		for i, clause := range clauses {
			clauses[i] = translate(clause)
		}
		specifier, err := pep440.ParseSpecifier(strings.Join(clauses, ","))
		return err != nil || specifier.Allows(v)
	})
}

// versionPart drops spaces and the build string, which follows a space or an equals sign.
func versionPart(text string) string {
	var part strings.Builder
	ended := false // the last character may end a version
	for i, c := range text {
		switch {
		case ended && (c == '=' || c == ' ' && strings.IndexAny(strings.TrimLeft(text[i:], " "), ",|") != 0):
			return part.String()
		case c != ' ':
			part.WriteRune(c)
			ended = !strings.ContainsRune("=<>!~,|", c)
		}
	}
	return part.String()
}

// translate spells one clause as PEP 440 does. A bare version counts as a prefix, as tools differ.
func translate(clause string) string {
	version := strings.TrimLeft(clause, "=<>!~")
	operator, stem := clause[:len(clause)-len(version)], strings.TrimRight(version, ".*")
	switch wildcard := stem != version; {
	case stem == "":
		return ""
	case operator == "" || operator == "=" || operator == "==" && wildcard:
		return "==" + stem + ".*"
	case operator == "!=" && wildcard:
		return "!=" + stem + ".*"
	case wildcard && operator != ">=" && operator != "<":
		return ""
	}
	return operator + stem
}
