package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Registry is a checked set of rules.
type Registry struct {
	rules      []*Rule
	byName     map[string]*Rule // by lower-case name, code and alias
	categories []string
}

// NewRegistry checks that the rules are complete and their names distinct. It keeps their order.
func NewRegistry(rules ...*Rule) (*Registry, error) {
	r := &Registry{rules: rules, byName: map[string]*Rule{}}
	for _, rule := range rules {
		if err := rule.validate(); err != nil {
			return nil, fmt.Errorf("rule %s %s: %w", rule.Code, rule.Name, err)
		}
		for _, name := range append([]string{rule.Name, rule.Code}, rule.Aliases...) {
			if other := r.Rule(name); other != nil {
				return nil, fmt.Errorf("rules %s and %s are both called %s", other.Code, rule.Code, name)
			}
			r.byName[strings.ToLower(name)] = rule
		}
		if !slices.Contains(r.categories, rule.Category) {
			r.categories = append(r.categories, rule.Category)
		}
	}
	for _, category := range r.categories {
		if rule := r.Rule(category); rule != nil {
			return nil, fmt.Errorf("rule %s has the name of the category %s", rule.Code, category)
		}
	}
	return r, nil
}

func (r *Rule) validate() error {
	switch {
	case r.Code == "" || r.Name == "" || r.Category == "":
		return errors.New("it needs a code, a name and a category")
	case r.Summary == "" || r.Doc == "":
		return errors.New("it needs a summary and a page")
	case r.Severity != Error && r.Severity != Warning:
		return errors.New("its severity must be error or warning")
	case r.Run == nil && r.Review == nil:
		return errors.New("it has nothing to run")
	}
	return nil
}

// Rules returns all rules. Do not change the slice.
func (r *Registry) Rules() []*Rule { return r.rules }

// Categories returns the categories, in the order of their first rules.
func (r *Registry) Categories() []string { return r.categories }

// Rule returns the rule with a name, code or alias, in any letter case, or nil.
func (r *Registry) Rule(name string) *Rule { return r.byName[strings.ToLower(name)] }

// Settings returns each setting that a rule lists, once.
func (r *Registry) Settings() []*Setting {
	var settings []*Setting
	for _, rule := range r.rules {
		for _, setting := range rule.Settings {
			if !slices.Contains(settings, setting) {
				settings = append(settings, setting)
			}
		}
	}
	return settings
}

// Resolve returns the rules that names stand for. A category stands for all of its rules.
func (r *Registry) Resolve(names []string) ([]*Rule, error) {
	var rules []*Rule
	for _, name := range names {
		before := len(rules)
		named := r.Rule(name)
		for _, rule := range r.rules {
			if rule == named || strings.EqualFold(rule.Category, name) {
				rules = append(rules, rule)
			}
		}
		if len(rules) == before {
			return nil, fmt.Errorf("unknown rule %q; %s", name, Suggest(name, r.names()))
		}
	}
	return rules, nil
}

func (r *Registry) names() []string {
	names := slices.Clone(r.categories)
	for _, rule := range r.rules {
		names = append(names, rule.Name, rule.Code)
	}
	return names
}
