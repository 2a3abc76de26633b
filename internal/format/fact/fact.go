// Package fact words what a finding is about for a baseline, without the versions that ordinary
// work changes. Baselines store these words, so they are permanent.
package fact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/internal/format"
)

// Of returns the one fact that some words make. Any of them may be empty.
func Of(words ...string) []string {
	return []string{strings.Join(strings.Fields(strings.Join(words, " ")), " ")}
}

// Value returns the fact of a subject and the faulty text at its place. Text that is more than one
// value is left out, since any edit would change it.
func Value(subject, text string) []string {
	if text == subject || strings.ContainsAny(text, "\n{[") {
		return Of(subject)
	}
	return Of(subject, text)
}

// Image returns the facts of NAME:TAG@DIGEST. To follow `latest` is a fact of its own, so that a
// move to it is new, and a move away from it is not.
func Image(reference string) []string {
	if strings.Contains(reference, "$") { // a colon may be that of ${NAME:-default}
		return Of(Unversioned(reference))
	}
	name, _, digested := strings.Cut(reference, "@")
	name, tag := format.CutTag(name)
	switch {
	case digested:
		return []string{name + "@digest"}
	case tag == "", tag == "latest":
		return []string{name, name + ":latest"}
	}
	return []string{name}
}

var (
	// versionTag matches a ref that is a version and nothing else.
	versionTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^v?\d+([._-]\d+|\.x)*([.-]?(rc|alpha|beta|pre|dev|post|a|b)[.-]?\d*)?$`)
	})
	// versionInRef matches the version in a ref such as release/v1. A bare number may be that of a pull request.
	versionInRef = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bv\d+(\.\d+)*|\d+(\.\d+)+`) })
)

// Revision returns the facts of REPOSITORY@REF. To follow a ref that is no version, such as a
// branch, is a fact of its own. Forges ignore the letter case of a repository's name.
func Revision(reference string) []string {
	i := strings.LastIndexByte(reference, '@')
	if i < 0 || strings.Contains(reference[:i], "://") && strings.Count(reference[:i], "/") < len("///") { // the @ ends a URL's user
		return Of(Unversioned(reference))
	}
	name, ref := strings.ToLower(reference[:i]), reference[i+1:]
	if versionTag().MatchString(ref) {
		return []string{name}
	}
	return []string{name, name + "@" + versionInRef().ReplaceAllString(ref, "N")}
}

var version = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\bv?\d+(\.\d+)+|\bv\d+\b|([_-])v?\d+(\.\d+)*|\d+(\.\d+)+)([.-]?(rc|alpha|beta|a|b)\.?\d+)?`)
})

// forges are the hosts on which a path starts with an owner and a repository.
var forges = []string{
	"github.com", "raw.githubusercontent.com", "gist.githubusercontent.com", "codeload.github.com",
	"gitlab.com", "bitbucket.org", "codeberg.org",
}

// naming returns how many segments at the start of a path on a host say whose the file is.
func naming(host string) int {
	switch {
	case slices.Contains(forges, host):
		return 2
	case strings.HasPrefix(host, "s3.") || strings.HasPrefix(host, "s3-"), strings.HasPrefix(host, "storage."),
		strings.HasSuffix(host, ".r2.cloudflarestorage.com"), strings.HasSuffix(host, ".blob.core.windows.net"):
		return 1 // a bucket
	}
	return 0
}

// Unversioned returns an address with N in place of each version in its path. The host stays whole,
// and so do a bucket, and the owner and the repository on a forge, since a digit there names someone else.
func Unversioned(address string) string {
	_, rest, found := strings.Cut(address, "://")
	if !found {
		rest = address
	}
	_, path, _ := strings.Cut(rest, "/")
	for range naming(format.Host(address)) {
		_, path, _ = strings.Cut(path, "/")
	}
	return strings.TrimSuffix(address, path) + version().ReplaceAllString(path, "${3}N")
}
