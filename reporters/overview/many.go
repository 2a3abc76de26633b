package overview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/lockcheck/lockcheck/internal/words"
	"github.com/lockcheck/lockcheck/reporters/page"
	"github.com/lockcheck/lockcheck/reporters/saved"
)

// causesShown keeps the page of hundreds of repositories small enough to open and to send.
const causesShown = 10

type fleet []Repository

// Many returns the page of several repositories, the worst first. That of a single one is its own page.
func Many(repositories []Repository) page.Page {
	if len(repositories) == 1 {
		return One(repositories[0])
	}
	all := fleet(slices.SortedStableFunc(slices.Values(repositories), worstFirst))
	return page.Page{Title: fmt.Sprint(title, " on ", len(all), " repositories"), Footer: footer(all), Blocks: []page.Block{
		all.verdict(), all.figures(),
		page.Section{ID: "repositories", Title: "Repositories, worst first", Blocks: []page.Block{legend(), all.table()}},
		all.coverage(),
		page.Section{ID: "rules", Title: "Rules most often broken", Blocks: orElse(all.ruleTable(), "No report has an error or a warning.")},
		page.Section{ID: "ignores", Title: "Ignores", Blocks: orElse(all.ignoreTable(), "No report lists an ignore.")},
		page.Section{ID: "causes", Title: "Causes and repairs, by repository", Blocks: []page.Block{all.folds()}},
	}}
}

func worstFirst(a, b Repository) int {
	s, t := a.Summary, b.Summary
	return cmp.Or(
		cmp.Compare(a.standing(), b.standing()),
		cmp.Compare(t.Errors, s.Errors), cmp.Compare(t.Warnings, s.Warnings), cmp.Compare(t.Unknown, s.Unknown),
		cmp.Compare(t.Baselined+t.Ignored, s.Baselined+s.Ignored), cmp.Compare(a.Name, b.Name),
	)
}

func (all fleet) counts() (counts [len(standings)]int) {
	for _, r := range all {
		counts[r.standing()]++
	}
	return counts
}

// verdict takes the tone of the worst repository.
func (all fleet) verdict() page.Verdict {
	counts, badge := all.counts(), standings[all[0].standing()]
	switch good := counts[passed] + counts[remarked]; {
	case good < len(all):
		badge.Text = page.Text(fmt.Sprintf("%d of %d did not pass", len(all)-good, len(all)))
	case counts[remarked] > 0:
		badge.Text = page.Text(fmt.Sprintf("All %d passed, %d with remarks", len(all), counts[remarked]))
	default:
		badge.Text = page.Text(fmt.Sprintf("All %d passed", len(all)))
	}
	var errors, warnings, unknown, ignored, baselined int
	for _, r := range all {
		s := r.Summary
		errors, warnings, unknown, ignored, baselined = errors+s.Errors, warnings+s.Warnings, unknown+s.Unknown, ignored+s.Ignored, baselined+s.Baselined
	}
	return page.Verdict{Badge: badge, Lines: lines([]string{fmt.Sprintf("In all: %s, %s, %d unknown, %d ignored, %d baselined.",
		words.Count(errors, "error"), words.Count(warnings, "warning"), unknown, ignored, baselined)})}
}

func (all fleet) figures() (figures page.Figures) {
	for standing, n := range all.counts() {
		figures = append(figures, page.Figure{Label: standings[standing].Text, Value: number(n)})
	}
	return figures
}

func (all fleet) coverage() page.Section {
	var total saved.Coverage
	files, byKind := 0, map[string]saved.Coverage{}
	for _, r := range all {
		files, total = files+r.Summary.Files, total.Plus(r.Summary.Coverage)
		for _, k := range r.kinds() {
			byKind[k.Kind] = byKind[k.Kind].Plus(k.Coverage)
		}
	}
	var kinds []saved.Kind
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		kinds = append(kinds, saved.Kind{Kind: kind, Coverage: byKind[kind]})
	}
	return coverageSection(total, files, kinds)
}

func foldID(i int) string { return fmt.Sprint("repository-", i+1) }

func (all fleet) table() page.Table {
	table := page.Table{Columns: []page.Column{{Title: "Repository", Holds: page.Names}, {Title: "Verdict", Holds: page.Badges}}}
	for _, title := range []page.Text{"Errors", "Warnings", "Unknown", "Ignored", "Baselined", "Pinned"} {
		table.Columns = append(table.Columns, page.Column{Title: title, Holds: page.Numbers})
	}
	table.Columns = append(table.Columns, page.Column{Title: "Inputs", Holds: page.Bars})
	for i, r := range all {
		s, row := r.Summary, page.Row{page.Link{ID: foldID(i), Label: page.Code(r.Name)}, standings[r.standing()]}
		if r.checkedAny() {
			row = append(row, number(s.Errors), number(s.Warnings), number(s.Unknown), number(s.Ignored), number(s.Baselined), percentPinned(s.Coverage), bar(s.Coverage))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (all fleet) folds() (folds page.Folds) {
	for i, r := range all {
		fold, causes := page.Fold{ID: foldID(i), Heading: page.Line{standings[r.standing()], page.Code(r.Name)}, Label: "details"}, r.causes()
		for _, line := range r.verdict().Lines {
			fold.Blocks = append(fold.Blocks, page.Paragraph(line))
		}
		if len(causes) > 0 {
			fold.Label = page.Text(words.Count(len(causes), "cause"))
			fold.Blocks = append(fold.Blocks, r.causeTable(causes[:min(len(causes), causesShown)]))
		}
		if more := len(causes) - causesShown; more > 0 {
			fold.Blocks = append(fold.Blocks, page.Paragraph{page.Text(fmt.Sprintf("… and %d more, which `lockcheck report` shows for this report alone.", more))})
		}
		if unread := r.unreadTable(); len(unread.Rows) > 0 {
			fold.Blocks = append(fold.Blocks, unread)
		}
		folds = append(folds, fold)
	}
	return folds
}
