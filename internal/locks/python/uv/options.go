package uv

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// An option is a setting that a lock records under [options] unless it has its default.
type option struct {
	setting, recordedAs string
	// defaults are the spellings of its default, the usual one first.
	defaults []string
	same     func(wanted, recorded string) bool
}

var options = []option{
	{"resolution", "resolution-mode", []string{"highest"}, strings.EqualFold},
	{"prerelease", "prerelease-mode", []string{"if-necessary-or-explicit", "if-necessary"}, strings.EqualFold},
	{"fork-strategy", "fork-strategy", []string{"requires-python"}, strings.EqualFold},
	{"exclude-newer", "exclude-newer", []string{"false"}, sameCutoff},
	{"prerelease-package", "prerelease-package", nil, strings.EqualFold},
	{"exclude-newer-package", "exclude-newer-package", nil, sameCutoff},
}

// A choice is the value of an option, or of one package in an option that is a table.
type choice struct {
	name  string
	value model.Text
}

// choices returns what a node says of an option, leaving out a default.
func (o option) choices(node *tree.Node) []choice {
	if node.Kind() != tree.Map {
		if node == nil || slices.Contains(o.defaults, node.Value()) {
			return nil
		}
		return []choice{{o.setting, node.Text()}}
	}
	var all []choice
	for _, member := range node.Members() {
		value := cmp.Or(member.Get("span"), member.Get("timestamp"), member)
		all = append(all, choice{o.setting + "." + pep508.Name(member.Key().Value), value.Text()})
	}
	return all
}

func readOptions(table *tree.Node) map[string][]choice {
	recorded := map[string][]choice{}
	for _, o := range options {
		recorded[o.setting] = o.choices(cmp.Or(table.Get(o.recordedAs+"-span"), table.Get(o.recordedAs)))
	}
	return recorded
}

// compareOptions compares the settings that steer the resolver with those that the lock was made under.
func (d *drift) compareOptions() []model.Requirement {
	var requirements []model.Requirement
	for _, o := range options {
		node := d.settings.Get(o.setting)
		if node == nil && d.nearby.Get(o.setting) != nil {
			continue
		}
		recorded := map[string]model.Text{}
		for _, was := range d.lock.options[o.setting] {
			recorded[was.name] = was.value
		}
		for _, wanted := range o.choices(node) {
			was := recorded[wanted.name]
			pkg, limited := strings.CutPrefix(wanted.name, "exclude-newer-package.")
			if idle := limited && was.Value == "" && d.lock.index[pkg] == nil; !idle && !o.same(wanted.value.Value, was.Value) {
				was.Value = cmp.Or(was.Value, "the default")
				requirements = append(requirements, changed(wanted.name, wanted.value, was))
			}
			delete(recorded, wanted.name)
		}
		for _, was := range d.lock.options[o.setting] {
			if _, left := recorded[was.name]; left {
				requirements = append(requirements, d.unset(was.name, was.value))
			}
		}
	}
	return requirements
}

// changed presents a setting that the lock recorded otherwise.
func changed(name string, wanted, recorded model.Text) model.Requirement {
	return model.Requirement{Name: model.Text{Value: name, Span: wanted.Span}, Wanted: wanted, Fit: model.Restated, Recorded: recorded}
}

// unset presents a setting that only the lock has.
func (d *drift) unset(name string, recorded model.Text) model.Requirement {
	return model.Requirement{
		Name: model.Text{Value: name, Span: recorded.Span}, Fit: model.Withdrawn,
		Message: "the lock was made with " + name + " " + recorded.Value + ", which " + d.root.File.Path + " does not set",
	}
}

// sameCutoff compares two values of exclude-newer: instants, lengths of time, or false. uv keeps a
// lock that was made for an earlier instant.
func sameCutoff(wanted, recorded string) bool {
	if wanted == recorded || recorded == "" || wanted == "false" || recorded == "false" {
		return wanted == recorded
	}
	was, err := time.Parse(time.RFC3339, recorded)
	if day, notDay := time.Parse(time.DateOnly, wanted); notDay == nil {
		// uv records the end of that day in the time zone where it ran.
		return err == nil && was.Sub(day.AddDate(0, 0, 1)) <= 12*time.Hour
	}
	if instant, notInstant := time.Parse(time.RFC3339, wanted); notInstant == nil {
		return err == nil && !instant.Before(was)
	}
	return spellLength(wanted) == spellLength(recorded)
}

// spellLength keeps the numbers of a length of time, each with the initial of its unit, so that
// "1 day 12 hours" and "P1DT12H" are both "1d12h".
func spellLength(text string) string {
	var short []byte
	counted := false
	for _, c := range []byte(strings.ToLower(text)) {
		if digit := '0' <= c && c <= '9'; digit || counted && c != ' ' {
			short, counted = append(short, c), digit
		}
	}
	return string(short)
}
