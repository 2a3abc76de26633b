package secret

import (
	"slices"
	"strings"
)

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

func keyOf(name string) string { return strings.ToLower(without(name, quoting+"-_")) }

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
		key := keyOf(name)
		secret := isSecretValue(key, literal(value))
		switch inQuery := begun && !fragment; {
		case pair == "", !inQuery && !secret, isVariable(value), isVariable(pair):
		case slices.Contains(harmlessKeys, key) && atBeforeHost(value) < 0:
		case strings.Trim(value, "=") != "":
			s.add(at+len(name)+len("="), value, host, secret && inQuery && host != "")
		case name == pair || mixed(name): // a token with no key, perhaps padded with =
			s.add(at, pair, host, false)
		}
	}
	return begun
}
