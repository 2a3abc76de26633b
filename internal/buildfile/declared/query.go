package declared

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// Parameter returns the first value of a key in the query of an address.
func Parameter(address model.Text, key string) model.Text {
	_, query, _ := address.Cut("?")
	start := strings.Index("&"+query.Value, "&"+key+"=")
	if start < 0 {
		return model.Text{}
	}
	value, _, _ := query.Slice(start+len(key)+1, len(query.Value)).Cut("&")
	value.Value = format.Unescape(value.Value)
	return value
}

// InQuery declares an address whose pin is a parameter that starts with lead, such as "ref=".
func InQuery(by model.Means, address, revision model.Text, lead string) Declaration {
	d := Declaration{By: by, URL: address, Revision: revision, Holder: address.Span, Computed: strings.HasSuffix(address.Value, expand.Outside)}
	separator := "?"
	if strings.Contains(address.Value, "?") {
		separator = "&"
	}
	switch {
	case by == model.ByHash:
		d.Help = "add " + separator + lead + "HASH to the address"
	case revision.Span.File == nil:
		d.Help = "add " + separator + lead + " and " + CommitHelp
	default:
		d.Help = "replace it with " + CommitHelp
	}
	if at := address.Span; revision.Span.File == nil && strings.HasSuffix(address.Value, at.Text()) {
		d.Slot = lookup.After(at, separator+lead)
	}
	return d
}

// WithScheme returns an address such as github.com/OWNER/NAME as a URL, and one for ssh as it is.
func WithScheme(address model.Text) model.Text {
	if host, _, _ := strings.Cut(address.Value, "/"); !strings.Contains(host, ":") {
		address.Value = "https://" + address.Value
	}
	return address
}

// Root returns an address without its query, and without the directory that follows a double slash or ".git".
func Root(address string) string {
	address = format.WithoutQuery(address)
	start := 0
	if i := strings.Index(address, "://"); i >= 0 {
		start = i + len("://")
	}
	location, _, _ := strings.Cut(address[start:], "//")
	if i := strings.Index(location, ".git/"); i >= 0 {
		location = location[:i+len(".git")]
	}
	return address[:start] + location
}

// Project cuts the [Root] of a repository after HOST/OWNER/NAME, for the tools that take the rest for a directory.
func Project(root string) string {
	slashes := len("//") + 2
	if !strings.Contains(root, "://") {
		slashes = 1 // USER@HOST:OWNER/NAME
	}
	parts := strings.Split(root, "/")
	return strings.Join(parts[:min(len(parts), slashes+1)], "/")
}
