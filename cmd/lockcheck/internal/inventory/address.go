package inventory

import (
	"net/url"
	"strings"
)

// An address is a URL without its user, query and fragment. The zero value is none.
type address struct{ scheme, host, path string }

// parseAddress reads a URL whose secrets are hidden, or git's USER@HOST:PATH.
func parseAddress(text string) address {
	if server, rest, found := strings.Cut(text, ":"); found && strings.Contains(server, "@") && !strings.Contains(server, "/") {
		text = "ssh://" + server + "/" + rest
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme == "" || u.Host == "" {
		return address{}
	}
	// A tool's word may come first, as in git+https and sparse+https.
	return address{u.Scheme[strings.LastIndexByte(u.Scheme, '+')+1:], strings.ToLower(u.Host), strings.Trim(u.Path, "/")}
}

func (a address) String() string {
	return (&url.URL{Scheme: a.scheme, Host: a.host, Path: a.path}).String()
}
