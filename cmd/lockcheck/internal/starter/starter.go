// Package starter writes a first configuration that fits a repository.
package starter

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

// Config returns the text of the configuration. It turns on only what holds already, so that it
// adds no finding, and leaves the next steps as comments.
func Config(s *engine.Snapshot) string {
	inputs.LoadAll(s)
	sections := []string{
		"# `lockcheck rules` lists the rules, and `lockcheck schema` describes every key of this file.\n" + found(s) + "version: 1\n",
		"# strict adds the opt-in rules, and also fails on warnings and unknowns.\npreset: standard\n",
		lockPresent(s), unreadable(s), notebooks(s), ownImages(s),
	}
	return strings.Join(slices.DeleteFunc(sections, func(section string) bool { return section == "" }), "\n")
}

func found(s *engine.Snapshot) string {
	kinds := map[string]bool{}
	for _, lock := range inputs.Locks.Get(s) {
		kinds[lock.Format+" locks"] = true
	}
	for _, ref := range inputs.References.Get(s) {
		kinds[string(ref.Kind)+"s"] = true
	}
	if len(kinds) == 0 {
		return ""
	}
	return "# These are checked with no further setting: " + strings.Join(slices.Sorted(maps.Keys(kinds)), ", ") + ".\n"
}

func lockPresent(s *engine.Snapshot) string {
	switch unlocked := inputs.Unlocked(s); {
	case len(unlocked) > 0:
		return fmt.Sprintf("# Not every manifest has a lock: %s has none. To ask for one:\n# enable: [lock-present]\n", strconv.Quote(unlocked[0].File.Path))
	case len(inputs.Locks.Get(s)) > 0:
		return "# Every manifest has a lock. This warns when one is added without, or a lock is deleted.\nenable: [lock-present]\n"
	}
	return ""
}

func unreadable(s *engine.Snapshot) string {
	var items strings.Builder
	for _, problem := range inputs.Problems(s) {
		if problem.Kind == engine.Malformed {
			fmt.Fprintf(&items, "#   - %s\n", glob(problem.Span.File.Path))
		}
	}
	if items.Len() == 0 {
		return ""
	}
	return "# These files cannot be read, which no baseline accepts. Exclude those that are broken on purpose.\n# exclude:\n" + items.String()
}

func notebooks(s *engine.Snapshot) string {
	const (
		why = "# Markers can be deleted, so only this setting makes the notebook checks a gate.\n"
		all = `{include: ["**/*.ipynb"], exclude: ["**/archive/**"]}`
	)
	selected := notebook.Selected(s)
	switch marked := notebook.Marked(s, selected); {
	case len(selected) == 0:
		return ""
	case len(marked) == 0:
		return "# To check that notebook outputs are fresh, run `lockcheck stamp --all-active`.\n" + why + "# settings:\n#   notebook: " + all + "\n"
	case len(marked) == len(selected):
		return why + "settings:\n  notebook: " + all + "\n"
	default:
		var items strings.Builder
		for _, f := range marked {
			fmt.Fprintf(&items, "      - %s\n", glob(f.Path))
		}
		return why + "settings:\n  notebook:\n    include:\n" + items.String()
	}
}

func ownImages(s *engine.Snapshot) string {
	for _, ref := range inputs.References.Get(s) {
		if ref.Kind == model.Image && !ref.Pinned() {
			return "# An image that this repository builds cannot be pinned by it. To say so:\n# ignore:\n" +
				"#   - {rule: tag-plus-digest, subject: \"registry.example/acme/*\", reason: built from this repository}\n"
		}
	}
	return ""
}

// glob returns the quoted glob that matches just one path. Go's escapes are YAML's too.
func glob(path string) string { return strconv.Quote(config.LiteralGlob(path)) }
