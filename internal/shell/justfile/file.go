// Package justfile reads the files of just and expands their recipes, without running anything.
package justfile

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// pairs are the marks of two characters.
const pairs argv.Set = ":= :: == != =~ !~ && ||"

// A file is a justfile with nothing evaluated.
type file struct {
	// settings, aliases and modules have what follows the name, and imports the paths.
	settings, aliases, modules []definition
	imports                    []string
	variables                  []definition
	recipes                    []*recipe
}

// A definition gives a name a value, which for a parameter is its default.
type definition struct {
	name               string
	value              tokens
	exported, variadic bool
}

type recipe struct {
	name string
	// attributes have the arguments of each.
	attributes map[string][]string
	parameters []definition
	// before and after are its dependencies: each a name, and then its arguments.
	before, after []tokens
	lines         []line
}

// A line is one of a recipe's body, without the indentation that all have.
type line []fragment

// A fragment is text or, if it has an expression, an interpolation.
type fragment struct {
	span       engine.Span
	expression tokens
}

var parser = &engine.Parser[*file]{Limit: 4 << 20, Parse: parse}

func parse(r *engine.Reading) (*file, error) {
	if err := cmp.Or(format.Damage(r), format.LoneCR(r)); err != nil {
		return nil, err
	}
	script.Ignores(r)
	f, l, attributes := &file{}, &lexer{Reading: r}, map[string][]string{}
	for l.rest() != "" {
		ts, err := l.until("\n")
		switch {
		case err != nil:
			return nil, err
		case len(ts) == 0:
			continue
		case ts.take("["):
			addAttributes(attributes, ts)
			continue
		case !f.define(ts):
			recipe := header(ts)
			if recipe == nil { // only a doubt, since the language grows with most releases
				return nil, engine.Problemf(ts[0].Span, "this is no recipe, assignment or setting that lockcheck knows, so the file is not checked").Of(engine.Doubtful)
			}
			if recipe.lines, err = l.body(); err != nil {
				return nil, err
			}
			recipe.attributes, f.recipes = attributes, append(f.recipes, recipe)
		}
		attributes = map[string][]string{}
	}
	return f, nil
}

func addAttributes(attributes map[string][]string, ts tokens) {
	for ts.at(0).kind == name {
		key := ts.next().Value
		ts.take(":")
		var arguments []string
		if !ts.is(",") {
			arguments = ts.group().literals()
		}
		attributes[key] = append(attributes[key], arguments...)
		ts.take(",")
	}
}

// define takes in a statement, unless it may be the header of a recipe.
func (f *file) define(ts tokens) bool {
	assigns := -1
	for rest := ts; len(rest) > 0 && assigns < 0; rest.group() {
		if rest.is(":") {
			return false
		} else if rest.is(":=") {
			assigns = len(ts) - len(rest)
		}
	}
	d := definition{name: ts.at(max(assigns-1, 0)).Value, value: ts[assigns+1:]}
	switch keyword := ts.next().Value; {
	case assigns == 2 && keyword == "set":
		f.settings = append(f.settings, d)
	case assigns == 2 && keyword == "alias":
		f.aliases = append(f.aliases, d)
	case assigns > 0:
		d.exported = assigns > 1 && keyword == "export"
		f.variables = append(f.variables, d)
	case keyword == "set":
		f.settings = append(f.settings, definition{name: ts.next().Value})
	case keyword == "import":
		f.imports = append(f.imports, ts.literals()...)
	case keyword == "mod":
		ts.take("?")
		d.name = ts.next().Value
		d.value = ts
		f.modules = append(f.modules, d)
	default:
		return keyword == "unexport"
	}
	return true
}

// header reads the first line of a recipe. It returns nil for anything else.
func header(ts tokens) *recipe {
	if ts.take("@"); ts.at(0).kind != name {
		return nil
	}
	r := &recipe{name: ts.next().Value}
	for !ts.take(":") {
		var p definition
		p.variadic = ts.take("*") || ts.take("+")
		if p.exported = ts.take("$"); ts.at(0).kind != name {
			return nil
		}
		if p.name = ts.next().Value; ts.take("=") {
			p.value = ts.value()
		}
		r.parameters = append(r.parameters, p)
	}
	for list := &r.before; len(ts) > 0; {
		switch all := ts; {
		case ts.take("&&"):
			list = &r.after
		case ts.is("("):
			*list = append(*list, ts.group()[1:])
		default:
			ts.path()
			*list = append(*list, all[:len(all)-len(ts)])
		}
	}
	return r
}

// value takes a name, a string, a call or an expression in brackets.
func (ts *tokens) value() tokens {
	all := *ts
	if first := ts.group().at(0); first.kind == name && first.touches(ts.at(0)) && (ts.is("(") || ts.at(0).kind == literal) {
		ts.group()
	}
	return all[:len(all)-len(*ts)]
}

// touches reports whether no space stands between a name and a bracket or string.
func (t token) touches(next token) bool {
	if next.kind == literal {
		return t.Value == "x" || t.Value == "f"
	}
	return next.Span.Start == t.Span.End
}

// path takes the name of a recipe, with those of the modules in front of it.
func (ts *tokens) path() []string {
	names := []string{ts.next().Value}
	for ts.take("::") {
		names = append(names, ts.next().Value)
	}
	return names
}

// body reads the indented lines after a header.
func (l *lexer) body() ([]line, error) {
	var lines []line
	for indent := ""; l.rest() != ""; {
		text := l.line()
		code := strings.TrimLeft(text, " \t")
		if strings.TrimSpace(code) == "" {
			l.offset += len(text)
			continue
		}
		if code == text {
			break
		}
		indent = cmp.Or(indent, text[:len(text)-len(code)])
		l.offset += min(len(indent), len(text)-len(code))
		next, err := l.fragments()
		if err != nil {
			return nil, err
		}
		lines = append(lines, next)
	}
	return lines, nil
}

func (l *lexer) fragments() (line, error) {
	var all line
	for end := -1; ; {
		if l.offset > end { // an interpolation may run over several lines
			end = l.offset + len(strings.TrimRight(l.line(), "\r\n"))
		}
		text, after, interpolates := strings.Cut(l.Text[l.offset:end], "{{")
		start := l.offset + len(text)
		switch all = append(all, fragment{span: l.File.Span(l.offset, start)}); {
		case !interpolates:
			l.offset = end
			l.offset += len(l.line())
			return all, nil
		case strings.HasPrefix(after, "{{"): // which stands for the two braces themselves
			all[len(all)-1].span.End, l.offset = start+2, start+4
		default:
			l.offset = start + 2
			expression, err := l.until("}}")
			if err != nil {
				return nil, err
			}
			all = append(all, fragment{l.File.Span(start, l.offset), expression})
		}
	}
}
