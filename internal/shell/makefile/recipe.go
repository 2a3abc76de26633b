package makefile

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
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
	// Ignored is what makes make carry on after a failure of any of its lines, or nil.
	Ignored *engine.Note
}

// A Shell is one line of a recipe or, under .ONESHELL, all of them.
type Shell struct {
	Source *script.Source
	// Ignored says that make carries on if it fails.
	Ignored, Conditional bool
}

// Targets returns the targets in the order of the files, but for those of a library that mean nothing to a build's inputs.
func (r *Run) Targets() []string { return r.targets }

// DefaultGoal returns the target that make takes when it is given none.
func (r *Run) DefaultGoal() string {
	if r.own(".DEFAULT_GOAL") != nil {
		return strings.TrimSpace(r.value(".DEFAULT_GOAL"))
	}
	return r.firstGoal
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
		if own := *rule.recipe; len(own) > 0 && !own[0].conditional && !rule.doubleColon {
			lines = nil // a later recipe replaces an earlier one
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
	rules := r.rulesOf(target)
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
	recipe := Recipe{Target: target, Shell: "sh", Env: r.environment(), Ignored: r.ignored(target)}
	if r.own("SHELL") != nil {
		if words := script.Shebang("#!" + r.value("SHELL")); words != nil {
			recipe.Shell, recipe.Flags = words[0], words[1:]
		}
	}
	if r.own(".SHELLFLAGS") != nil {
		recipe.Flags = append(recipe.Flags, strings.Fields(r.value(".SHELLFLAGS"))...)
	} else if r.rulesOf(".POSIX") != nil {
		recipe.Flags = append(recipe.Flags, "-e")
	}
	for _, l := range lines {
		r.at = l.span
		for _, shell := range r.shells(l.line) {
			if shell.Conditional = l.conditional; len(recipe.Shells) == 0 || r.rulesOf(".ONESHELL") == nil {
				recipe.Shells = append(recipe.Shells, shell)
			} else {
				recipe.Shells[0].Source.Append(shell.Source, 0, len(shell.Source.Text()))
			}
		}
	}
	return recipe
}

// shells expands the current line. A variable may bring in further lines, and each is for a shell of its own.
func (r *Run) shells(l line) []Shell {
	var source *script.Source
	written := l.span.Text()
	if l.evaluated {
		written = l.text
		source = script.Of(model.Text{Value: r.expand(written) + "\n", Span: l.span})
	} else {
		source = withoutPrefix(r.expandLine(), l.prefix)
	}
	var shells []Shell
	start, end, allIgnored := 0, 0, strings.Contains(marksOf(written), "-")
	for line := range strings.Lines(source.Text()) {
		if end += len(line); strings.HasSuffix(strings.TrimRight(line, "\r\n"), `\`) && end < len(source.Text()) {
			continue
		}
		marks := marksOf(source.Text()[start:end])
		shell := Shell{Source: &script.Source{}, Ignored: allIgnored || strings.Contains(marks, "-")}
		shell.Source.Append(source, start+len(marks), end)
		shells, start = append(shells, shell), end
	}
	return shells
}

// withoutPrefix takes the .RECIPEPREFIX off the lines that continue another.
func withoutPrefix(source *script.Source, prefix string) *script.Source {
	if prefix == "" {
		return source
	}
	return script.Substitute(source, script.Delimited(source.Text(), "\n"+prefix, ""), func(string) string { return "\n" })
}

// marksOf returns the @, - and + in front of a line, which are meant for make.
func marksOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, "@-+ \t"))] }

func (r *Run) expandLine() *script.Source {
	at, text, source := r.at, r.at.Text(), &script.Source{}
	for from := 0; from < len(text); {
		end := len(text)
		if i := strings.IndexByte(text[from:], '$'); i >= 0 {
			end = from + i
		}
		if end > from {
			source.Copy(at.File.Span(at.Start+from, at.Start+end))
		} else {
			end = referenceEnd(text, from)
			value := r.expand(strings.ReplaceAll(strings.ReplaceAll(text[from:end], "\\\r\n", " "), "\\\n", " "))
			if (value == unknown("Q") || value == unknown("QUIET") || value == unknown("AT")) && marksOf(source.Text()) == source.Text() {
				value = "" // by custom these hold @ or nothing
			}
			source.Insert(value, at.File.Span(at.Start+from, at.Start+end))
		}
		from = end
	}
	source.Insert("\n", at.File.Span(at.End, at.End))
	return source.In(script.Recipe)
}

func (r *Run) environment() map[string]model.Word {
	names := r.exported
	if r.exportAll {
		names = r.variableNames()
	}
	if len(names) == 0 && r.call.IgnoresErrors.File == nil {
		return r.call.Env
	}
	env := make(map[string]model.Word, len(r.call.Env)+len(names))
	maps.Copy(env, r.call.Env)
	r.spend(len(env) + len(names))
	for _, name := range names {
		if v := r.lookup(name); r.own(name) != nil {
			env[name] = model.Word{Text: model.Text{Value: r.value(name), Span: r.at}, Varies: v.varies}
		}
	}
	if at := r.call.IgnoresErrors; at.File != nil { // for a make that the recipe starts
		env["MAKEFLAGS"] = model.Word{Text: model.Text{Value: "i", Span: at}}
	}
	return env
}
