package engine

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
		segment, before, inner := bare(written), bare(segments[i-1]), i+1 < len(segments)
		if len(segment) < shortestKey || isVariable(written) {
			continue
		}
		random := jumbled(segment, shortestKey) || len(segment) >= shortestPathToken && mixed(segment[strings.LastIndexAny(segment, "-_.")+1:])
		switch {
		case before == "t" && (i == 2 || segment[0] != 't'): // conda's; mirrors also file names under their first letter
			s.add(start, written, host, random && literal(written) != "")
		case i == 1 && inner && slices.Contains(tokenHosts, host):
			s.add(start, written, host, host == cloudsmith && literal(written) != "" && mixed(segment))
		case random && (before == "priv" || strings.HasSuffix(before, "token") || before == "tokens" || before == "key"),
			hasTokenPrefix(segment), jumbled(segment, shortestPathToken) && strings.ContainsFunc(afterDigits(segment), unicode.IsDigit) && !strings.Contains(segment, "."):
			s.add(start, written, host, false)
		}
	}
}

// afterDigits returns what follows the first number in a text. A name seldom has a second.
func afterDigits(text string) string {
	const digits = "0123456789"
	return strings.TrimLeft(text[len(upTo(text, digits)):], digits)
}

// Keys of a query, in lower case and without - and _.
var (
	// harmlessKeys choose a revision, a file or a form of it.
	harmlessKeys = []string{
		"ref", "reftype", "rev", "revision", "tag", "branch", "commit", "at", "version", "v", "apiversion",
		"sha", "sha1", "sha256", "sha512", "checksum", "narhash", "lastmodified", "revcount",
		"dir", "path", "subdir", "subdirectory", "file", "filename", "egg", "job", "os", "arch", "platform",
		"depth", "shallow", "submodules", "lfs", "timeout", "raw", "download", "dl", "inline", "format", "archive",
		"amp", // of &amp;
	}
	// secretKeys hold a secret whatever the value looks like.
	secretKeys = []string{
		"token", "accesstoken", "authtoken", "privatetoken", "jobtoken", "apikey", "apitoken", "password", "passwd",
		"secret", "clientsecret", "sig", "xamzsignature", "xamzsecuritytoken", "xgoogsignature",
	}
	// secretEndings end the keys that hold one if the value looks like it.
	secretEndings = []string{
		"token", "secret", "password", "pwd", "signature", "jwt",
		"licensekey", "licencekey", "apikey", "accesskey", "authkey", "secretkey", "privatekey", "subscriptionkey", "downloadkey",
	}
)

func isSecretValue(key, value string) bool {
	switch {
	case value == "", strings.HasSuffix(key, "pagetoken"), key == "continuationtoken", key == "nexttoken":
		return false
	case key == "key", key == "auth", key == "pass", key == "license", key == "licence": // or the name of a file or a public key
		return jumbled(value, shortestKey) && !strings.HasPrefix(value, "0x") && !strings.ContainsAny(value, "./")
	}
	return slices.Contains(secretKeys, key) || len(value) >= shortestKey && mixed(value) &&
		slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

// query notes the values that follow the path of a URL, whose host is "" if it may be none at all.
// It reports whether a query has begun, since that goes on after a URL inside it.
func (s *search) query(start int, url, host string, begun bool) bool {
	fragment := false
	for i := len(upTo(url, "?&#")); i < len(url); {
		separator, pair := url[i], upToOutside(url[i+1:], "?&;#")
		at := start + i + 1
		fragment = separator == '#' || fragment && separator != '?'
		begun = begun || separator == '?' && i > 0 && url[i-1] != ':' && (host != "" || strings.IndexByte(pair, '=') > 0)
		i += 1 + len(pair)

		pair = strings.TrimRight(pair, closing+"}")
		if open := strings.Count(pair, "{") + strings.Count(pair, "(") - strings.Count(pair, "}") - strings.Count(pair, ")"); open > 0 {
			pair = s.word[at:min(at+len(pair)+open, start+i)] // the brackets were those of a variable
		}
		name, value, _ := strings.Cut(pair, "=")
		key := strings.ToLower(without(name, quoting+"-_"))
		secret := isSecretValue(key, literal(value))
		switch inQuery := begun && !fragment; {
		case pair == "", !inQuery && !secret, isVariable(value), isVariable(pair):
		case slices.Contains(harmlessKeys, key) && atBeforeHost(value, isHost) < 0:
		case strings.Trim(value, "=") != "":
			s.add(at+len(name)+len("="), value, host, secret && inQuery && host != "")
		case name == pair || mixed(name): // a token with no key, perhaps padded with =
			s.add(at, pair, host, false)
		}
	}
	return begun
}
