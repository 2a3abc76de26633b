package reporters

import (
	"io"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters/saved"
)

// writeJSONReport writes every finding and the summary, with paths relative to the root.
func writeJSONReport(w io.Writer, r *Report) error { return WriteJSON(w, r.saved()) }

func (r *Report) saved() *saved.Report {
	c := r.Coverage
	report := &saved.Report{
		Version: saved.Version, Name: engine.Redact(r.Name), Run: r.savedRun(),
		Summary: saved.Summary{
			Errors: r.Count(engine.Error), Warnings: r.Count(engine.Warning), Unknown: r.Count(engine.Unknown),
			Ignored: r.Ignored, Baselined: r.Baselined, Outdated: r.Outdated,
			Files: c.Files, Inputs: c.Inputs, Pinned: c.Pinned,
			Coverage: saved.Coverage{Pinned: c.Pinned, VersionOnly: c.VersionOnly, Floating: c.Floating, Unknown: c.Unknown},
		},
		Findings:   each(r.Findings, savedFinding),
		Unread:     each(r.Unread, func(file engine.UnreadFile) saved.Unread { return saved.Unread(file) }),
		PassedOver: each(r.PassedOver, func(dir engine.PassedOverDir) saved.PassedOver { return saved.PassedOver(dir) }),
		Kinds:      each(r.Kinds, savedKind),
		Ignores:    each(r.Ignores, savedIgnore),
		Rules:      []saved.Rule{},
	}
	for _, rule := range r.Rules {
		if slices.ContainsFunc(r.Findings, func(f engine.Finding) bool { return f.Rule == rule }) {
			report.Rules = append(report.Rules, saved.Rule{Name: rule.Name, Summary: rule.Summary})
		}
	}
	return report
}

func (r *Report) savedRun() *saved.Run {
	run := &saved.Run{
		Lockcheck: r.Version, FailOn: r.FailOn.String(),
		Paths: each(r.Paths, engine.Redact), Excluded: each(r.Excluded, engine.Redact),
		RulesOff: append([]string{}, r.RulesOff...), Overrides: []saved.Override{}, Unfinished: []string{},
	}
	for _, change := range r.Changes {
		if len(change.Paths) > 0 && len(change.Disable) > 0 {
			run.Overrides = append(run.Overrides, saved.Override{Paths: each(change.Paths, engine.Redact), Disable: change.Disable})
		}
	}
	if r.Err != nil {
		run.Unfinished = each(strings.Split(strings.TrimSpace(r.Err.Error()), "\n"), engine.Redact)
	}
	return run
}

func savedFinding(f engine.Finding) saved.Finding {
	start, end := region(f.Span)
	return saved.Finding{
		Rule: f.Rule.Name, Code: f.Rule.Code, Category: f.Rule.Category, Severity: f.Severity.String(),
		Path: f.Span.File.Path, Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column,
		Subject: f.Subject, Message: f.Message, Help: f.Help, Fixable: f.Fix != nil, Fingerprint: f.Fingerprint,
		Cause: f.Cause, Pinnable: f.Pinnable, Related: each(f.Related, savedNote),
	}
}

func savedNote(note engine.Note) saved.Note {
	at, _ := region(note.Span)
	return saved.Note{Path: note.Span.File.Path, Line: at.Line, Column: at.Column, Message: note.Message}
}

func savedIgnore(use *engine.IgnoreUse) saved.Ignore {
	at := use.Span
	ignore := saved.Ignore{
		Rule: at.Redact(use.Rule), Reason: at.Redact(use.Reason), Files: at.Redact(use.Path), Subject: at.Redact(use.Subject),
		Until: at.Redact(use.Until), Expired: use.Expired, Shared: use.Shared, Silenced: use.Silenced,
	}
	if at.File != nil { // a program may hand the engine an ignore that is written nowhere
		ignore.Path, ignore.Line = at.File.Path, at.File.Position(at.Start).Line
	}
	return ignore
}

func savedKind(k engine.KindCoverage) saved.Kind {
	return saved.Kind{Kind: k.Kind, Coverage: saved.Coverage{Pinned: k.Pinned, VersionOnly: k.VersionOnly, Floating: k.Floating, Unknown: k.Unknown}}
}

// each converts a list. The result is never nil, which JSON would write as null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
