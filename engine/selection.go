package engine

import (
	"errors"
	"fmt"
	"slices"
)

// ErrNoRule says that a selection leaves nothing to run.
var ErrNoRule = errors.New("no rule is selected")

// A Preset is the set of rules from which a selection starts.
type Preset string

// The presets.
const (
	Standard Preset = "standard" // every rule that is not opt-in
	Strict   Preset = "strict"   // every rule
	None     Preset = "none"     // no rule
)

// A Selection chooses rules by name, code, alias or category.
type Selection struct {
	Preset Preset
	// Changes apply in order: the configuration's, then the command line's.
	Changes []Change
	// Only narrows the result, and turns on the rules that it names one by one.
	Only []string
}

// A Change turns rules on and off. A rule's own name wins over its category's, and where both
// lists have the same, Disable wins.
type Change struct {
	Enable, Disable []string
}

// selector works out which rules a job runs.
type selector struct {
	job   Job
	on    map[*Rule]bool
	named map[*Rule]bool
}

func selectRules(job Job) ([]*Rule, error) {
	s := selector{job: job, on: map[*Rule]bool{}, named: map[*Rule]bool{}}
	for _, rule := range job.Registry.rules {
		s.on[rule] = job.Selection.Preset != None && s.usual(rule)
	}
	for _, change := range job.Selection.Changes {
		if err := s.apply(change); err != nil {
			return nil, err
		}
	}
	if err := s.narrow(job.Selection.Only); err != nil {
		return nil, err
	}

	var rules []*Rule
	for _, rule := range job.Registry.rules {
		lacking := job.lacks(rule.Needs)
		switch {
		case s.on[rule] && lacking == "":
			rules = append(rules, rule)
		case s.on[rule] && s.named[rule]:
			return nil, fmt.Errorf("rule %s needs %s", rule.Name, lacking)
		}
	}
	if len(rules) == 0 {
		return nil, ErrNoRule
	}
	return rules, nil
}

// usual reports whether a rule comes along with its category.
func (s selector) usual(rule *Rule) bool {
	return !rule.OptIn || s.job.Selection.Preset == Strict || rule.OnWhen != nil && rule.OnWhen(s.job.Snapshot)
}

func (s selector) apply(change Change) error {
	enabled, enabledByName, err := s.resolve(change.Enable)
	if err != nil {
		return err
	}
	disabled, disabledByName, err := s.resolve(change.Disable)
	if err != nil {
		return err
	}
	for _, rule := range enabled {
		s.on[rule] = s.on[rule] || s.usual(rule)
	}
	for _, rule := range disabled {
		s.on[rule] = s.on[rule] && rule.Mandatory
	}
	for _, rule := range enabledByName {
		s.on[rule], s.named[rule] = true, true
	}
	for _, rule := range disabledByName {
		if rule.Mandatory {
			return fmt.Errorf("rule %s cannot be disabled; exclude the path instead", rule.Name)
		}
		s.on[rule] = false
	}
	return nil
}

func (s selector) narrow(only []string) error {
	if len(only) == 0 {
		return nil
	}
	kept, keptByName, err := s.resolve(only)
	if err != nil {
		return err
	}
	for rule, on := range s.on {
		s.on[rule] = slices.Contains(kept, rule) && (on || s.job.Selection.Preset == None && s.usual(rule))
	}
	for _, rule := range keptByName {
		s.on[rule], s.named[rule] = true, true
	}
	return nil
}

// resolve returns all rules that names stand for, and those of them that are named one by one.
func (s selector) resolve(names []string) (all, byName []*Rule, err error) {
	for _, name := range names {
		if rule := s.job.Registry.Rule(name); rule != nil {
			byName = append(byName, rule)
		}
	}
	all, err = s.job.Registry.Resolve(names)
	return all, byName, err
}
