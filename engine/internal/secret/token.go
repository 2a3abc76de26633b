package secret

import (
	"slices"
	"strings"
	"unicode"
)

// The least lengths of a value that is taken for a secret by its looks: under a key that says so,
// in a path, and as a user's name.
const (
	shortestKey       = 8
	shortestPathToken = 16
	shortestToken     = 20
)

var tokenPrefixes = []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "gldt-", "pypi-AgE"}

func hasTokenPrefix(text string) bool {
	return slices.ContainsFunc(tokenPrefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// isToken reports whether a user's name is really a token: one with a known prefix, or a long jumble.
func isToken(name string) bool {
	if name = literal(name); len(name) < shortestToken {
		return false
	}
	return hasTokenPrefix(name) || strings.HasPrefix(name, "pypi-") || strings.HasPrefix(name, "npm_") ||
		strings.ContainsFunc(name, unicode.IsDigit) && !strings.ContainsFunc(without(name, "_=+-"), isSeparator)
}

// closing is what a sentence or a file's syntax puts right after a URL.
const closing = quoting + "`,.:;)]>"

const cloudsmith = "dl.cloudsmith.io"

// tokenHosts take a token as the first segment of the path.
var tokenHosts = []string{cloudsmith, "dl.fontawesome.com", "npm.fury.io", "npm-proxy.fury.io", "pypi.fury.io", "repo.fury.io"}

// path notes the tokens among the segments that follow a host.
func (s *search) path(start int, path, host string) {
	segments := strings.Split(path, "/")
	for i := 1; i < len(segments); i++ {
		start += len(segments[i-1]) + len("/")
		written := strings.TrimRight(segments[i], closing)
		s.parameters(start, written, host)
		segment, before, inner := bare(written), bare(segments[i-1]), i+1 < len(segments)
		if len(segment) < shortestKey || isVariable(written) {
			continue
		}
		random := jumbled(segment, shortestKey) || len(segment) >= shortestPathToken && mixed(segment[strings.LastIndexAny(segment, "-_.")+1:])
		switch {
		case before == "t" && (i == 2 || segment[0] != 't'): // conda's; mirrors also file names under their first letter
			s.add(start, written, host, random && literal(written) != "")
		case i == 1 && inner && slices.Contains(tokenHosts, host) && (mixed(segment) || strings.ToLower(segment) != segment):
			s.add(start, written, host, host == cloudsmith && literal(written) != "" && mixed(segment))
		case random && (before == "priv" || strings.HasSuffix(before, "token") || before == "tokens" || before == "key"), looksRandom(segment), isUUID(segment):
			s.add(start, written, host, false)
		}
	}
}

// looksRandom reports whether a segment is a token wherever it stands. A name seldom has two numbers in such a run.
func looksRandom(segment string) bool {
	numbers := strings.FieldsFunc(segment, func(r rune) bool { return !unicode.IsDigit(r) })
	return hasTokenPrefix(segment) || jumbled(segment, shortestPathToken) && len(numbers) > 1 && !strings.Contains(segment, ".")
}

func isUUID(segment string) bool {
	const shape = "00000000-0000-0000-0000-000000000000"
	return len(segment) == len(shape) && shape == strings.Map(func(r rune) rune {
		if unicode.Is(unicode.ASCII_Hex_Digit, r) {
			return '0'
		}
		return r
	}, segment)
}

// parameters notes the values that a segment has after semicolons, as in ;jsessionid=VALUE.
func (s *search) parameters(start int, segment, host string) {
	for at := len(upToOutside(segment, ";")) + 1; at < len(segment); {
		pair := upToOutside(segment[at:], ";")
		if name, value, _ := strings.Cut(pair, "="); value != "" && !isVariable(value) && !slices.Contains(harmlessKeys, keyOf(name)) {
			s.add(start+at+len(name)+len("="), value, host, false)
		}
		at += len(pair) + len(";")
	}
}
