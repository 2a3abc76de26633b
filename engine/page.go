package engine

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// Page returns the rule's manual page in Markdown: its Doc, and what its fields say. A terminal, an
// editor or a report shows it, and cannot follow a relative link, so the page names that file instead.
func (r *Rule) Page() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s %s\n\n%s\n\nCategory: %s. Level: %s.", r.Code, r.Name, r.Summary, r.Category, r.Level())
	if len(r.Aliases) > 0 {
		fmt.Fprintf(&page, " Also called `%s`.", strings.Join(r.Aliases, "`, `"))
	}
	fmt.Fprintf(&page, "\n\n%s\n", withoutRelativeLinks(strings.TrimSpace(r.Doc)))
	if len(r.Settings) > 0 {
		page.WriteString("\n## Settings\n\n")
	}
	for _, setting := range r.Settings {
		fmt.Fprintf(&page, "- `settings.%s.%s`: %s\n", setting.Owner, setting.Key, setting.Doc)
	}
	return page.String()
}

// relativeLink matches a link to a Markdown file or a heading. It captures the text and the file.
var relativeLink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[([^\[\]]+)\]\((?:(?:\.\.?/)*([^():#\s]+\.md)(?:#[\w-]+)?|#[\w-]+)\)`)
})

func withoutRelativeLinks(doc string) string {
	return relativeLink().ReplaceAllStringFunc(doc, func(link string) string {
		match := relativeLink().FindStringSubmatch(link)
		text, file := match[1], match[2]
		if file == "" {
			return text
		}
		return fmt.Sprintf("%s (`%s`)", text, file)
	})
}

// Level describes the rule's severity and when it runs, as in "warning, opt-in".
func (r *Rule) Level() string {
	level := r.Severity.String()
	if r.OptIn {
		level += ", opt-in"
	}
	if r.Needs != 0 {
		level += ", needs " + Job{}.lacks(r.Needs)
	}
	if r.Fixable {
		level += ", fixable"
	}
	return level
}
