package script

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A Script is a source with its syntax.
type Script struct {
	*Source
	Stmts []*syntax.Stmt
}

// At returns where a node of the script is written.
func (s *Script) At(node syntax.Node) engine.Span { return s.Span(s.extent(node)) }

// extent returns the range of a node in the text.
func (s *Script) extent(node syntax.Node) (start, end int) {
	start, end = int(node.Pos().Offset()), int(node.End().Offset())
	if end > start && end <= len(s.Text()) && s.Text()[end-1] == '\r' { // the parser counts half of a CRLF
		end--
	}
	return start, end
}

// holder reads the ignores of a file that has shell text in it.
var holder = &engine.Parser[struct{}]{Parse: func(r *engine.Reading) (struct{}, error) {
	Ignores(r)
	r.Literal(0, len(r.Text)) // where its comments are is known only as each text is parsed
	return struct{}{}, nil
}}

// embedded keeps with a file the syntax of each shell text in it, so that the next snapshot
// does not parse that again. The text is the key since it may depend on other files.
var embedded engine.Memo[string, parsed]

type parsed struct {
	// edits lead, one after another, to the text that the other fields are about.
	edits []edit
	stmts []*syntax.Stmt
	// comments are kept only if the text may hold an ignore.
	comments []*syntax.Comment
	err      error
}

// of returns the script of a source that has the text that was parsed.
func (p parsed) of(source *Source) (*Script, *engine.Problem) {
	for _, e := range p.edits {
		source = source.with(e)
	}
	if p.err != nil {
		return nil, doubt(source, p.err)
	}
	return &Script{source, p.stmts}, nil
}

// Parse reads shell text that is part of a file. If that fails, it tells the snapshot and returns nil.
func Parse(v *View, source *Source) *Script {
	file := source.Span(0, 0).File
	if _, ok := holder.Get(v.Snapshot, file); !ok {
		return nil
	}
	known, ok := embedded.Load(file, source.Text())
	if !ok {
		known = parse(source.Text())
		embedded.Store(file, source.Text(), known)
	}
	s, problem := known.of(source)
	if problem != nil {
		v.Reject(problem)
		return nil
	}
	for _, comment := range known.comments {
		v.Comment(s.At(comment))
	}
	return s
}

// maxText bounds memory: the syntax of a text can take two hundred times its size.
const maxText = 2 << 20

// parsers are reused, since one is larger than the syntax of most texts.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func parse(text string) (p parsed) {
	if len(text) > maxText {
		return parsed{err: fmt.Errorf("it is longer than the limit of %d MiB", maxText>>20)}
	}
	marked := strings.Contains(text, ignoreMarker)
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	syntax.KeepComments(marked)(parser)
	for text = asUTF8(text); ; {
		file, err := parser.Parse(strings.NewReader(text), "")
		if err == nil {
			if p.stmts = file.Stmts; marked {
				p.comments = commentsOf(file)
			}
			return p
		}
		at, _ := explain(err)
		e, ok := mend(text, at, file.Stmts)
		if !ok || len(p.edits) == maxMends {
			p.err = err
			return p
		}
		p.edits, text = append(p.edits, e), text[:e.start]+e.text+text[e.end:]
	}
}

// doubt explains a syntax error. It is never a defect: the text may be a template, or meant for another shell.
func doubt(source *Source, err error) *engine.Problem {
	offset, reason := explain(err)
	return &engine.Problem{
		Span: source.Span(offset, offset), Kind: engine.Doubtful,
		Message: "this shell text cannot be read as bash, so the commands in it are not checked: " + reason,
		Help:    "repair it or, if it is meant for another shell, name that shell",
	}
}

// A File is a shell script in a file of its own.
type File struct {
	*Script
	// Shebang has the words of its first line, from the shell on. It is nil if there is none.
	Shebang []string
}

// Shell returns the shell that the first line names, or else another.
func (f *File) Shell(otherwise string) string {
	if f.Shebang == nil {
		return otherwise
	}
	return f.Shebang[0]
}

// Parser reads a file that is, or is run as, a shell script.
var Parser = &engine.Parser[*File]{Limit: 16 << 20, Parse: func(r *engine.Reading) (*File, error) {
	shebang := Shebang(r.Text)
	if shebang != nil && !IsShell(shebang[0]) {
		return nil, engine.ErrOtherFormat
	}
	if err := cmp.Or(format.Damage(r), format.LoneCR(r)); err != nil {
		return nil, engine.Doubt(r.File, err) // an installer may carry its payload
	}
	Ignores(r)
	result := parse(r.Text)
	s, problem := result.of(Verbatim(r.File.Span(0, len(r.Text))).In(Plain))
	if problem != nil {
		return nil, problem
	}
	from := 0
	for _, comment := range result.comments {
		r.Literal(from, s.At(comment).Start)
		from = s.At(comment).End
	}
	r.Literal(from, len(r.Text))
	return &File{s, shebang}, nil
}}

// Shebang returns the name of the program that a text's first line asks for, and its arguments.
func Shebang(text string) []string {
	line, ok := strings.CutPrefix(text[:min(len(text), 256)], "#!")
	line, _, _ = strings.Cut(line, "\n")
	words := strings.Fields(line)
	for len(words) > 0 && (path.Base(words[0]) == "env" || path.Base(words[0]) == "busybox" || words[0] == "-S") {
		words = words[1:]
	}
	if !ok || len(words) == 0 {
		return nil
	}
	words[0] = path.Base(words[0])
	return words
}

// IsShell reports whether a program reads the language of sh.
func IsShell(name string) bool {
	switch name {
	case "sh", "bash", "dash", "ash", "ksh", "zsh", "mksh", "lksh", "oksh", "loksh", "pdksh", "ksh93", "yash", "posh", "hush", "rbash":
		return true
	}
	return false
}
