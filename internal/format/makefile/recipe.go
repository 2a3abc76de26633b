package makefile

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/script"
)

// A Recipe is what make runs for one target.
type Recipe struct {
	Target string
	// Shells has one entry for each shell that is started.
	Shells []Shell
	// Shell is the program, and Flags its options.
	Shell string
	Flags []string
	Env   map[string]model.Word
}

// A Shell is one line of a recipe or, under .ONESHELL, all of them.
type Shell struct {
	Source *script.Source
	// Ignored says that make carries on if it fails.
	Ignored, Conditional bool
}

// Targets returns every target, in the order of the files.
func (r *Run) Targets() []string { return r.targets }

// DefaultGoal returns the target that make takes when it is given none.
func (r *Run) DefaultGoal() string {
	if r.variables[".DEFAULT_GOAL"] != nil {
		return strings.TrimSpace(r.value(".DEFAULT_GOAL"))
	}
	for _, target := range r.targets {
		if !strings.Contains(target, "%") && (target[0] != '.' || strings.Contains(target, "/")) {
			return target
		}
	}
	return ""
}

// Make hands run the recipes of a target's prerequisites and then its own, leaving out those made before.
func (r *Run) Make(target string, run func(Recipe)) {
	if r.made[target] || r.depth >= maxDepth/2 || !r.spend(referenceCost) {
		return
	}
	r.made[target] = true
	r.depth++
	defer func() { r.depth-- }()

	rules, matched := r.rulesFor(target)
	var prerequisites []string
	var lines []recipeLine
	for _, rule := range rules {
		for _, assignment := range rule.assignments {
			outer, exported := r.variables, r.exported
			r.variables = maps.Clone(outer)
			r.spend(len(outer) * referenceCost / 8)
			defer func() { r.variables, r.exported = outer, exported }()
			r.assign(assignment, false)
		}
		for _, prerequisite := range rule.prerequisites {
			if prerequisite != "|" {
				prerequisites = append(prerequisites, strings.Replace(prerequisite, "%", matched, 1))
			}
		}
		lines = append(lines, *rule.recipe...)
	}
	for _, prerequisite := range prerequisites {
		r.Make(prerequisite, run)
	}
	if len(lines) > 0 {
		if recipe := r.recipe(target, matched, prerequisites, lines); r.Problem == nil {
			run(recipe)
		}
	}
}

// rulesFor returns the rules of a target, and what % stands for in them.
func (r *Run) rulesFor(target string) ([]*rule, string) {
	rules := r.rules[target]
	if slices.ContainsFunc(rules, func(rule *rule) bool { return len(*rule.recipe) > 0 }) || strings.Contains(target, "$") {
		return rules, unknown("stem")
	}
	r.spend(len(r.patterns))
	for _, pattern := range r.patterns {
		if matched, ok := stem(pattern.target, target); ok && len(*pattern.recipe) > 0 && (pattern.target != "%" || rules == nil && r.depth == 1) {
			return append(slices.Clip(rules), pattern), matched
		}
	}
	return rules, unknown("stem")
}

func (r *Run) recipe(target, matched string, prerequisites []string, lines []recipeLine) Recipe {
	target = strings.Replace(target, "%", matched, 1)
	all := strings.Join(prerequisites, " ")
	first, _, _ := strings.Cut(all, " ")
	for _, automatic := range [][2]string{{"@", target}, {"@D", path.Dir(target)}, {"*", matched}, {"<", first}, {"^", all}} {
		defer r.bind(automatic[0], automatic[1])()
	}
	r.at = lines[0].span
	recipe := Recipe{Target: target, Shell: "sh", Env: r.environment()}
	if r.variables["SHELL"] != nil {
		if words := script.Shebang("#!" + r.value("SHELL")); words != nil {
			recipe.Shell, recipe.Flags = words[0], words[1:]
		}
	}
	if r.variables[".SHELLFLAGS"] != nil {
		recipe.Flags = append(recipe.Flags, strings.Fields(r.value(".SHELLFLAGS"))...)
	}
	for i, l := range lines {
		if i == 0 || r.rules[".ONESHELL"] == nil {
			recipe.Shells = append(recipe.Shells, Shell{Source: &script.Source{}, Conditional: l.conditional})
		}
		r.at = l.span
		r.writeLine(&recipe.Shells[len(recipe.Shells)-1])
	}
	return recipe
}

// writeLine expands the current line for a shell, without the marks @, - and + that are meant for make.
func (r *Run) writeLine(shell *Shell) {
	at, text, started := r.at, r.at.Text(), false
	unmarked := func(part string) string {
		if started {
			return part
		}
		rest := strings.TrimLeft(part, "@-+ \t")
		shell.Ignored = shell.Ignored || strings.Contains(part[:len(part)-len(rest)], "-")
		started = rest != ""
		return rest
	}
	for from := 0; from < len(text); {
		end := len(text)
		if i := strings.IndexByte(text[from:], '$'); i >= 0 {
			end = from + i
		}
		if end > from {
			shell.Source.Copy(at.File.Span(at.Start+end-len(unmarked(text[from:end])), at.Start+end))
		} else {
			end = referenceEnd(text, from)
			value := r.expand(strings.ReplaceAll(strings.ReplaceAll(text[from:end], "\\\r\n", " "), "\\\n", " "))
			if !started && (value == unknown("Q") || value == unknown("QUIET") || value == unknown("AT")) {
				value = "" // by custom these hold @ or nothing
			}
			shell.Source.Insert(withoutMarks(unmarked(value)), at.File.Span(at.Start+from, at.Start+end))
		}
		from = end
	}
	shell.Source.Insert("\n", at.File.Span(at.End, at.End))
}

// withoutMarks takes the marks off the further lines that a variable brings into a recipe.
func withoutMarks(value string) string {
	lines := strings.Split(value, "\n")
	for i := 1; i < len(lines); i++ {
		if !strings.HasSuffix(lines[i-1], `\`) {
			lines[i] = strings.TrimLeft(lines[i], "@-+ \t")
		}
	}
	return strings.Join(lines, "\n")
}

func (r *Run) environment() map[string]model.Word {
	names := r.exported
	if r.exportAll {
		names = slices.Sorted(maps.Keys(r.variables))
	}
	if len(names) == 0 {
		return r.call.Env
	}
	env := make(map[string]model.Word, len(r.call.Env)+len(names))
	maps.Copy(env, r.call.Env)
	r.spend(len(env) + len(names))
	for _, name := range names {
		if v := r.variables[name]; v != nil {
			env[name] = model.Word{Text: model.Text{Value: r.value(name), Span: r.at}, Varies: v.unsure}
		}
	}
	return env
}
