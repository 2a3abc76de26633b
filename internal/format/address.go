package format

import (
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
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

// Host returns the host of a URL in lower case, without user, port or brackets. The URL needs no scheme.
// It does without net/url, which refuses the variables and prefixes that locks and scripts hold.
func Host(address string) string {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	if end := strings.IndexAny(address, `/?#\`); end >= 0 {
		address = address[:end]
	}
	host := address[strings.LastIndexByte(address, '@')+1:]
	if bracketed, ok := strings.CutPrefix(host, "["); ok {
		host, _, _ = strings.Cut(bracketed, "]")
	} else if strings.Count(host, ":") == 1 || strings.Contains(host, "$") { // more colons are those of an IPv6 address
		host, _, _ = strings.Cut(host, ":")
	}
	return strings.ToLower(host)
}

// IsThisMachine reports whether a [Host] is the machine itself, or the one that runs its container.
// A host in a private network is another machine.
func IsThisMachine(host string) bool {
	switch host {
	case "localhost", "localhost.localdomain", "host.docker.internal", "host.containers.internal":
		return true
	}
	if strings.HasPrefix(host, "127.") || strings.HasPrefix(host, "0") || strings.Contains(host, ":") { // a failed parse allocates
		if ip, err := netip.ParseAddr(host); err == nil {
			return ip.IsLoopback() || ip.IsUnspecified()
		}
	}
	return strings.HasSuffix(host, ".localhost") || strings.HasPrefix(host, "localhost$") || strings.HasPrefix(host, "127.0.0.$")
}

// NamesCommit reports whether some part of an address is a full commit.
func NamesCommit(address string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(address, func(r rune) bool { return strings.ContainsRune("/#?&=:@.", r) }), model.IsCommit)
}

// CutTag cuts the tag off an image's reference that has no digest.
func CutTag(named string) (name, tag string) {
	if colon := strings.LastIndexByte(named, ':'); colon > strings.LastIndexByte(named, '/') { // not a port
		return named[:colon], named[colon+1:]
	}
	return named, ""
}
