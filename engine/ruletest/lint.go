package ruletest

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// T is the part of a test that the helpers need, which a property test has too.
type T interface {
	Helper()
	Fatal(args ...any)
}

// Files is a repository held in memory: the content of each path.
type Files map[string]string

// Snapshot returns a snapshot of the files.
func (files Files) Snapshot() *engine.Snapshot {
	overlay := engine.Overlay{}
	for name, content := range files {
		overlay[name] = []byte(content)
	}
	s, _ := engine.NewSnapshot(empty{}, engine.Options{}) // listing nothing cannot fail
	return s.With(overlay)
}

type empty struct{}

func (empty) List() ([]string, error)            { return nil, nil }
func (empty) Stat(string) (engine.Info, error)   { return engine.Info{}, fs.ErrNotExist }
func (empty) Open(string) (io.ReadCloser, error) { return nil, fs.ErrNotExist }

// Lint runs rules on files, opt-in ones included, and returns their findings. A file that cannot
// be read gives a finding even if no rule reports that.
func Lint(t T, files Files, rules ...*engine.Rule) []engine.Finding {
	t.Helper()
	job := newJob(t, rules)
	job.Snapshot = files.Snapshot()
	result, err := engine.Run(context.Background(), job)
	if err != nil {
		t.Fatal(err)
	}
	return findingsOf(t, result)
}

// Format writes findings as want.txt has them.
func Format(findings []engine.Finding) string {
	var text strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&text, "%s: %s: %s\n", place(f.Span), f.Severity, f.Message)
	}
	return text.String()
}

func details(findings []engine.Finding) string {
	var text strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&text, "%s: %s\n", place(f.Span), f.Subject)
		if !slices.Equal(f.Facts, []string{f.Subject}) {
			fmt.Fprintf(&text, "  facts: %q\n", f.Facts)
		}
		if f.Help != "" {
			fmt.Fprintf(&text, "  help: %s\n", f.Help)
		}
		for _, note := range f.Related {
			fmt.Fprintf(&text, "  see %s: %s\n", place(note.Span), note.Message)
		}
	}
	return text.String()
}

func place(span engine.Span) string {
	at := span.File.Position(span.Start)
	return fmt.Sprintf("%s:%d:%d", span.File.Path, at.Line, at.Column)
}

// unreadable keeps a broken fixture from passing as a clean one.
var unreadable = &engine.Rule{
	Code: "TST001", Name: "unreadable-fixture", Category: "ruletest", Severity: engine.Error, Mandatory: true,
	Summary: "Every file of a fixture can be read.", Doc: "Only tests have this rule.",
	Review: func(p *engine.Pass, account engine.Account) {
		for _, problem := range account.Problems {
			if !p.Running(problem.Rule) {
				p.Report(engine.Finding{Span: problem.Span, Message: "unreadable: " + problem.Message})
			}
		}
	},
}

func newJob(t T, rules []*engine.Rule) engine.Job {
	t.Helper()
	if !slices.ContainsFunc(rules, func(rule *engine.Rule) bool { return rule.Mandatory }) {
		rules = append(slices.Clone(rules), unreadable)
	}
	registry, err := engine.NewRegistry(rules...)
	if err != nil {
		t.Fatal(err)
	}
	return engine.Job{Registry: registry, Selection: engine.Selection{Preset: engine.Strict}}
}

func findingsOf(t T, result *engine.Result) []engine.Finding {
	t.Helper()
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	return slices.Clone(result.Findings)
}
