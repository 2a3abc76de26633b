// Package cmake reads what CMake fetches through FetchContent, ExternalProject, file(DOWNLOAD) and CPM.
package cmake

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// Format describes CMake's scripts.
var Format = &buildfile.Format{Name: "CMake", Claims: named, Usage: read}

func named(name string) bool {
	name = strings.TrimSuffix(name, ".in") // configure_file makes a script of it
	return strings.HasSuffix(name, ".cmake") || strings.HasSuffix(name, "CMakeLists.txt") && path.Base(name) == "CMakeLists.txt"
}

const sizeLimit = 4 << 20

var (
	anyScript = &engine.Parser[*script]{Limit: sizeLimit, Parse: parseScript}
	// fetchingScript passes over the many scripts that fetch nothing, and CPM's own, which fetches what its callers declare.
	fetchingScript = &engine.Parser[*script]{Limit: sizeLimit, Parse: func(r *engine.Reading) (*script, error) {
		lower := strings.ToLower(r.Text)
		mentions := func(word string) bool { return strings.Contains(lower, word) }
		if !slices.ContainsFunc(fetchingWords, mentions) && !strings.Contains(r.Text, "DOWNLOAD") || mentions("function(cpmaddpackage)") {
			return nil, cmp.Or(format.Damage(r), engine.ErrOtherFormat)
		}
		parsed, err := parseScript(r)
		switch {
		case err == nil:
			return parsed, nil
		case strings.HasSuffix(r.File.Path, ".in"):
			return nil, engine.Doubt(r.File, err)
		}
		return nil, format.UnlessTemplate(r, err)
	}}
	fetchingWords = []string{"fetchcontent_", "externalproject_add", "cpmaddpackage", "cpmfindpackage", "cpmdeclarepackage"}
)

func read(s *engine.Snapshot) (u usage.Usage) {
	files := s.FindBuilt(named)
	shared := sync.OnceValue(func() map[string][]string { return sharedVariables(files) })
	for _, parsed := range format.ParseEach(s, fetchingScript, files) {
		declared.Add(&u, parsed.declarations(func(name string) []string { return shared()[name] })...)
	}
	return u
}

// sharedVariables returns the variables that only one script sets. Which of several has run last is not known.
func sharedVariables(files []*engine.File) map[string][]string {
	shared := map[string][]string{}
	for _, f := range files {
		parsed, err := anyScript.Peek(f)
		if err != nil {
			continue
		}
		v := newVariables(nil)
		for _, c := range parsed.commands {
			v.follow(c)
		}
		for name := range v.settings {
			values := v.own(name)
			if earlier, set := shared[name]; set && !slices.Equal(earlier, values) {
				values = []string{expand.Outside}
			}
			shared[name] = values
		}
	}
	return shared
}

func (s *script) declarations(elsewhere func(name string) []string) (all []declared.Declaration) {
	v, uses := newVariables(elsewhere), s.uses()
	for _, c := range s.commands {
		declare, first := declarer(c, uses), len(all)
		for nth, more := 0, declare != nil; more; nth++ {
			var words []argument
			words, more = v.expand(c.args, nth)
			if strings.HasSuffix(s.file.Path, ".in") {
				hidePlaceholders(words)
			}
			d := declare(words)
			if definition, ok := s.onlyFor(d.Revision); ok {
				d.Slot = lookup.InPlace(definition, definition, "#")
			}
			all = append(all, d)
		}
		markVarying(all[first:])
		v.follow(c)
	}
	return all
}

// markVarying takes what one command declares in each branch before it.
func markVarying(branches []declared.Declaration) {
	differs := func(d declared.Declaration) bool {
		return d.URL != branches[0].URL || d.Revision != branches[0].Revision || d.Hash != branches[0].Hash
	}
	varies := slices.ContainsFunc(branches, differs)
	for i := range branches {
		branches[i].Varies = varies
	}
}

// onlyFor returns the value of the variable that gives a revision, if its name and its one use show that it is for nothing else.
func (s *script) onlyFor(revision model.Text) (definition engine.Span, ok bool) {
	name, isVariable := strings.CutPrefix(strings.TrimSuffix(revision.Span.Text(), "}"), "${")
	kind := strings.ToUpper(name[strings.LastIndexByte(name, '_')+1:])
	const maxSearched = 64 << 10 // keeps the work on a huge file linear
	if text := s.file.Text(); !isVariable || !slices.Contains([]string{"TAG", "REF", "REV", "REVISION", "BRANCH", "COMMIT"}, kind) ||
		len(text) > maxSearched || strings.Count(text, name) != 2 {
		return definition, false
	}
	for _, c := range s.commands {
		if c.name == "set" && len(c.args) > 1 && c.args[0].Value == name && c.args[1].Value == revision.Value {
			return c.args[1].Span, true
		}
	}
	return definition, false
}

// hidePlaceholders makes a word computed from its first @NAME@ to its last.
func hidePlaceholders(words []argument) {
	for i, word := range words {
		if first, last := strings.IndexByte(word.Value, '@'), strings.LastIndexByte(word.Value, '@'); first < last {
			words[i].Value = word.Value[:first] + expand.Outside + word.Value[last+1:]
		}
	}
}

// declarer returns what reads the words of a command, or nil if that fetches nothing.
func declarer(c command, uses map[string]use) func([]argument) declared.Declaration {
	switch c.name {
	case "fetchcontent_declare", "externalproject_add":
		return project
	case "fetchcontent_populate":
		if len(c.args) > 1 {
			return project
		}
	case "cpmaddpackage", "cpmfindpackage", "cpmdeclarepackage":
		return cpmPackage
	case "file":
		if len(c.args) > 2 && c.args[0].Value == "DOWNLOAD" {
			return func(words []argument) declared.Declaration { return download(words, uses[c.args[2].Value]) }
		}
	}
	return nil
}

// A use is what a script does with a file.
type use struct{ run, hashed bool }

// uses has them by the file's path as it is written.
func (s *script) uses() map[string]use {
	uses := map[string]use{}
	for _, c := range s.commands {
		for i, arg := range c.args {
			switch u := uses[arg.Value]; {
			case c.name == "include" && i == 0, c.name == "execute_process" && i > 0 && c.args[i-1].Value == "COMMAND":
				uses[arg.Value] = use{true, u.hashed}
			case c.name == "file" && i == 1 && slices.Contains(algorithms, c.args[0].Value):
				uses[arg.Value] = use{u.run, true}
			}
		}
	}
	return uses
}
