package reporters

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters/internal/group"
)

// How much text shows without --verbose, so that a first run stays readable.
const (
	mostLines    = 80
	roomyEntries = 5 // up to this many entries, each gets its source line
	minorPerRule = 3 // beyond that, the entries shown of a rule that does not fail the run, unless more have a help of their own
	sitesShown   = 3
	notesShown   = 3
)

// A section is the entries of one rule and severity, and how much of them the text report shows.
type section struct {
	entries []Entry
	shown   int // of the entries, from the first
	// detailed is how many of those come with their source and notes.
	detailed int
}

func (s section) lead() *engine.Finding { return &s.entries[0][0] }

// sections puts the gravest first and, among equals, what takes a person ahead of what `pin` repairs.
func sections(r *Report) []section {
	type kind struct {
		rule     *engine.Rule
		severity engine.Severity
	}
	var all []section
	for _, entries := range group.By(textEntries(r), func(e *Entry) (kind, bool) { return kind{(*e)[0].Rule, (*e)[0].Severity}, true }) {
		all = append(all, section{entries: entries})
	}
	rank := func(s section) int {
		if slices.ContainsFunc(s.entries, func(e Entry) bool { return !repairable(e[0]) }) {
			return slices.Index(r.Rules, s.lead().Rule)
		}
		return slices.Index(r.Rules, s.lead().Rule) + len(r.Rules)
	}
	slices.SortStableFunc(all, func(a, b section) int {
		return cmp.Or(cmp.Compare(b.lead().Severity, a.lead().Severity), cmp.Compare(rank(a), rank(b)))
	})
	return all
}

func repairable(f engine.Finding) bool { return f.Pinnable || f.Fix != nil }

// textEntries folds the findings that share a cause, or else a rule, severity, subject and help.
// A verbose report folds no cause, so that each of its findings is in full.
func textEntries(r *Report) []Entry {
	type key struct {
		rule                 *engine.Rule
		severity             engine.Severity
		subject, help, cause string
	}
	findings := slices.DeleteFunc(slices.Clone(Entry(r.Findings)), r.onlyCounts)
	if r.Verbose {
		for i := range findings {
			findings[i].Cause = ""
		}
	}
	return gravestLeading(group.By(findings, func(f *engine.Finding) (key, bool) {
		if f.Cause != "" {
			return key{cause: f.Cause}, true
		}
		return key{rule: f.Rule, severity: f.Severity, subject: f.Subject, help: f.Help}, true
	}))
}

// onlyCounts reports whether the text has a finding only in its counts.
func (r *Report) onlyCounts(f engine.Finding) bool {
	return f.Severity == engine.Unknown && r.FailOn != engine.Unknown && !r.Verbose
}

// A claim asks for more of a section to be shown. Those with an earlier turn are served first.
type claim struct {
	section, turn int
	// detail asks for the source of the first entry, and not for another entry.
	detail bool
}

// fit decides how much of each section is shown in some number of lines. Sections take turns, so that
// none crowds out the rest, and those that fail the run get more turns. height measures a section.
func fit(all []section, failOn engine.Severity, lines int, height func(section) int) {
	var claims []claim
	for i, s := range all {
		helps := newHelpsFirst(s.entries)
		wait, most := 1, min(len(s.entries), lines)
		if s.lead().Severity < failOn {
			wait, most = 2, min(most, max(minorPerRule, helps))
		}
		claims = append(claims, claim{section: i}, claim{section: i, turn: 2 * wait, detail: true})
		for n := 1; n < most; n++ {
			if n == helps {
				wait *= 3 // what repeats a help says less
			}
			claims = append(claims, claim{section: i, turn: n * wait})
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(a.turn, b.turn) })
	heights, full := make([]int, len(all)), make([]bool, len(all))
	for i, s := range all {
		heights[i] = height(s)
	}
	for _, c := range claims {
		more := all[c.section]
		if full[c.section] && !c.detail {
			continue
		}
		if c.detail {
			more.detailed = 1
		} else {
			more.shown++
		}
		if cost := height(more) - heights[c.section]; cost <= lines {
			all[c.section], heights[c.section], lines = more, heights[c.section]+cost, lines-cost
		} else if c.turn == 0 {
			return // or something less grave would take its place
		} else if !c.detail {
			full[c.section] = true
		}
	}
}

// newHelpsFirst moves the first entry with each help to the front, and returns how many those are.
func newHelpsFirst(entries []Entry) int {
	var firsts, repeats []Entry
	seen := map[string]bool{}
	for _, e := range entries {
		if seen[e[0].Help] {
			repeats = append(repeats, e)
		} else {
			firsts, seen[e[0].Help] = append(firsts, e), true
		}
	}
	copy(entries, slices.Concat(firsts, repeats))
	return len(firsts)
}
