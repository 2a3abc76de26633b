package lsp

import (
	"context"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/readback"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/reporters"
)

// mostActioned bounds the findings that one request is answered for, since an ignore costs a run.
const mostActioned = 5

// actions returns the fixes and ignores for the findings on the lines of a range.
func (d *document) actions(ctx context.Context, in extent, only []string) []codeAction {
	actions := []codeAction{}
	if len(only) > 0 && !slices.Contains(only, quickFix) {
		return actions
	}
	const endOfLine = 1 << 30
	in.Start.Character, in.End.Character = 0, endOfLine
	findings := d.findings(in)
	for _, f := range findings[:min(len(findings), mostActioned)] {
		for _, fix := range []*engine.Fix{f.Fix, d.project.suggestionFor(ctx, f), d.project.ignoreFor(ctx, f)} {
			if fix != nil {
				actions = append(actions, d.project.action(f, fix))
			}
		}
	}
	return actions
}

func (p *project) action(f engine.Finding, fix *engine.Fix) codeAction {
	action := codeAction{
		Title: reporters.Plain(f.Span.Redact(fix.Title)), Kind: quickFix, Diagnostics: []diagnostic{p.diagnostic(f)}, Preferred: fix == f.Fix,
		Edit: workspaceEdit{Changes: map[string][]textEdit{}},
	}
	for _, edit := range fix.Edits {
		uri := p.uri(edit.Span.File.Path)
		action.Edit.Changes[uri] = append(action.Edit.Changes[uri], textEdit{p.extentOf(edit.Span), edit.NewText})
	}
	return action
}

// suggestionFor returns a finding's suggestion if, read back, it removes the finding and adds none.
func (p *project) suggestionFor(ctx context.Context, f engine.Finding) *engine.Fix {
	if f.Suggestion == nil {
		return nil
	}
	trial, err := readback.Try(p.Snapshot, f.Suggestion)
	// The pin of a reference may go into a variable, and so into any number of commands.
	isReference := slices.ContainsFunc(inputs.References.Get(p.Snapshot), func(ref *model.Reference) bool { return ref.Written.Span == f.Span })
	if err != nil || !isReference && trial.Commands() != nil {
		return nil
	}
	after, err := p.run(ctx, trial.After)
	if err != nil || len(trial.Added(p.result.Findings, after.Findings)) > 0 || trial.Remains(f, p.result.Findings, after.Findings) {
		return nil
	}
	return f.Suggestion
}

// ignoreFor returns the comment that silences a finding once it has a reason, or nil if its place can hold none.
// Only the file's reader knows what a comment is there, so each kind is tried out.
func (p *project) ignoreFor(ctx context.Context, f engine.Finding) *engine.Fix {
	if f.Rule.Mandatory {
		return nil
	}
	lineEnd := "\n"
	if strings.Contains(f.Span.File.Text(), "\r\n") {
		lineEnd = "\r\n"
	}
	for _, line := range ignorePlaces(f.Span) {
		for _, leader := range []string{"#", "//"} {
			ignore := func(reason string) *engine.Fix {
				comment := indentOf(line) + leader + " lockcheck:ignore " + f.Rule.Name + " " + reason + lineEnd
				return &engine.Fix{
					Title: "Ignore " + f.Rule.Name + " here",
					Edits: []engine.Edit{{Span: line.File.Span(line.Start, line.Start), NewText: comment}},
				}
			}
			if p.onlySilences(ctx, ignore("any reason")) {
				return ignore(engine.ReasonPlaceholder)
			}
		}
	}
	return nil
}

// ignorePlaces returns the lines above which an ignore may go: the span's own, and then the one that
// it is indented under, since a value that YAML folds can hold no comment.
func ignorePlaces(span engine.Span) []engine.Span {
	file := span.File
	number := file.Position(span.Start).Line
	for number > 1 && strings.HasSuffix(file.Line(number-1).Text(), `\`) { // a comment would cut a continued line in two
		number--
	}
	own := file.Line(number)
	for number--; number > 0; number-- {
		if above := file.Line(number); strings.TrimSpace(above.Text()) != "" && len(indentOf(above)) < len(indentOf(own)) {
			return []engine.Span{own, above}
		}
	}
	return []engine.Span{own}
}

func indentOf(line engine.Span) string {
	return strings.TrimSuffix(line.Text(), strings.TrimLeft(line.Text(), " \t"))
}

func (p *project) onlySilences(ctx context.Context, fix *engine.Fix) bool {
	rewrites, err := engine.Apply(fix)
	if err != nil {
		return false
	}
	after, err := p.run(ctx, p.Snapshot.With(engine.Overlay{rewrites[0].Path: rewrites[0].Data}))
	if err != nil {
		return false
	}
	all := func(r *engine.Result) int { return len(r.Findings) + r.Ignored + r.Baselined }
	return after.Ignored > p.result.Ignored && all(after) == all(p.result) && after.Coverage == p.result.Coverage
}
