package engine

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// An IgnoreUse is an ignore and what became of it in a run.
type IgnoreUse struct {
	*Ignore
	// Rules are the rules that it names; none if one of its names is unknown.
	Rules []*Rule
	// Used says whether it matched a finding, and Silenced counts those in scope that it kept from being reported.
	Used     bool
	Silenced int
	// Expired says that its last day has passed.
	Expired bool

	subject, caseless *regexp.Regexp
	distrusted        bool // the trusted revision lacks it
}

func newIgnoreUse(ig *Ignore, registry *Registry, now time.Time) *IgnoreUse {
	use := &IgnoreUse{Ignore: ig, Expired: ig.Until != "" && ig.Dated() && ig.Until < now.UTC().Format(time.DateOnly)}
	use.Rules, _ = registry.Resolve(strings.Split(ig.Rule, ","))
	if ig.Subject != "" {
		use.subject, use.caseless = wildcard(ig.Subject), wildcard(lowerRepository(ig.Subject))
	}
	return use
}

func wildcard(pattern string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "\ufffd"))
	return regexp.MustCompile("^" + strings.ReplaceAll(quoted, `\*`, ".*") + "$")
}

// lowerRepository puts REPOSITORY@REF in lower case, but for the ref.
func lowerRepository(subject string) string {
	if i := strings.LastIndexByte(subject, '@'); i >= 0 {
		return strings.ToLower(subject[:i]) + subject[i:]
	}
	return strings.ToLower(subject)
}

func (u *IgnoreUse) matches(f Finding) bool {
	if u.Inline() && (f.Span.Start < u.statement.Start || f.Span.Start > u.statement.End) {
		return false
	}
	return (u.Until == "" || u.Dated()) && !f.Rule.Mandatory && slices.Contains(u.Rules, f.Rule) &&
		(u.Path == "" || MatchAny([]string{u.Path}, f.Span.File.Path)) &&
		(u.subject == nil || u.names(f)) && u.Reasoned()
}

func (u *IgnoreUse) names(f Finding) bool {
	return u.subject.MatchString(f.Subject) || u.subject.MatchString(f.Formerly) ||
		f.Rule.Caseless && u.caseless.MatchString(lowerRepository(f.Subject))
}
