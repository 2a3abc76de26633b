package engine

import (
	"errors"
	"fmt"
	"maps"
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
	// Only narrows the result, and turns on the rules that it names one by one, if they are on for no path.
	Only []string
}

// A Change turns rules on and off. A rule's own name wins over its category's, and where both
// lists have the same, Disable wins.
type Change struct {
	Enable, Disable []string
	// Paths has globs for the files in whose findings the change holds. With none it holds for all.
	Paths []string
}

// A PathSeverity is [Job.Severity] for the findings in some files.
type PathSeverity struct {
	// Paths has globs, for [MatchAny].
	Paths    []string
	Severity map[*Rule]Severity
}

// selector works out which rules are on.
type selector struct {
	job   Job
	on    map[*Rule]bool
	named map[*Rule]bool
}

func newSelector(job Job) selector {
	s := selector{job: job, on: map[*Rule]bool{}, named: map[*Rule]bool{}}
	for _, rule := range job.Registry.rules {
		s.on[rule] = job.Selection.Preset != None && s.usual(rule)
	}
	return s
}

// merge applies a change that holds for only some paths, and lets keep say which rules are then on.
func (s selector) merge(change Change, keep func(elsewhere, there bool) bool) error {
	if len(change.Paths) == 0 {
		return s.apply(change)
	}
	elsewhere := maps.Clone(s.on)
	err := s.apply(change)
	for rule, there := range s.on {
		s.on[rule] = keep(elsewhere[rule], there)
	}
	return err
}

// runnable returns the rules that are on and whose needs are met.
func (s selector) runnable() ([]*Rule, error) {
	var rules []*Rule
	for _, rule := range s.job.Registry.rules {
		lacking := s.job.lacks(rule.Needs)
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
