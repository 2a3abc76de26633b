package engine

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/internal/secret"
)

// Severity is a finding's verdict. Higher values are graver.
type Severity int

// The three verdicts.
const (
	// Unknown says that the answer lies outside the repository. It is neither a defect nor a pass.
	Unknown Severity = iota + 1
	Warning
	Error
)

// String returns the name that reports and the configuration use.
func (s Severity) String() string { return [...]string{"", "unknown", "warning", "error"}[s] }

// ParseSeverity returns the severity with a name.
func ParseSeverity(name string) (Severity, bool) {
	for s := Unknown; s <= Error; s++ {
		if s.String() == name {
			return s, true
		}
	}
	return 0, false
}

// A Finding is one thing that a rule has to say about one place.
type Finding struct {
	// Span is the narrowest text that a person would edit.
	Span Span
	// Severity is the verdict. Zero means the rule's own.
	Severity Severity
	// Subject is what the finding is about, such as a package's name. It must not change when lines move.
	Subject string
	// Message gives the cause, and Help a next step that works.
	Message, Help string
	Related       []Note
	// Cause is shared by the findings that one action repairs, also across rules and files. It is
	// their headline, such as "web/yarn.lock is out of date". Most findings have none.
	Cause string
	// Content is the hash seen, for a finding about changed content. It becomes part of the
	// fingerprint, so that a baseline cannot hide a later change.
	Content string
	// Facts are what a baseline records of it, where the subject says too little or too much: one
	// for each thing at fault, in words that a new version of that thing leaves alone. A baseline
	// accepts it only if it has them all. Nil means the subject.
	Facts []string
	// Formerly is the subject that an earlier lockcheck gave it, which stored ignores and baselines
	// may name. Empty means the subject. It is never printed, so its secrets are not hidden.
	Formerly string
	// Fallback says that another rule usually reports the same cause. The command leaves it out if its
	// file has another error, not accepted by a baseline, on the same line or about the same subject.
	Fallback bool
	// Fix is safe to apply unseen. Suggestion changes what is built, so it is left to `lockcheck pin`
	// and the editor. Lookup is a suggestion that needs a server's answer, which only `pin` asks for.
	Fix, Suggestion *Fix
	Lookup          *Lookup
	// Pinnable says that `lockcheck pin` repairs it. The engine sets it for a suggestion or a lookup.
	Pinnable bool

	// Rule and Fingerprint are set by the engine.
	Rule        *Rule
	Fingerprint string

	occurrence int // how many findings of the file have this rule and subject before it
	unanswered bool
}

// A Note points to another place that explains a finding.
type Note struct {
	Span    Span
	Message string
}

// printable hides the secrets of a text, and drops the middle of one that quotes a huge value.
func printable(at Span, text string) string {
	const kept = 1000 // bytes at each end
	if text = at.Redact(text); len(text) <= 4*kept {
		return text
	}
	return strings.ToValidUTF8(text[:kept]+"…"+text[len(text)-kept:], "")
}

// redact makes printable everything that a reporter prints.
func (f *Finding) redact() {
	f.Formerly, f.Facts = cmp.Or(f.Formerly, f.Subject), slices.Clone(f.Facts)
	if len(f.Facts) == 0 {
		f.Facts = []string{f.Subject}
	}
	for i, fact := range f.Facts {
		// What is hidden must still tell two facts apart, though no hash may confirm a guess at a secret.
		if shown := printable(f.Span, fact); shown != fact {
			sum := sha256.Sum256([]byte(f.Span.Redact(fact)))
			f.Facts[i] = shown + " " + hex.EncodeToString(sum[:4]) + secret.Digest(fact)
		}
	}
	f.Subject, f.Message, f.Help = printable(f.Span, f.Subject), printable(f.Span, f.Message), printable(f.Span, f.Help)
	f.Cause = printable(f.Span, f.Cause)
	related := make([]Note, 0, len(f.Related))
	for _, note := range f.Related {
		if note.Span.File != nil {
			related = append(related, Note{note.Span, printable(note.Span, note.Message)})
		}
	}
	f.Related = related
}

func compareFindings(a, b Finding) int {
	if a.Span != b.Span {
		return cmp.Or(
			cmp.Compare(a.Span.File.Path, b.Span.File.Path),
			cmp.Compare(a.Span.Start, b.Span.Start),
			cmp.Compare(a.Span.End, b.Span.End),
		)
	}
	return cmp.Or(
		cmp.Compare(a.Rule.Code, b.Rule.Code),
		cmp.Compare(a.Subject, b.Subject),
		cmp.Compare(b.Severity, a.Severity),
		cmp.Compare(a.Message, b.Message),
	)
}

// identify sorts findings, drops repeats and gives each its fingerprint. Repeats arise where one
// piece of text is used twice, through an anchor, an include or a call.
func identify(findings []Finding) []Finding {
	slices.SortStableFunc(findings, compareFindings)
	findings = slices.CompactFunc(findings, func(a, b Finding) bool { return compareFindings(a, b) == 0 })

	type identity struct{ code, path, subject string }
	occurrences := make(map[identity]int, len(findings))
	for i := range findings {
		f := &findings[i]
		id := identity{f.Rule.Code, f.Span.File.Path, f.Subject}
		f.occurrence = occurrences[id]
		f.Fingerprint = f.FingerprintAs(id.path, id.subject)
		occurrences[id]++
	}
	return findings
}

// FingerprintAs returns the fingerprint that the finding would have with another path and subject.
// It is meant for lockcheck's own commands, not for rules.
func (f *Finding) FingerprintAs(path, subject string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%s\x00%d\x00%s", f.Rule.Code, path, subject, f.occurrence, f.Content))
	return hex.EncodeToString(sum[:16])
}
