package engine

import (
	"fmt"
	"strings"
)

// Page returns the rule's manual page in Markdown: its Doc, and what its fields say.
func (r *Rule) Page() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s %s\n\n%s\n\nCategory: %s. Level: %s.", r.Code, r.Name, r.Summary, r.Category, r.Level())
	if len(r.Aliases) > 0 {
		fmt.Fprintf(&page, " Also called `%s`.", strings.Join(r.Aliases, "`, `"))
	}
	fmt.Fprintf(&page, "\n\n%s\n", strings.TrimSpace(r.Doc))
	if len(r.Settings) > 0 {
		page.WriteString("\n## Settings\n\n")
	}
	for _, setting := range r.Settings {
		fmt.Fprintf(&page, "- `settings.%s.%s`: %s\n", setting.Owner, setting.Key, setting.Doc)
	}
	return page.String()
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
