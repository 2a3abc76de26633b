package overview

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/internal/words"
	"github.com/lockcheck/lockcheck/reporters/page"
	"github.com/lockcheck/lockcheck/reporters/saved"
)

// coverageSection charts the inputs of each kind, the commonest first.
func coverageSection(all saved.Coverage, files int, kinds []saved.Kind) page.Section {
	section := page.Section{ID: "coverage", Title: "Coverage", Blocks: []page.Block{
		page.Paragraph{page.Text(words.Count(all.Inputs(), "input") + " in " + words.Count(files, "file") + ".")},
	}}
	if all.Inputs() == 0 {
		return section
	}
	table := page.Table{Columns: []page.Column{{Title: "Kind", Holds: page.Names}, {Title: "Share", Holds: page.Bars}}}
	for _, share := range bar(all) {
		table.Columns = append(table.Columns, page.Column{Title: page.Text(share.Label), Key: page.Key(share.Tone), Holds: page.Numbers})
	}
	add := func(name page.Text, c saved.Coverage) {
		table.Rows = append(table.Rows, page.Row{name, bar(c), number(c.Pinned), number(c.VersionOnly), number(c.Floating), number(c.Unknown)})
	}
	if len(kinds) != 1 {
		add("All inputs", all)
	}
	for _, k := range slices.SortedStableFunc(slices.Values(kinds), func(a, b saved.Kind) int { return cmp.Compare(b.Inputs(), a.Inputs()) }) {
		add(kindName(k.Kind), k.Coverage)
	}
	section.Blocks = append(section.Blocks, table, page.Paragraph{page.Aside{page.Text(
		"Pinned: a hash, digest or commit fixes the content. Version only: an exact version and no hash. " +
			"Floating: the same commit can get other content. Unknown: the repository does not hold the answer.")}})
	return section
}

// kinds returns the coverage by kind, which is of one nameless kind if the report does not split it.
func (r Repository) kinds() []saved.Kind {
	if len(r.Kinds) == 0 && r.Summary.Inputs > 0 {
		return []saved.Kind{{Coverage: r.Summary.Coverage}}
	}
	return r.Kinds
}

func bar(c saved.Coverage) page.Bar {
	return page.Bar{
		{Tone: page.Good, Label: "Pinned", Count: c.Pinned},
		{Tone: page.Caution, Label: "Version only", Count: c.VersionOnly},
		{Tone: page.Bad, Label: "Floating", Count: c.Floating},
		{Tone: page.Unsure, Label: "Unknown", Count: c.Unknown},
	}
}

// legend explains the bars of a table whose columns do not.
func legend() page.Paragraph {
	line := page.Aside{page.Text("Inputs:")}
	for _, share := range bar(saved.Coverage{}) {
		line = append(line, page.Key(share.Tone), page.Text(share.Label))
	}
	return page.Paragraph{line}
}

// percentPinned rounds down, so that 100% means all.
func percentPinned(c saved.Coverage) page.Inline {
	if c.Inputs() == 0 {
		return page.Aside{page.Text("none")}
	}
	return page.Text(fmt.Sprint(c.Pinned*100/c.Inputs(), "%"))
}

// kindName words a kind of input. Each that is not listed is an ecosystem.
func kindName(kind string) page.Text {
	switch kind {
	case "image", "action", "hook", "include", "feature", "install", "download":
		return page.Text(kind + "s")
	case "checksum":
		return "files in checksum lists"
	case "unlocked":
		return "manifests with no lock"
	case "unread":
		return "projects with no reader"
	case "unreadable":
		return "unreadable files"
	case "":
		return "inputs of no stated kind"
	case "other":
		return "other inputs"
	}
	return page.Text(kind + " packages")
}
