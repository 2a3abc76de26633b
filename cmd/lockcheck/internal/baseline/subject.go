package baseline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

// bySubject reports whether an entry has no facts, as the first release wrote it. It covers the
// finding with its fingerprint or, failing that, one whose subject says the same as its own.
func (e *Entry) bySubject() bool { return len(e.Facts) == 0 }

// aboutContent names the rules for which such an entry holds the content seen, in its fingerprint
// and nowhere else. Its subject alone would accept any later change.
var aboutContent = []string{
	"charter-monotonic", "checksum-match", "fetch-matches", "hash-stable", "image-current",
	"input-digest", "pin-current", "shared-pin", "stale-source-hash",
}

// subjectFacts returns as much of a finding's facts as its subject tells.
func subjectFacts(rule, subject string) []string {
	if strings.Contains(subject, "***") { // more may be hidden today
		subject = engine.Redact(subject)
	}
	switch {
	case strings.TrimSpace(subject) == "":
		return []string{subject}
	case rule == "action-pin", rule == "hook-pin":
		return fact.Revision(subject)
	case rule == "tag-plus-digest":
		return fact.Image(subject)
	case rule == "verified-download":
		return fact.Of(fact.Unversioned(subject))
	case rule == "locked-install", rule == "system-package-pin":
		return strings.Fields(subject)
	}
	return []string{subject}
}

// subjectClaims returns a finding's claims on entries without facts, for each way in which its
// subject may have been stored.
func subjectClaims(f *engine.Finding) (claims [][]claim) {
	if slices.Contains(aboutContent, f.Rule.Name) {
		return nil
	}
	e := Entry{Path: f.Span.File.Path, Rule: f.Rule.Name, Severity: f.Severity.String()}
	for _, subject := range slices.Compact([]string{f.Formerly, engine.Redact(f.Formerly), f.Subject}) {
		claims = append(claims, e.claims(subjectFacts(e.Rule, subject)))
	}
	return claims
}

func (m *match) acceptByFingerprint(findings []*engine.Finding) {
	type name struct{ path, rule, subject string }
	named, printed := map[name]*account{}, map[string]*account{}
	for _, a := range m.accounts {
		if a.bySubject() && len(a.spent) == 0 {
			named[name{a.Path, a.Rule, a.Subject}], printed[a.Fingerprint] = a, a
		}
	}
	for _, f := range findings {
		a := printed[f.Fingerprint]
		if like := named[name{f.Span.File.Path, f.Rule.Name, f.Subject}]; a == nil && like != nil {
			a = printed[f.FingerprintAs(cmp.Or(like.origin.path, like.Path), cmp.Or(like.origin.subject, like.Subject))]
		}
		if a != nil && len(a.spent) == 0 && f.Severity <= a.severity() {
			m.settle(a, f)
		}
	}
}
