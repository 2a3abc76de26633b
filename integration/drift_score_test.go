//go:build integration

package integration_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
)

// An outcome is how a trial ended, or what came of following its help.
type outcome string

const (
	// agreed is an error or a warning where the tool refuses, or no error where it accepts.
	agreed outcome = "agreed"
	missed outcome = "missed"
	// falseFinding is any finding on what the tool wrote, or an error on a complete lock that it accepts.
	falseFinding outcome = "false"
	// stricter is an error on an incomplete lock that the tool accepts. It counts neither way.
	stricter outcome = "stricter"
	// unsettled is a lock that the tool refuses just after it wrote it. It counts neither way.
	unsettled outcome = "unsettled"
	helped    outcome = "helped"
	notHelped outcome = "not helped"
	// byHand is help that cannot be followed with a command alone.
	byHand outcome = "by hand"
)

// A driftScore counts outcomes, in all and for each tool and kind of edit.
type driftScore struct {
	mu           sync.Mutex
	all          []outcome
	tools, kinds map[string][]outcome
}

func (s *driftScore) add(tool, kind string, result outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.all == nil {
		s.tools, s.kinds = map[string][]outcome{}, map[string][]outcome{}
	}
	s.all, s.tools[tool], s.kinds[kind] = append(s.all, result), append(s.tools[tool], result), append(s.kinds[kind], result)
}

func (s *driftScore) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	columns := []outcome{agreed, missed, falseFinding, stricter, unsettled, helped, notHelped, byHand}
	for _, rows := range []map[string][]outcome{s.kinds, s.tools, {"all": s.all}} {
		fmt.Fprint(table, "\tagreement")
		for _, column := range columns {
			fmt.Fprint(table, "\t", column)
		}
		for _, name := range slices.Sorted(maps.Keys(rows)) {
			count := map[outcome]int{}
			for _, result := range rows[name] {
				count[result]++
			}
			fmt.Fprintf(table, "\n%s\t%.1f%%", name, 100*float64(count[agreed])/float64(max(1, count[agreed]+count[missed]+count[falseFinding])))
			for _, column := range columns {
				fmt.Fprint(table, "\t", count[column])
			}
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // writing to memory cannot fail
	return text.String()
}
