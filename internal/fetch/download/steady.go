package download

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// This file tells whether the variables in an address have one value, so that one hash serves. A word does not
// show which variables of make or a CI system went into it, so they are looked up in the text of its file.

// A variable is a name with the values that a file gives it.
type variable struct {
	name   string
	values []string
}

const (
	maxVariables = 32
	// platformWords, in a variable's name, say that its value is only the default among several.
	platformWords argv.Set = "arch architecture os platform target targetarch targetos triple distro machine goos goarch flavor variant"
	// openContexts are those of a CI system's expressions that each run may set anew.
	openContexts argv.Set = "inputs matrix parameters vars github event pipeline"
)

// steady returns the variables that go into a word, or why they may give it other values.
// A default counts as the one value: it is the version that the repository builds with.
func steady(c *model.Command, word model.Word) ([]variable, obstacle) {
	text := c.Span.File.Text()
	// The shell's own variables are followed exactly.
	site := script.SiteOf(c, nil)
	doubtful := word.Varies || site != nil && site.InRecipe()
	var found []variable
	for names := variablesIn(word.Span.Text()); len(names) > 0; names = names[1:] {
		context, name, _ := strings.Cut(names[0], " ")
		if slices.ContainsFunc(found, func(v variable) bool { return v.name == name }) {
			continue
		}
		if name == "@" && site != nil && site.InRecipe() { // each target is a run of its own
			continue
		}
		v := variable{name, valuesOf(name, text)}
		switch {
		case hasWord(context, openContexts) || name[0] <= '9' || name == "@":
			return nil, "the address is a parameter, so a hash has to be passed with it"
		case len(v.values) == 0 || len(found) == maxVariables:
			return nil, obstacle(name + " is not set in this file, so its hash belongs where it is")
		case doubtful && (len(v.values) > 1 || hasWord(name, platformWords)):
			return nil, obstacle(name + " can have several values, and each needs a hash of its own")
		}
		found, names = append(found, v), append(names, variablesIn(strings.Join(v.values, " "))...)
	}
	return found, ""
}

func isNameByte(b byte) bool {
	return b == '_' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

// variablesIn returns "CONTEXT NAME" for each $NAME, ${NAME}, $(NAME), ${{ CONTEXT.NAME }}, {{.NAME}} and << CONTEXT.NAME >> in a text.
func variablesIn(text string) []string {
	var names []string
	for i := 0; i < len(text); i++ {
		template := strings.HasPrefix(text[i:], "{{") || strings.HasPrefix(text[i:], "<<")
		if text[i] != '$' && !template || strings.HasPrefix(text[i:], "${{") {
			continue
		}
		rest := strings.TrimLeft(text[i:], "${(< ")
		end := 0
		for end < len(rest) && (isNameByte(rest[end]) || end == 0 && rest[0] == '@' || template && (rest[end] == '.' || rest[end] == '-')) {
			end++
		}
		// With a space after it, it is a program or one of make's functions.
		if called := !template && strings.HasPrefix(text[i:], "$(") && strings.HasPrefix(rest[end:], " "); end > 0 && rest[end-1] != '.' && !called {
			dot := strings.LastIndexByte(rest[:end], '.')
			names = append(names, rest[:max(dot, 0)]+" "+rest[dot+1:end])
		}
		i = len(text) - len(rest) + end - 1
	}
	return names
}

// valuesOf returns the different values that a text gives a name, as in NAME=x, NAME ?= x, NAME: x, ENV NAME x and ${NAME:-x}.
func valuesOf(name, text string) []string {
	var values []string
	for from := 0; len(values) < maxVariables; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		before := text[:from+i]
		from += i + len(name)
		rest, _, _ := strings.Cut(text[from:], "\n")
		if before != "" && (isNameByte(before[len(before)-1]) || strings.IndexByte("$.-/(", before[len(before)-1]) >= 0) {
			continue
		}
		if value, ok := assigned(before, rest); ok && !strings.Contains(value, "{"+name+":") && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// assigned returns the value that the rest of a line gives to the name in front of it, if it gives one.
func assigned(before, rest string) (string, bool) {
	if strings.HasSuffix(before, "${") {
		value, _, _ := strings.Cut(rest, "}")
		return strings.Trim(value, `:-="'`), len(value) > 2 && (value[:2] == ":-" || value[:2] == ":=")
	}
	if (strings.HasSuffix(before, "ENV ") || strings.HasSuffix(before, "for ")) && strings.HasPrefix(rest, " ") {
		return strings.TrimSpace(rest), true
	}
	for _, operator := range []string{"=", ":=", "::=", "?=", "+=", ": "} {
		if value, ok := strings.CutPrefix(strings.TrimLeft(rest, " \t"), operator); ok && !strings.HasPrefix(value, "=") {
			value, _, _ = strings.Cut(value, " #")
			for _, end := range []string{" \\", " &&", ";", " >>"} {
				value, _, _ = strings.Cut(value, end)
			}
			return strings.Trim(value, " \t\r\"'"), true
		}
	}
	return "", false
}

// overridden returns an error if a file that may start the build of an image gives another value to one of its arguments.
// The commands of scripts and Makefiles are followed with the values that they are given, so they need no such search.
func overridden(s *engine.Snapshot, c *model.Command, variables []variable) error {
	if c.Job.Kind != model.ImageStage || len(variables) == 0 {
		return nil
	}
	for _, name := range s.Glob(".", "**/{*.yml,*.yaml,*.hcl,*.sh,*.mk,Makefile,devcontainer.json}") {
		file := s.File(name)
		if file == nil || file == c.Span.File || file.Size() > engine.DefaultLimit {
			continue
		}
		for _, v := range variables {
			differs := func(value string) bool { return value != v.values[0] }
			if text := file.Text(); strings.Contains(c.Span.File.Text(), "ARG "+v.name) && strings.Contains(text, "build") && slices.ContainsFunc(valuesOf(v.name, text), differs) {
				return engine.Unpinnable(name + " also sets " + v.name + ", so pass the hash as a build argument beside it")
			}
		}
	}
	return nil
}
