package engine

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Secret is a password or token written into a URL.
type Secret struct {
	// Start and End are offsets into the text that was searched.
	Start, End int
	// Host is the server that the URL leads to.
	Host string
}

var (
	// variable matches the ways in which shells, make, CI systems and templates name a value.
	variable = regexp.MustCompile(`\$[{(A-Za-z_]|\{\{|^\{\w+\}$|^%\w+%$|^<[\w-]+>$|^\*+$`)
	// token matches a user name that is really a token: one with a known prefix, or a long jumble.
	token = regexp.MustCompile(`^(gh[pousr]_|github_pat_|glpat-|pypi-|npm_)\S{8}|^[\w=+-]*\d[\w=+-]*$`)

	secretKeys = []string{
		"token", "accesstoken", "authtoken", "privatetoken", "jobtoken", "apikey", "apitoken", "password", "passwd",
		"secret", "clientsecret", "sig", "xamzsignature", "xamzsecuritytoken", "xgoogsignature",
	}
)

const shortestToken = 20

// Secrets finds the passwords and tokens in the URLs of a text, in order. A variable is no secret.
func Secrets(text string) []Secret {
	if !strings.Contains(text, "@") && !strings.Contains(text, "?") { // each of these is faster than ContainsAny
		return nil
	}
	var secrets []Secret
	for from := 0; ; {
		i := strings.Index(text[from:], "://")
		if i < 0 {
			return secrets
		}
		start := from + i + len("://")
		authority := upTo(text[start:], "/?# \t\r\n\"'`")
		at := strings.LastIndexByte(authority, '@')
		host := authority[at+1:]
		if at > 0 {
			if offset, ok := secretInUser(authority[:at]); ok {
				secrets = append(secrets, Secret{start + offset, start + at, host})
			}
		}
		from = start + len(authority)
		rest, _, _ := strings.Cut(text[from:], "://") // a URL inside this one gets its own turn
		secrets = appendQuerySecrets(secrets, upTo(rest, "# \t\r\n\"'`"), from, host)
	}
}

func upTo(text, stops string) string {
	if i := strings.IndexAny(text, stops); i >= 0 {
		return text[:i]
	}
	return text
}

// secretInUser returns the offset from which the user part of a URL is secret.
func secretInUser(userinfo string) (offset int, found bool) {
	user, password, _ := strings.Cut(unescape(userinfo), ":")
	if len(user) >= shortestToken && token.MatchString(user) && !variable.MatchString(user) {
		return 0, true
	}
	if password == "" || password == "x-oauth-basic" || variable.MatchString(password) ||
		strings.HasPrefix(user, "${") && !strings.Contains(user, "}") { // the colon is that of ${NAME:-default}
		return 0, false
	}
	return strings.IndexByte(userinfo, ':') + 1, true
}

func appendQuerySecrets(secrets []Secret, pathAndQuery string, offset int, host string) []Secret {
	path, query, _ := strings.Cut(pathAndQuery, "?")
	offset += len(path) + len("?")
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		name := strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(unescape(key), "_", ""), "-", ""))
		if value != "" && slices.Contains(secretKeys, name) && !variable.MatchString(unescape(value)) {
			secrets = append(secrets, Secret{offset + len(key) + len("="), offset + len(pair), host})
		}
		offset += len(pair) + len("&")
	}
	return secrets
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// Redact replaces each secret in a text by three stars. The engine applies it to findings;
// whatever else prints text from a repository must apply it too.
func Redact(text string) string {
	secrets := Secrets(text)
	if len(secrets) == 0 {
		return text
	}
	var out strings.Builder
	from := 0
	for _, secret := range secrets {
		out.WriteString(text[from:secret.Start] + "***")
		from = secret.End
	}
	return out.String() + text[from:]
}
