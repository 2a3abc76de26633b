package mix

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A manifest is what the literals of one mix.exs show.
type manifest struct {
	file         *engine.File
	dependencies []dependency
	// unread is the first place where code gives dependencies that no literal shows.
	unread engine.Span
	// apps is the folder of an umbrella's applications.
	apps string
	// lockfile is the expression that names its lock, if there is one.
	lockfile terms
}

var manifestParser = &engine.Parser[*manifest]{Limit: maxSize, Parse: parseManifest}

func parseManifest(r *engine.Reading) (*manifest, error) {
	all, err := lex(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	p := &program{manifest: &manifest{file: r.File}, definitions: map[string][]terms{}, followed: map[string]bool{}, settings: map[string]terms{}}
	p.define(all)
	whole := p.readProject(terms{{Text: model.Text{Value: "project"}, kind: word}})
	p.apps, p.lockfile = p.resolve(p.settings["apps_path"]).text().Value, p.resolve(p.settings["lockfile"])
	clear(p.followed)
	if deps := p.settings["deps"]; len(deps) > 0 {
		p.collect(deps)
	} else if !whole {
		p.unread = r.File.Span(0, 0)
	}
	return p.manifest, nil
}

func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	m, ok := manifestParser.Get(s, f)
	if !ok {
		return nil
	}
	result := &model.Manifest{File: f, Ecosystem: model.Hex}
	for _, d := range m.dependencies {
		if !d.local() {
			result.Requirements, result.Lock = append(result.Requirements, d.model()), locks.In(f.Dir(), create)
		}
	}
	return result
}

// A program follows the functions and attributes of a mix.exs to its dependencies.
type program struct {
	*manifest
	// definitions has the body of each clause of a function, and each value of an "@attribute".
	definitions map[string][]terms
	// followed keeps a definition from being read twice.
	followed map[string]bool
	// settings is the keyword list that project/0 returns.
	settings map[string]terms
}

func (p *program) define(all terms) {
	for i, t := range all {
		name, rest := all.at(i+1), all[min(i+2, len(all)):]
		switch {
		case t.is(group, "do"):
			p.define(t.inner)
		case t.is(mark, "@") && len(rest) > 0 && startsLine(t):
			p.definitions["@"+name.Value] = append(p.definitions["@"+name.Value], expression(rest))
		case t.is(word, "def"), t.is(word, "defp"):
			p.definitions[name.Value] = append(p.definitions[name.Value], body(rest))
		}
	}
}

// startsLine reports whether only indentation stands before a term.
func startsLine(t term) bool {
	before := strings.TrimRight(t.Span.File.Text()[:t.Span.Start], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

// body returns what follows the head of a function.
func body(rest terms) terms {
	for i, t := range rest {
		switch {
		case t.is(group, "do"):
			return t.inner
		case t.is(label, "do"):
			return expression(rest[i+1:])
		case t.is(word, "def"), t.is(word, "defp"):
			return nil
		}
	}
	return nil
}

// expression returns the terms up to the next statement, which starts a line that no operator continues.
func expression(rest terms) terms {
	for i := 1; i < len(rest); i++ {
		t := rest[i]
		if t.is(word, "def") || t.is(word, "defp") || (t.is(mark, "@") || t.kind == word && rest[i-1].kind != mark) && startsLine(t) {
			return rest[:i]
		}
	}
	return rest
}

// called returns the name of the attribute, or function without arguments, that an expression consists of.
func called(value terms) string {
	switch first, second := value.at(0), value.at(1); {
	case len(value) == 2 && first.is(mark, "@"):
		return "@" + second.Value
	case first.kind == word && (len(value) == 1 || len(value) == 2 && second.is(group, "(") && len(second.inner) == 0):
		return first.Value
	}
	return ""
}

// resolve puts the one definition of a name in its place.
func (p *program) resolve(value terms) terms {
	if bodies := p.definitions[called(value)]; len(bodies) == 1 && len(bodies[0]) > 0 {
		return bodies[0]
	}
	return value
}

// follow returns the one definition of a name, the first time that it is asked for.
func (p *program) follow(value terms) (terms, bool) {
	name := called(value)
	if len(p.definitions[name]) != 1 || p.followed[name] {
		return nil, false
	}
	p.followed[name] = true
	return p.definitions[name][0], true
}

// readProject gathers the settings of the lists in an expression, and reports whether it is nothing but those.
func (p *program) readProject(value terms) (whole bool) {
	whole = true
	for _, part := range value.split("++") {
		if defined, ok := p.follow(part); ok {
			whole = p.readProject(defined) && whole
			continue
		}
		whole = whole && len(part) == 1 && part[0].is(group, "[")
		for i := range part {
			items, _ := part[i : i+1].elements("[")
			values, _ := keywords(items)
			for key, value := range values {
				if p.settings[key] == nil {
					p.settings[key] = value
				}
			}
		}
	}
	return whole
}

// collect reads an expression that gives one dependency or a list of them.
func (p *program) collect(value terms) {
	for _, part := range value.split("++") {
		if items, ok := part.elements("["); ok {
			for _, item := range items {
				p.collect(item)
			}
		} else if d, ok := parseDependency(part, p.resolve); ok {
			p.dependencies = append(p.dependencies, d)
		} else if defined, ok := p.follow(part); ok {
			p.collect(defined)
		} else if !p.search(part) {
			p.unread = cmp.Or(p.unread, part[0].Span)
		}
	}
}

// search gathers what looks like a dependency in code and in the functions that it names, and reports whether there is any.
func (p *program) search(code terms) (found bool) {
	for i, t := range code {
		if d, ok := parseDependency(code[i:i+1], p.resolve); ok && (d.local() || d.fromGit() || strings.IndexAny(d.requirement.Value, "~>=<0123456789") == 0) {
			d.conditional, found = true, true
			p.dependencies = append(p.dependencies, d)
			continue
		}
		found = p.search(t.inner) || found
		name := t.Value
		if i > 0 && code[i-1].is(mark, "@") {
			name = "@" + name
		}
		if t.kind == word && !p.followed[name] {
			p.followed[name] = true
			for _, defined := range p.definitions[name] {
				found = p.search(defined) || found
			}
		}
	}
	return found
}
