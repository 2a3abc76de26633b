package mix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/version"
)

// A dependency is a tuple such as {:name, "~> 1.0", only: :test}, in a manifest or in a lock.
type dependency struct {
	app, requirement model.Text
	options          map[string]terms
	// computed says that a part which decides its fit is no literal, and conditional that code decides whether it counts.
	computed, conditional bool
}

// gitOptions must be in the lock as they are in the manifest, or Mix drops the pin.
var gitOptions = []string{"branch", "tag", "ref", "sparse", "subdir"}

// parseDependency reads a tuple. Resolve puts the value of a constant in its place.
func parseDependency(tuple terms, resolve func(terms) terms) (d dependency, ok bool) {
	items, _ := tuple.elements("{")
	if len(items) == 0 || len(items[0]) != 1 || items[0][0].kind != atom {
		return d, false
	}
	d.app, items = items[0][0].Text, items[1:]
	if len(items) > 0 && items[0][0].kind != label && !items[0][0].is(group, "[") {
		requirement, plain := resolve(items[0]).only(literal)
		d.requirement, d.computed = requirement.Text, !plain && !items[0][0].is(word, "nil")
		items = items[1:]
	}
	options, whole := keywords(items)
	for _, name := range append([]string{"git", "github", "hex", "repo", "organization"}, gitOptions...) {
		if value, given := options[name]; given {
			options[name] = resolve(value)
			whole = whole && options[name].text().Value != ""
		}
	}
	d.options, d.computed = options, d.computed || !whole
	return d, true
}

func (d dependency) option(name string) string { return d.options[name].text().Value }

func (d dependency) local() bool { return d.options["path"] != nil || isTrue(d.options["in_umbrella"]) }

func (d dependency) fromGit() bool { return d.options["git"] != nil || d.options["github"] != nil }

func (d dependency) url() string {
	if name := d.option("github"); name != "" {
		return "https://github.com/" + name + ".git"
	}
	return d.option("git")
}

func (d dependency) repo() string {
	if organization := d.option("organization"); organization != "" {
		return publicRepo + ":" + organization
	}
	return cmp.Or(d.option("repo"), publicRepo)
}

func (d dependency) model() model.Requirement {
	if d.fromGit() {
		return model.Requirement{Name: d.app, Wanted: model.Text{Value: gitSource(d.url(), d.options)}}
	}
	return model.Requirement{Name: d.app, Wanted: d.requirement}
}

// gitSource spells all that Mix compares of a repository.
func gitSource(url string, options map[string]terms) string {
	for _, name := range gitOptions {
		if value := options[name].text().Value; value != "" {
			url += " " + name + " " + value
		}
	}
	return url
}

// allows reports whether a requirement takes a version, and whether it could be read.
func allows(requirement, locked string) (allowed, read bool) {
	if requirement == "" || !version.IsSemVer(locked) { // which is reported as such
		return true, true
	}
	for alternative := range strings.SplitSeq(requirement, " or ") {
		all := true
		for comparison := range strings.SplitSeq(alternative, " and ") {
			holds, known := compare(comparison, locked)
			if !known {
				return false, false
			}
			all = all && holds
		}
		allowed = allowed || all
	}
	return allowed, true
}

// compare evaluates one comparison. With ~>, only the last number that is written may grow.
func compare(comparison, locked string) (holds, known bool) {
	operator, bound := version.CutOperator(comparison)
	numbers := version.Numbers(bound)
	if len(numbers) == 2 {
		bound = numbers[0] + "." + numbers[1] + ".0" + bound[len(numbers[0])+1+len(numbers[1]):]
	}
	if !version.IsSemVer(bound) {
		return false, false
	}
	order := version.SemVer.Compare(locked, bound)
	if fixed := len(numbers) - 1; operator == "~>" {
		return order >= 0 && slices.Equal(version.Numbers(locked)[:fixed], numbers[:fixed]), true
	}
	return version.Holds(operator, order)
}
