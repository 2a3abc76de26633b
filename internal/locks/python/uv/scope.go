package uv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// comparePython compares the Pythons that all members allow with those that the lock is for.
func (d *drift) comparePython() []model.Requirement {
	var all []string
	var culprit model.Text
	solver, locked := pep508.Solver{}, d.lock.requiresPython
	for _, p := range d.members {
		text := cmp.Or(p.Root.Get("project"), p.Root).Get("requires-python").Text()
		if text.Value == "" {
			continue
		}
		all = append(all, text.Value)
		if culprit.Value == "" || !solver.Implies(d.solver.Within, pep508.Python(text.Value)) {
			culprit = text
		}
	}
	wanted := strings.Join(all, ",")
	if wanted == "" || locked.Value == "" || wanted == locked.Value {
		return nil
	}
	// uv compares only the two ends of the range, and its first releases recorded only the lower.
	unrecorded := []string{"!="}
	if d.lock.revision == 0 && !strings.ContainsAny(locked.Value, "<*") {
		unrecorded, wanted = append(unrecorded, "<"), strings.ReplaceAll(wanted, "~=", ">=")
	}
	covered := []*pep508.Condition{d.solver.Within}
	for clause := range strings.SplitSeq(wanted, ",") {
		if slices.ContainsFunc(unrecorded, func(operator string) bool { return strings.Contains(clause, operator) }) {
			covered = append(covered, pep508.Python(clause))
		}
	}
	r := changed("python", culprit, locked)
	switch {
	case solver.Same(pep508.Python(wanted), pep508.And(covered...)):
		return nil
	case !solver.Implies(pep508.Python(wanted), pep508.Python(withoutGaps(locked.Value))):
		r.Fit, r.Locked = model.Unsatisfied, model.Text{Value: "packages only for " + locked.Value, Span: locked.Span}
	}
	return []model.Requirement{r}
}

func withoutGaps(specifier string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(specifier, ","), func(clause string) bool { return strings.Contains(clause, "!=") }), ",")
}

// joined spells a list as one value, at the place of its first item.
func joined(list []model.Text, separator string) model.Text {
	var whole model.Text
	values := make([]string, len(list))
	for i, text := range list {
		values[i], whole.Span = text.Value, whole.Span.Or(text.Span)
	}
	whole.Value = strings.Join(values, separator)
	return whole
}

// compareEnvironments compares a setting that lists markers. uv records none that always holds.
func (d *drift) compareEnvironments(setting string, recorded []model.Text) []model.Requirement {
	wanted := slices.DeleteFunc(tree.Texts(d.root.Tool("uv").Get(setting).OneOrMany()), func(marker model.Text) bool {
		return d.solver.Implies(nil, pep508.ParseCondition(marker.Value))
	})
	same := func(a, b model.Text) bool {
		return d.solver.Same(pep508.ParseCondition(a.Value), pep508.ParseCondition(b.Value))
	}
	was := joined(recorded, ", ")
	switch {
	case slices.EqualFunc(wanted, recorded, same):
		return nil
	case len(wanted) == 0:
		return []model.Requirement{d.unset(setting, was)}
	}
	was.Value = cmp.Or(was.Value, "the default")
	return []model.Requirement{changed(setting, joined(wanted, ", "), was)}
}

// conflicts spells each set of extras and groups that exclude each other. Items belong to owner unless they say otherwise.
func conflicts(list *tree.Node, owner string) []model.Text {
	var sets []model.Text
	for _, set := range list.Items() {
		var items []string
		var first model.Text
		for _, item := range set.Items() {
			name := pep508.Name(cmp.Or(item.Get("package").Value(), owner))
			if extra := item.Get("extra"); extra != nil {
				name += "[" + pep508.Name(extra.Value()) + "]"
			} else if group := item.Get("group"); group != nil {
				name += ":" + pep508.Name(group.Value())
			}
			items, first.Span = append(items, name), first.Span.Or(cmp.Or(item.Get("extra"), item.Get("group"), item.Get("package")).Span())
		}
		slices.Sort(items)
		sets = append(sets, model.Text{Value: "the conflict of " + strings.Join(slices.Compact(items), " and "), Span: first.Span})
	}
	return sets
}

func (d *drift) compareConflicts() []model.Requirement {
	var wanted []model.Text
	for _, p := range d.members {
		wanted = append(wanted, conflicts(p.Tool("uv").Get("conflicts"), p.Name.Value)...)
	}
	recorded := d.lock.conflicts
	requirements := beyond(wanted, recorded, model.Absent)
	// uv adds a set for each group that includes one in conflict.
	if hasGroup := func(set model.Text) bool { return strings.Contains(set.Value, ":") }; slices.ContainsFunc(wanted, hasGroup) {
		recorded = slices.DeleteFunc(slices.Clone(recorded), hasGroup)
	}
	if len(requirements) > 0 {
		return requirements
	}
	return beyond(recorded, wanted, model.Withdrawn)
}

// beyond presents, as warnings, the texts that others lacks.
func beyond(texts, others []model.Text, fit model.Fit) []model.Requirement {
	known := valuesOf(others)
	var requirements []model.Requirement
	for _, text := range texts {
		if !known[text.Value] {
			requirements = append(requirements, model.Requirement{Name: text, Fit: fit, Soft: true})
		}
	}
	return requirements
}

func valuesOf(texts []model.Text) map[string]bool {
	values := make(map[string]bool, len(texts))
	for _, text := range texts {
		values[text.Value] = true
	}
	return values
}

// differences presents what is wanted and not recorded, and the reverse. Each name follows a prefix.
func differences(prefix string, wanted, recorded []model.Text) []model.Requirement {
	all := append(beyond(wanted, recorded, model.Absent), beyond(recorded, wanted, model.Withdrawn)...)
	for i := range all {
		all[i].Name.Value = prefix + all[i].Name.Value
	}
	return all
}
