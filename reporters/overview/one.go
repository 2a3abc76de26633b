package overview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/internal/words"
	"github.com/lockcheck/lockcheck/reporters/page"
	"github.com/lockcheck/lockcheck/reporters/saved"
)

const title = "lockcheck report"

// One returns the page of one repository.
func One(r Repository) page.Page {
	p := page.Page{Title: title, Subject: r.Name, Blocks: []page.Block{r.verdict()}, Footer: footer([]Repository{r})}
	if s := r.Summary; r.checkedAny() {
		p.Blocks = append(p.Blocks,
			page.Figures{
				{Label: "Errors", Value: number(s.Errors)}, {Label: "Warnings", Value: number(s.Warnings)}, {Label: "Unknown", Value: number(s.Unknown)},
				{Label: "Ignored", Value: number(s.Ignored)}, {Label: "Baselined", Value: number(s.Baselined)},
				{Label: "Inputs pinned", Value: percentPinned(s.Coverage)},
			},
			coverageSection(s.Coverage, s.Files, r.kinds()),
			page.Section{ID: "causes", Title: "Causes and repairs", Blocks: r.causeBlocks()})
	}
	if unread, ignores := r.unreadTable(), r.ignoreTable(); r.Run != nil && (r.checkedAny() || len(unread.Rows)+len(ignores.Rows) > 0) {
		p.Blocks = append(p.Blocks,
			page.Section{ID: "left-out", Title: "What was left out", Blocks: orElse(unread, "No file that is known to pull in outside content was left out.")},
			page.Section{ID: "ignores", Title: "Ignores", Blocks: orElse(ignores, "There is no ignore.")})
	}
	return p
}

// orElse returns a table, or a sentence if it has no row.
func orElse(table page.Table, none page.Text) []page.Block {
	if len(table.Rows) == 0 {
		return []page.Block{page.Paragraph{none}}
	}
	return []page.Block{table}
}

func (r Repository) unreadTable() page.Table {
	table := page.Table{Columns: []page.Column{{Title: "Left out"}, {Title: "Why"}}}
	for _, file := range r.Unread {
		table.Rows = append(table.Rows, page.Row{page.Code(file.Path), page.Text("It is not read: there is no reader for its kind (" + file.Kind + ").")})
	}
	for _, dir := range r.PassedOver {
		why := "It is passed over, with " + words.Count(dir.Files, "file") + " that would be read elsewhere."
		table.Rows = append(table.Rows, page.Row{page.Code(dir.Path + "/"), page.Text(why)})
	}
	for _, glob := range r.run().Excluded {
		table.Rows = append(table.Rows, page.Row{page.Code(glob), page.Text("The configuration excludes it.")})
	}
	for _, o := range r.run().Overrides {
		table.Rows = append(table.Rows, page.Row{page.Code(strings.Join(o.Paths, ", ")), page.Text("The configuration turns off " + listed(o.Disable) + " there.")})
	}
	return table
}

func (r Repository) ignoreTable() page.Table {
	table := page.Table{Columns: ignoreColumns()}
	for _, ignore := range r.Ignores {
		table.Rows = append(table.Rows, ignoreRow(ignore))
	}
	return table
}

func ignoreColumns() []page.Column {
	return []page.Column{{Title: "Written at"}, {Title: "Silences"}, {Title: "Reason"}, {Title: "Findings", Holds: page.Numbers}}
}

func ignoreRow(ignore saved.Ignore) page.Row {
	scope, reason := page.Line{page.Code(ignore.Rule)}, page.Inline(page.Text(ignore.Reason))
	limit := func(word page.Text, value string) {
		if value != "" {
			scope = append(scope, word, page.Code(value))
		}
	}
	limit("for", ignore.Subject)
	limit("in", ignore.Files)
	limit("until", ignore.Until)
	if ignore.Expired {
		scope = append(scope, page.Badge{Tone: page.Caution, Text: "expired"})
	}
	if ignore.Reason == "" {
		reason = page.Badge{Tone: page.Caution, Text: "none given"}
	}
	return page.Row{place(ignore.Path, ignore.Line), scope, reason, number(ignore.Silenced)}
}

// footer names the versions of lockcheck that checked some repositories.
func footer(repositories []Repository) page.Line {
	var versions []string
	for _, r := range repositories {
		if version := r.run().Lockcheck; version != "" {
			versions = append(versions, version)
		}
	}
	if slices.Sort(versions); len(versions) == 0 {
		return nil
	}
	return page.Line{page.Aside{page.Text("Checked by lockcheck " + listed(slices.Compact(versions)) + ".")}}
}

func place(path string, line int) page.Code { return page.Code(fmt.Sprint(path, ":", line)) }

// number plays down a zero, so that the other numbers of a table stand out.
func number(n int) page.Inline {
	if n == 0 {
		return page.Aside{page.Text("0")}
	}
	return page.Text(strconv.Itoa(n))
}
