package gitlab

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// signature is the same for two uses of a file with the same values.
func signature(file *engine.File, values expand.Definitions) string {
	parts := []string{file.Path}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		parts = append(parts, name, values[name].Value)
	}
	return strings.Join(parts, "\x00")
}

// passed returns the inputs that an include gives. They may draw on outer, those of the file that holds it.
func passed(inputs *tree.Node, outer expand.Definitions) expand.Definitions {
	const maxValue = 4096
	given := expand.Definitions{}
	for _, input := range inputs.Members() {
		text := input.Text()
		for start, end := range script.Delimited(input.Value(), "$[[", "]]") {
			use := input.Value()[start:end]
			switch value := outer[strings.TrimSpace(use[len("$[["):len(use)-len("]]")])]; {
			case value.Value == "" || len(text.Value) > maxValue:
			case use == input.Value():
				text = value
			default:
				text.Value = strings.Replace(text.Value, use, value.Value, 1)
			}
		}
		given[input.Key().Value] = text
	}
	return given
}

// defineInputs records and returns the inputs of one inclusion of a file, as variables named inputs.NAME.
func (l *loader) defineInputs(file *engine.File, declared *tree.Node, given expand.Definitions) expand.Definitions {
	set := expand.Definitions{}
	for _, input := range declared.Members() {
		name, value := "inputs."+input.Key().Value, cmp.Or(given[input.Key().Value], input.Get("default").Text())
		set[name] = value
		if other, ok := l.inputs[name]; ok && other.Value != value.Value {
			value.Value = ""
		}
		l.inputs[name] = value
	}
	l.inputSets[file] = append(l.inputSets[file], set)
	return set
}

// inputsOf returns the inputs of each job that one definition makes: one for each inclusion of the files that it lies in.
func (l *loader) inputsOf(job layers) []expand.Definitions {
	all := []expand.Definitions{l.inputs}
	seen := map[*engine.File]bool{}
	for _, layer := range slices.Backward(job) {
		file := layer.Span().File
		sets := l.inputSets[file]
		if seen[file] || len(sets) == 0 || len(sets[0]) == 0 {
			continue
		}
		if l.steps += len(all) * len(sets) * len(l.inputs); len(all)*len(sets) > maxRuns || !l.spend() {
			return []expand.Definitions{l.inputs}
		}
		var next []expand.Definitions
		for _, inputs := range all {
			for _, set := range sets {
				next = append(next, overlaid(inputs, set))
			}
		}
		all, seen[file] = next, true
	}
	return all
}

func overlaid(base, over expand.Definitions) expand.Definitions {
	joined := maps.Clone(base)
	maps.Copy(joined, over)
	return joined
}
