package format

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
)

var (
	generatedNotice = sync.OnceValue(func() *regexp.Regexp {
		const generated = `(auto.?|automatically |machine.)?generated`
		return regexp.MustCompile(`(?m)@generated|^\W*` + generated + `( (automatically|by|from|with|via|using|file)\b|\W*$)` +
			`|\b(this (is an? )?|code )` + generated + ` (by|file)|(\bthis \w+|^\W*file) (is|was|has been) ` + generated +
			`|\b(do not|don't) (manually )?(edit|modify)( (this file|it|by hand|manually|directly)\b|[.!,;:]|\W*$)`)
	})
	// A scaffold is generated once, and is then its owner's to edit.
	scaffoldNotice = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(initially|originally) generated|feel free|safe to edit|you (can|may) (freely )?(edit|modify) (it|this)`)
	})
)

// Generated reports whether the comments with which a file opens say that a program writes it.
func Generated(f *engine.File) bool {
	header := strings.ToLower(openingComments(f))
	mayBe := strings.Contains(header, "generated") || strings.Contains(header, "edit") || strings.Contains(header, "modify")
	return mayBe && generatedNotice().MatchString(header) && !scaffoldNotice().MatchString(header)
}

// Rendered reports whether a file opens as the output of `helm template` does. It may since have become its owner's to edit.
func Rendered(f *engine.File) bool {
	header := openingComments(f)
	return strings.Contains(header, "# Source: ") && strings.Contains(header, "/templates/")
}

func openingComments(f *engine.File) string {
	const maxHeader = 8 << 10
	text, end := f.Text(), 0
	for line := range strings.Lines(text[:min(len(text), maxHeader)]) {
		if code := strings.TrimSpace(line); code != "" && code != "---" && code[0] != '#' && !strings.HasPrefix(code, "//") {
			break
		}
		end += len(line)
	}
	return text[:end]
}

// Origin returns the file of the repository that a generated one is made from or by, or nil.
// That is its template, or else the first file that its opening comments name.
func Origin(s *engine.Snapshot, f *engine.File) *engine.File {
	var names []string
	for _, suffix := range []string{".j2", ".jinja", ".in", ".template", ".tmpl", ".tpl", ".erb"} {
		names = append(names, f.Name()+suffix)
	}
	for word := range strings.FieldsSeq(openingComments(f)) {
		if word = strings.TrimRight(strings.TrimLeft(word, "\"'`("), "\"'`).,:;!"); path.Ext(word) != "" {
			names = append(names, word, strings.ToLower(word)) // a notice may be all in capitals
		}
	}
	for _, name := range names {
		for dir := range Upward(f.Dir()) {
			if name := path.Join(dir, name); name != f.Path && s.Listed(name) && !strings.Contains(strings.ToLower(name), "license") {
				return s.File(name)
			}
		}
	}
	return nil
}
