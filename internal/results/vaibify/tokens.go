package vaibify

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// maxExpansion bounds a declared path, so that a long value used many times cannot use up memory.
const maxExpansion = 4096

// eachToken calls visit with the offsets of each pair of braces that holds no other.
func eachToken(text string, visit func(start, end int)) {
	open := -1
	for i := range len(text) {
		switch {
		case text[i] == '{':
			open = i
		case text[i] == '}' && open >= 0:
			visit(open, i+1)
			open = -1
		}
	}
}

func tokensOf(text model.Text) []model.Text {
	var tokens []model.Text
	eachToken(text.Value, func(start, end int) { tokens = append(tokens, text.Slice(start, end)) })
	return tokens
}

// replaceTokens replaces, in one pass, each token for whose name there is a value.
func replaceTokens(text string, value func(name string) (string, bool)) string {
	var out strings.Builder
	from := 0
	eachToken(text, func(start, end int) {
		if replacement, ok := value(text[start+1 : end-1]); ok {
			out.WriteString(text[from:start])
			out.WriteString(replacement)
			from = end
		}
	})
	return out.String() + text[from:]
}

// isStepToken tells {step:id.stem} and {Step01.stem} from braces that are the shell's.
func isStepToken(token model.Text) bool {
	step, _, hasStem := strings.Cut(token.Value, ".")
	digits, numbered := strings.CutPrefix(step, "{Step")
	return hasStem && (strings.HasPrefix(step, "{step:") || numbered && digits != "" && strings.Trim(digits, "0123456789") == "")
}

// substitute fills a declared path with the project's top-level strings.
func (r *projectReader) substitute(written model.Text) model.Text {
	budget := maxExpansion
	written.Value = replaceTokens(written.Value, func(name string) (string, bool) {
		value, ok := r.root.Get(name).Value(), r.root.Get(name).Kind() == tree.String
		switch name {
		case "sFigureType":
			value, ok = r.FigureType, true
		case "sPlotDirectory":
			value, ok = r.PlotDir, r.PlotDir != ""
		}
		budget -= len(value)
		return value, ok && budget >= 0
	})
	return written
}

func (r *projectReader) indexOutputs() {
	r.outputs = map[string]Path{}
	for i, step := range r.Steps {
		for stem, output := range step.stems() {
			r.outputs["step:"+step.ID.Value+"."+stem] = output
			r.outputs[fmt.Sprintf("Step%02d.%s", i+1, stem)] = output
		}
	}
}

// stems names the outputs for tokens. Those that share a stem are told apart by their first directory.
func (s *Step) stems() map[string]Path {
	outputs := slices.DeleteFunc(slices.Clone(s.Outputs), func(o Output) bool { return o.Section == "" })
	counts := map[string]int{}
	for _, output := range outputs {
		counts[stemOf(output.Written.Value)]++
	}
	stems := map[string]Path{}
	for _, output := range outputs {
		stem := stemOf(output.Written.Value)
		if counts[stem] > 1 {
			if dir, _, found := strings.Cut(output.Written.Value, "/"); found && dir != "" {
				stem = dir + "_" + stem
			}
			stem = strings.Map(wordCharacter, stem)
		}
		stems[stem] = output.Path
	}
	return stems
}

// stemOf returns a base name less its last extension. Leading dots start none.
func stemOf(name string) string {
	base := path.Base(name)
	return strings.TrimSuffix(base, path.Ext(strings.TrimLeft(base, ".")))
}

func wordCharacter(c rune) rune {
	if c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' {
		return c
	}
	return '_'
}

// Expand replaces the tokens of a command, for a repository that is mounted at root. It does not
// quote. Braces that are no token stay, and so does a token that has no value: see [Project.Dangling].
func (p *Project) Expand(command, root string) string {
	return replaceTokens(command, func(name string) (string, bool) {
		switch name {
		case "sRepoRoot":
			return root, true
		case "sPlotDirectory":
			return path.Join(root, p.PlotDir), p.PlotDir != ""
		case "sFigureType":
			return strings.ToLower(p.FigureType), true
		case "iNumberOfCores":
			return strconv.FormatInt(p.Cores, 10), true
		}
		output := p.outputs[name]
		return path.Join(root, output.Path), output.Path != ""
	})
}

// A DanglingToken is a step token that names no declared output.
type DanglingToken struct {
	model.Text
	// Step is the step that it names, or nil if there is none.
	Step *Step
	// Stems are those that the step does declare, sorted.
	Stems []string
}

// Dangling returns the step tokens, in all commands, that resolve to nothing.
func (p *Project) Dangling() []DanglingToken {
	named := map[string]DanglingToken{}
	for i, step := range p.Steps {
		target := DanglingToken{Step: step}
		for stem := range step.stems() {
			target.Stems = append(target.Stems, stem)
		}
		slices.Sort(target.Stems)
		named["{step:"+step.ID.Value], named[fmt.Sprintf("{Step%02d", i+1)] = target, target
	}
	var found []DanglingToken
	for _, step := range p.Steps {
		for _, command := range step.Commands {
			for _, token := range tokensOf(command.Text) {
				if _, known := p.outputs[strings.Trim(token.Value, "{}")]; !known && isStepToken(token) {
					name, _, _ := strings.Cut(token.Value, ".")
					dangling := named[name]
					dangling.Text = token
					found = append(found, dangling)
				}
			}
		}
	}
	return found
}
