// Package dockerfile reads Dockerfiles and finds the images that they pull.
package dockerfile

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A File is a Dockerfile, with no variable expanded.
type File struct {
	File   *engine.File
	Escape rune
	// Globals are the ARG instructions above the first FROM.
	Globals []Instruction
	Stages  []Stage
}

// A Stage is a FROM and what follows it.
type Stage struct {
	// Name is in lower case, and empty if the stage has none.
	Name         string
	Base         model.Text
	Instructions []Instruction
	// Triggers are what its ONBUILD instructions hold. They run at the start of each build from its image.
	Triggers []Instruction
}

// An Instruction is one instruction, with its continuation lines and here-documents.
type Instruction struct {
	// Keyword is in upper case.
	Keyword string
	Span    engine.Span
	Flags   []model.Text
	// Words are its arguments as BuildKit splits them for that keyword.
	Words []model.Text
	// Exec says that the arguments were a JSON array.
	Exec     bool
	Heredocs []parser.Heredoc
}

// Parser reads a Dockerfile.
var Parser = &engine.Parser[*File]{Parse: parse}

// notDockerfiles are the extensions of files that are only about Dockerfiles, or are their templates.
var notDockerfiles = []string{
	".dockerignore", ".j2", ".jinja", ".jinja2", ".template", ".tmpl", ".tpl", ".in", ".m4", ".erb", ".tt", ".ejs", ".mustache", ".hbs",
	".md", ".rst", ".txt", ".html", ".go", ".py", ".js", ".ts", ".rs", ".rb", ".java", ".sh", ".json", ".yml", ".yaml", ".toml",
	".patch", ".diff", ".orig", ".bak", ".snap", ".png", ".svg", ".vim", ".lua",
}

// Named reports whether a path is that of a Dockerfile, by convention.
func Named(name string) bool {
	base := name[strings.LastIndexByte(name, '/')+1:]
	if !mayBeNamed(base) {
		return false
	}
	base = strings.ToLower(base)
	return (strings.Contains(base, "dockerfile") || strings.Contains(base, "containerfile")) &&
		!slices.Contains(notDockerfiles, path.Ext(base))
}

// mayBeNamed looks for "erf" in either case. It must be quick, since every path comes by.
func mayBeNamed(base string) bool {
	for i := 2; i < len(base); i++ {
		if base[i]|0x20 == 'f' && base[i-1]|0x20 == 'r' && base[i-2]|0x20 == 'e' {
			return true
		}
	}
	return false
}

func parse(r *engine.Reading) (*File, error) {
	certain := strings.EqualFold(r.File.Name(), "Dockerfile") || strings.EqualFold(r.File.Name(), "Containerfile")
	first := firstWord(r.File)
	starts := strings.EqualFold(first.Value, "FROM") || strings.EqualFold(first.Value, "ARG")
	likely := starts || certain || strings.Contains(r.Text, "\nFROM ") || strings.Contains(r.Text, "F\x00R\x00O\x00M")
	if err := cmp.Or(format.Damage(r), format.LoneCR(r)); err != nil && likely {
		return nil, err
	}
	switch {
	case !starts && (first.Value == "" || !certain && !strings.Contains(r.Text, "\nFROM ")):
		return nil, engine.ErrOtherFormat
	case !starts:
		problem := engine.Problemf(first.Span, "the first instruction is not FROM or ARG, so this may be a template or a fragment")
		return nil, problem.Of(engine.Doubtful)
	}

	lines := linesOf(r.File)
	if err := lines.checkLengths(); err != nil {
		return nil, err
	}
	result, err := parser.Parse(strings.NewReader(r.Text))
	if err != nil {
		at := r.File.Whole()
		if located, ok := errors.AsType[*parser.LocationError](err); ok && len(located.Locations) > 0 && len(located.Locations[0]) > 0 {
			at = lines.at(located.Locations[0][0].Start.Line)
		}
		return nil, engine.Problemf(at, "invalid Dockerfile: %v", err)
	}
	r.Comments("#")
	f := &File{File: r.File, Escape: result.EscapeToken}
	for _, node := range result.AST.Children {
		instruction := locate(lines, node)
		r.Statement(instruction.Span.Start, instruction.Span.End)
		inner, deferred := trigger(lines, node)
		if deferred {
			markLiterals(r, inner)
		} else {
			markLiterals(r, instruction)
		}
		if err := f.add(instruction); err != nil {
			return nil, err
		}
		if deferred && len(f.Stages) > 0 {
			stage := &f.Stages[len(f.Stages)-1]
			stage.Triggers = append(stage.Triggers, inner)
		}
	}
	return f, nil
}

// firstWord returns the first word outside comments.
func firstWord(f *engine.File) model.Text {
	for line := range format.Lines(f) {
		if words := strings.Fields(line.Value[:min(len(line.Value), 200)]); len(words) > 0 && !strings.HasPrefix(words[0], "#") {
			return line.Trim().Slice(0, len(words[0]))
		}
	}
	return model.Text{}
}

func (f *File) add(instruction Instruction) error {
	words := instruction.Words
	switch {
	case instruction.Keyword == "FROM" && len(words) == 1:
		f.Stages = append(f.Stages, Stage{Base: words[0]})
	case instruction.Keyword == "FROM" && len(words) == 3 && strings.EqualFold(words[1].Value, "AS"):
		f.Stages = append(f.Stages, Stage{Base: words[0], Name: strings.ToLower(words[2].Value)})
	case instruction.Keyword == "FROM" && strings.ContainsAny(instruction.Span.Text(), "{%<("):
		return engine.Problemf(instruction.Span, "this FROM is part of a template").Of(engine.Doubtful)
	case instruction.Keyword == "FROM":
		return engine.Problemf(instruction.Span, "invalid Dockerfile: FROM takes an image and, after AS, a name")
	case len(f.Stages) == 0:
		f.Globals = append(f.Globals, instruction)
	default:
		stage := &f.Stages[len(f.Stages)-1]
		stage.Instructions = append(stage.Instructions, instruction)
	}
	return nil
}
