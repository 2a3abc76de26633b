package pip

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
)

// statement reads one joined line.
func (p *parser) statement(l line) *engine.Problem {
	l.text = strings.TrimRightFunc(l.text, unicode.IsSpace)
	start := len(l.text) - len(strings.TrimLeftFunc(l.text, unicode.IsSpace))
	variable := p.checkVariables(l)

	// Options begin at the first word, between spaces only, that starts with a hyphen.
	split := len(l.text)
	if l.text[start] == '-' {
		split = start
	} else if i := strings.Index(l.text[start:], " -"); i >= 0 {
		split = start + i
	}
	options, stray, problem := p.readOptions(l, split)
	if problem != nil {
		return problem
	}
	p.file.Hashed = p.file.Hashed || slices.ContainsFunc(options, named("--hash", "--require-hashes"))

	requirement := l.slice(start, start+len(strings.TrimRightFunc(l.text[start:split], unicode.IsSpace)))
	editable := slices.IndexFunc(options, named("--editable"))
	if editable >= 0 {
		requirement = options[editable].Value
	}
	if requirement.Value == "" {
		p.reportStray(stray, "stray words")
		p.fileOptions(options)
		return nil
	}

	entry, err := readEntry(requirement)
	switch {
	case err != nil && variable:
		p.file.Variable = true
		return nil
	case err != nil:
		return invalid(requirement, err)
	}
	if entry.Editable = editable >= 0; !entry.Editable || len(stray) > 0 && !strings.HasPrefix(stray[0].Value, ";") {
		p.reportStray(stray, entry.label())
	}
	p.entryOptions(entry, options)
	p.file.Entries = append(p.file.Entries, entry)
	return nil
}

func named(names ...string) func(Option) bool {
	return func(o Option) bool { return slices.Contains(names, o.Name) }
}

func invalid(requirement model.Text, err error) *engine.Problem {
	problem := engine.Problemf(requirement.Span, "pip cannot read this requirement: %v", err)
	switch {
	case strings.Contains(requirement.Value, "\t-"):
		problem.Message, problem.Help = "pip cannot read an option that follows a tab", "indent with spaces"
	case strings.HasSuffix(requirement.Value, `\`):
		problem.Message, problem.Help = "a backslash continues a line only as its last character", "remove what follows the backslash"
	}
	return problem
}

func (p *parser) reportStray(stray []model.Text, subject string) {
	if len(stray) == 0 {
		return
	}
	words := p.File.Span(stray[0].Span.Start, stray[len(stray)-1].Span.End)
	if strings.HasPrefix(stray[0].Value, ";") {
		p.misread(words, subject, "pip drops a marker that follows an option, and installs "+subject+" everywhere", "put the marker before the first --hash")
		return
	}
	p.misread(words, subject, fmt.Sprintf("pip drops %q, because it follows an option", stray[0].Value),
		"start each requirement on a line of its own, with no backslash at the end of the line before")
}

func (p *parser) entryOptions(entry *Entry, options []Option) {
	entry.Hashes = slices.Grow(entry.Hashes, len(options))
	for _, option := range options {
		switch option.Name {
		case "--hash":
			entry.Hashes = append(entry.Hashes, digest.Prefixed(option.Value, ":", "sha256", "sha384", "sha512"))
		case "--editable", "--config-settings", "--global-option":
		default:
			p.misread(option.Span, entry.label(), "pip ignores "+option.Name+" on the line of a requirement", "move it to a line of its own")
		}
	}
}

func (p *parser) fileOptions(options []Option) {
	include := slices.IndexFunc(options, named("--requirement"))
	if include < 0 {
		include = slices.IndexFunc(options, named("--constraint"))
	}
	if i := slices.IndexFunc(options, named("--hash")); i >= 0 {
		p.orphan(options[i])
	}
	for i, option := range options {
		switch {
		case option.Name == "--hash":
		case i == include:
			p.file.Includes = append(p.file.Includes, Include{Path: option.Value, Constraint: option.Name == "--constraint"})
		case include >= 0:
			p.misread(option.Span, option.Name, "pip ignores "+option.Name+" on a line that includes another file", "move it to a line of its own")
		case option.Name == "--no-require-hashes":
			p.misread(option.Span, option.Name, "with --no-require-hashes, pip installs a file whose hash is wrong", "remove the option")
		default:
			p.file.Options = append(p.file.Options, option)
		}
	}
}

func (p *parser) orphan(hash Option) {
	subject := "--hash"
	if entries := p.file.Entries; len(entries) > 0 {
		last := entries[len(entries)-1]
		last.orphaned, subject = true, last.label()
	}
	p.misread(hash.Span, subject, "this --hash belongs to no requirement, so pip drops it",
		"end the line above with a backslash, and put no comment or blank line between them")
}
