package image

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// Docker's own package for this grammar compiles its patterns when a program starts, which took a
// quarter of our start-up. The tests hold ours to it.
var (
	hostPattern = sync.OnceValue(func() *regexp.Regexp {
		const label = `[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?`
		return regexp.MustCompile(`^(?:` + label + `(?:\.` + label + `)*|\[[a-fA-F0-9:]+\])(?::[0-9]+)?$`)
	})
	pathPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9]+(?:(?:[._/]|__|-+)[a-z0-9]+)*$`) })
	tagPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w.-]*$`) })
)

const (
	defaultHost = "docker.io"
	longestPath = 255
	longestTag  = 128
)

// fullName returns the name in a reference with no digest, with its registry and namespace, or ""
// if the text is no such reference.
func fullName(named string) string {
	name, tag := format.CutTag(named)
	isID := len(named) == 64 && model.IsHex(named)
	if isID || name != named && (len(tag) > longestTag || !tagPattern().MatchString(tag)) {
		return ""
	}
	host, path, nested := strings.Cut(name, "/")
	switch {
	case !nested, host != "localhost" && !strings.ContainsAny(host, ".:") && host == strings.ToLower(host):
		host, path = defaultHost, name
	case host == "index."+defaultHost:
		host = defaultHost
	case !hostPattern().MatchString(host) && !pathPattern().MatchString(host):
		return ""
	}
	if host == defaultHost && !strings.Contains(path, "/") {
		path = "library/" + path
	}
	if len(path) > longestPath || !pathPattern().MatchString(path) {
		return ""
	}
	return host + "/" + path
}

// canonical spells out the registry and namespace of a name, so that two spellings compare equal.
func canonical(name string) string {
	named, _, _ := strings.Cut(name, "@")
	return cmp.Or(fullName(named), name)
}
