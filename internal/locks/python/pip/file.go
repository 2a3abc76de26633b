// Package pip reads requirements files exactly as pip does, and links them into locks.
package pip

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A File is a requirements file: a lock or a manifest.
type File struct {
	File     *engine.File
	Entries  []*Entry
	Includes []Include
	// Options are those that hold for the whole file, includes aside.
	Options     []Option
	Comments    []model.Text
	Misreadings []model.Misreading
	// Hashed says that it has a --hash or --require-hashes, either of which makes pip check hashes.
	Hashed bool
	Header Header
	// Omitted has the packages that its compiler says it left out.
	Omitted []string
	// unpinned are those of them that it warns of, since they were not left out on request.
	unpinned []model.Text
	// Variable says that some line comes from a variable, so that Entries may be incomplete.
	Variable bool
}

// An Entry is one requirement. Its name is empty for a bare path or URL that gives none.
type Entry struct {
	pep508.Requirement
	// Span covers the requirement without its options.
	Span     engine.Span
	Editable bool
	Hashes   []model.Hash
	// Via has the compiler's annotations, such as "-r base.in" or a parent's name.
	Via []string

	orphaned bool // --hash lines follow that pip does not connect with it
}

// An Include is a -r or -c line.
type Include struct {
	Path       model.Text
	Constraint bool
}

// An Option is an option under its full, long name.
type Option struct {
	Name  string
	Value model.Text
	Span  engine.Span
}

// Parser reads a requirements file.
var Parser = &engine.Parser[*File]{Parse: parse}

// Named reports whether a path is that of a requirements file, by convention.
func Named(name string) bool {
	switch path.Ext(name) {
	case ".txt", ".in", ".lock":
	default:
		return false
	}
	dir, base := path.Split(strings.ToLower(name))
	return strings.Contains(base, "requirements") || strings.Contains(base, "constraints") ||
		strings.Contains("/"+dir, "/requirements/")
}

// Path returns the file's path.
func (f *File) Path() string { return f.File.Path }

// IsLock reports whether the file claims to fix versions, rather than to ask for them.
func (f *File) IsLock() bool {
	return f.Hashed || f.Header.Compiled || path.Ext(f.File.Path) == ".lock"
}

func parse(r *engine.Reading) (*File, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	if r.File.Name() == "requirements.lock" && strings.Contains("\n"+r.Text, "\ndependencies:") { // a Helm 2 chart's
		return nil, engine.ErrOtherFormat
	}
	r.Comments("#")
	p := parser{Reading: r, file: &File{File: r.File}}
	for line := range p.lines {
		if err := p.statement(line); err != nil {
			return nil, p.judge(err)
		}
	}
	p.file.Header = readHeader(p.file.Comments)
	p.annotate()
	return p.file, nil
}

type parser struct {
	*engine.Reading
	file *File
	// A lock has dozens of options on each line, so their room is used again.
	words   []model.Text
	options []Option
}

func (p *parser) misread(at engine.Span, subject, message, help string) {
	p.file.Misreadings = append(p.file.Misreadings, model.Misreading{Span: at, Subject: subject, Message: message, Help: help})
}

// judge softens a syntax error in a file that may never have been meant for pip: templates,
// conda and system package lists and plain prose all go by the same names.
func (p *parser) judge(problem *engine.Problem) *engine.Problem {
	line := p.File.Line(p.File.Position(problem.Span.Start).Line).Text()
	templated := strings.Contains(line, "{{") || strings.Contains(line, "{%")
	locked := strings.Contains(p.Text, "--hash") || readHeader(p.file.Comments).Compiled
	conda := strings.Contains(p.Text, "conda ") || strings.Count(line, "=") > 0 && !strings.ContainsAny(strings.ReplaceAll(line, "==", "<"), "<>~!")
	usual := strings.TrimSuffix(p.File.Name(), path.Ext(p.File.Path)) == "requirements" || strings.Contains(p.Text, "==")
	if !templated && (locked || usual && !conda) {
		return problem
	}
	problem.Help = "if this file is not meant for pip, exclude its path"
	return problem.Of(engine.Doubtful)
}
