package format

import (
	"net/url"
	"path"
	"strings"
)

// BareAddress returns HOST/PATH in lower case: a URL without what tools add to it or strip from it,
// which is the scheme, user, query, fragment, escapes and a final ".git". It takes git@HOST:PATH too.
func BareAddress(address string) string {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	host, rest, _ := strings.Cut(WithoutQuery(address), "/")
	host = strings.Replace(host[strings.LastIndexByte(host, '@')+1:], ":", "/", 1)
	return strings.TrimSuffix(strings.TrimRight(strings.ToLower(host+"/"+Unescape(rest)), "/"), ".git")
}

// RepositoryName returns OWNER/NAME, which is all that a repository's URL has in common with a
// shorthand such as github:OWNER/NAME.
func RepositoryName(address string) string {
	owner, name := path.Split(BareAddress(address))
	return path.Base(owner) + "/" + name
}

// WithoutQuery returns a URL without its query and fragment.
func WithoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	return address
}

// Unescape decodes part of a URL. What does not decode stays as it is.
func Unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
