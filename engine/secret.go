package engine

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/internal/secret"
)

// A Secret is a password or token written into a URL.
type Secret struct {
	// Start and End are offsets into the text that was searched.
	Start, End int
	// Host is the server that the URL leads to.
	Host string
	// User is the account, if the secret is its password.
	User string
}

// Secrets finds what are surely passwords and tokens in the URLs of a text, in order, however they
// are escaped. A variable is no secret. To print a text, use [Redact], which hides more than these.
func Secrets(text string) []Secret { return exported(secret.Sure(text)) }

// Hidden returns the parts of a text that [Redact] hides, in order. None holds a line end.
// It is meant for lockcheck's own commands and reporters, not for rules.
func Hidden(text string) []Secret { return exported(secret.Hidden(text)) }

func exported(found []secret.Secret) (secrets []Secret) {
	for _, s := range found {
		secrets = append(secrets, Secret(s))
	}
	return secrets
}

// Redact puts three stars for each part of a URL that could be a secret: the user part, the values
// of the query, and a token in the path. Variables and the values of keys such as ref stay.
// The engine applies it to findings; whatever else prints text from a repository must apply it too.
func Redact(text string) string { return secret.Redact(text) }

// Redact is like the function [Redact], for a text that tells of what is written at the span.
// It also hides the pieces of a secret there that the text quotes without their URL, as happens
// when a reader takes a password for a tag or a file's name.
func (s Span) Redact(text string) string {
	if s.File == nil || s.Start == s.End {
		return Redact(text)
	}
	return secret.RedactPieces(Redact(text), s.words())
}

// urlReach is how far a URL is followed on each side of a span's start.
const urlReach = 1024

// words returns the span's text, widened to whole words, which may go on in other lines.
func (s Span) words() string {
	text := s.File.Text()
	breaksAt := func(i int) bool {
		return text[i] == ' ' || text[i] == '\n' && !strings.HasSuffix(strings.TrimSuffix(text[:i], "\r"), `\`)
	}
	start, end := min(s.Start, len(text)), min(s.End, s.Start+urlReach, len(text))
	for start > max(s.Start-urlReach, 0) && !breaksAt(start-1) {
		start--
	}
	for end < min(s.Start+urlReach, len(text)) && !breaksAt(end) {
		end++
	}
	return text[start:end]
}
