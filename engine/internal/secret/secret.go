// Package secret finds and hides the passwords and tokens in a text, for the engine.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// A Secret is what the engine gives to rules under the same name.
type Secret struct {
	Start, End int
	Host, User string
}

// A suspect is a part of a URL that may be a secret. All are hidden, and the sure ones reported.
type suspect struct {
	Secret
	sure bool
}

// Sure finds what are surely passwords and tokens, in order.
func Sure(text string) []Secret {
	if !mayBeIn(text) {
		return nil
	}
	return merged(slices.DeleteFunc(suspects(text, deepestEscape), func(s suspect) bool { return !s.sure }))
}

// mayBeIn rules out most of a lock's URLs at little cost. Each Contains is faster than ContainsAny.
func mayBeIn(text string) bool {
	for _, mark := range [...]string{"?", "%", `\`, "/t/", cloudsmith} {
		if strings.Contains(text, mark) {
			return true
		}
	}
	at := strings.IndexByte(text, '@')
	return at > 0 && (text[at-1] != '/' || strings.Count(text[:at], ":") > 1 || strings.Contains(text[at+1:], "@")) // not npm's /@scope
}

// Hidden returns the parts of a text that [Redact] hides, in order. None holds a line end.
func Hidden(text string) []Secret {
	var parts []Secret
	for _, whole := range merged(suspects(text, deepestEscape)) {
		start := whole.Start
		for line := range strings.Lines(text[whole.Start:whole.End]) {
			if kept := len(strings.TrimRight(line, "\\\r\n")); kept > 0 {
				parts = append(parts, Secret{Start: start, End: start + kept, Host: whole.Host})
			}
			start += len(line)
		}
	}
	return parts
}

// merged sorts suspects, and joins those that overlap.
func merged(found []suspect) []Secret {
	slices.SortStableFunc(found, func(a, b suspect) int { return cmp.Compare(a.Start, b.Start) })
	var secrets []Secret
	for _, s := range found {
		if last := len(secrets) - 1; last >= 0 && s.Start <= secrets[last].End {
			secrets[last].End = max(secrets[last].End, s.End)
		} else {
			secrets = append(secrets, s.Secret)
		}
	}
	return secrets
}

const stars = "***"

// Redact puts three stars for each suspect.
func Redact(text string) string {
	hidden := Hidden(text)
	if len(hidden) == 0 {
		return text
	}
	var out strings.Builder
	from := 0
	for _, part := range hidden {
		out.WriteString(text[from:part.Start] + stars)
		from = part.End
	}
	return out.String() + text[from:]
}
