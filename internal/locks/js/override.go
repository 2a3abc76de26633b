package js

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A Step of a selector names a package, and perhaps only some of its versions.
type Step struct{ Name, Range string }

// An Override gives another spec to the dependencies that its selector names.
type Override struct {
	// Key is the selector as it is written. Parents are the dependents that it names, outermost first.
	Key     model.Text
	Parents []Step
	Step
	Spec model.Text
}

// Overrides are by the name of the package that they replace, and then in the order of the file.
type Overrides map[string][]Override

// ReadOverrides reads the overrides or resolutions of any tool, nested or flat. The manifest, which
// may be nil, gives the value of "$NAME".
func ReadOverrides(node *tree.Node, root *Manifest) Overrides {
	o := Overrides{}
	o.read(node, nil, root)
	return o
}

func (o Overrides) read(node *tree.Node, parents []Step, root *Manifest) {
	for _, member := range node.Members() {
		key := member.Key()
		if key.Value == "." || strings.HasPrefix(key.Value, "//") {
			continue
		}
		steps := slices.Concat(parents, parseSelector(key.Value))
		last := len(steps) - 1
		if spec := cmp.Or(member.Get("."), member); spec.Kind() != tree.Map {
			o[steps[last].Name] = append(o[steps[last].Name], Override{key, steps[:last], steps[last], root.Dereference(spec.Text())})
		}
		o.read(member, steps, root)
	}
}

// Dereference replaces "$NAME" with the spec that the manifest, which may be nil, has for that dependency.
func (m *Manifest) Dereference(spec model.Text) model.Text {
	if name, refers := strings.CutPrefix(spec.Value, "$"); refers {
		for _, section := range []Section{Dev, Optional, Prod, Peer} {
			if own := m.Setting(section.String(), name); own != nil {
				return model.Text{Value: own.Value(), Span: spec.Span}
			}
		}
	}
	return spec
}

// parseSelector splits "b@^1", "a/b", "**/b" or "a@1>b". It returns at least one step.
func parseSelector(selector string) []Step {
	for i := 1; i < len(selector); i++ {
		if selector[i] == '>' && !strings.Contains(" |@", selector[i-1:i]) { // and not part of a range
			name, wanted := SplitDescriptor(selector[:i])
			return append([]Step{{name, wanted}}, parsePath(selector[i+1:])...)
		}
	}
	return parsePath(selector)
}

func parsePath(rest string) []Step {
	var steps []Step
	for more := true; more; {
		var scope, step string
		if step, rest, more = strings.Cut(rest, "/"); more && strings.HasPrefix(step, "@") {
			scope = step + "/"
			step, rest, more = strings.Cut(rest, "/")
		}
		name, wanted, _ := strings.Cut(step, "@")
		if wanted = strings.TrimPrefix(wanted, "npm:"); more && strings.Contains(wanted, ":") && !strings.HasPrefix(wanted, "workspace:") {
			wanted, more = wanted+"/"+rest, false // the rest is a path or a URL
		}
		if name != "**" || !more {
			steps = append(steps, Step{scope + name, wanted})
		}
	}
	return steps
}

// OverrideTarget returns the name that a selector is about.
func OverrideTarget(selector string) string {
	steps := parseSelector(selector)
	return steps[len(steps)-1].Name
}

// Sorted returns all overrides in the order of their file.
func (o Overrides) Sorted() []Override {
	var all []Override
	for _, overrides := range o {
		all = append(all, overrides...)
	}
	slices.SortFunc(all, func(a, b Override) int { return cmp.Compare(a.Key.Span.Start, b.Key.Span.Start) })
	return all
}

// For returns those that may replace one of a project's own dependencies.
func (o Overrides) For(project *Manifest, d Dependency) []Override {
	return slices.DeleteFunc(slices.Clone(o[d.Name.Value]), func(override Override) bool {
		parents := override.Parents
		return len(parents) > 0 && parents[len(parents)-1].Name != project.Name.Value || !MayOverlap(override.Range, d.Spec.Value)
	})
}

// Replace reports whether any may replace one of a project's own dependencies.
func (o Overrides) Replace(project *Manifest, d Dependency) bool { return len(o.For(project, d)) > 0 }

// Unmet returns the requirement for an override that a lock does not follow. Locked may be nil.
func (o Override) Unmet(locked *model.Package) model.Requirement {
	d := Dependency{Name: model.Text{Value: o.Name, Span: o.Key.Span}, Spec: o.Spec}
	r := d.requirement()
	if r.Fit = model.Absent; locked != nil {
		r.Fit, r.Locked = model.Unsatisfied, describe(locked, d)
	}
	return r
}
