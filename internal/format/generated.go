package format

import (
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
	const maxHeader = 8 << 10
	text, end := f.Text(), 0
	for line := range strings.Lines(text[:min(len(text), maxHeader)]) {
		if code := strings.TrimSpace(line); code != "" && code != "---" && code[0] != '#' && !strings.HasPrefix(code, "//") {
			break
		}
		end += len(line)
	}
	header := strings.ToLower(text[:end])
	mayBe := strings.Contains(header, "generated") || strings.Contains(header, "edit") || strings.Contains(header, "modify")
	return mayBe && generatedNotice().MatchString(header) && !scaffoldNotice().MatchString(header)
}
