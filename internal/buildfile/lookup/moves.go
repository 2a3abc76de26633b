package lookup

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/lockcheck/lockcheck/internal/format"
)

var movingWords = strings.Fields("latest nightly snapshot master main trunk develop head heads continuous current")

var repositoryWords = strings.Fields("ubuntu debian rhel centos fedora alpine opensuse stable key gpg repo pip")

// platformWords are followed by the version of what a file runs on or is served by, which is not its own.
var platformWords = strings.Fields("glibc gnu musl ubuntu debian alpine centos rhel fedora macos macosx osx cuda api")

// Moves reports whether an address is likely to serve other content one day, so that a hash would break the build.
// One that stays has a version, a date or a hash after its host, and no word such as "latest".
func Moves(address string) bool {
	_, location, _ := strings.Cut(strings.ToLower(format.Unescape(address)), "://")
	_, location, _ = strings.Cut(location, "/")
	location = strings.Replace(withoutSettings(location), "/pool/main/", "/pool/", 1) // a part of Debian, and no branch
	words := strings.FieldsFunc(location, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(movingWords, word) }) {
		return true
	}
	if _, asset, released := strings.Cut(location, "/releases/download/"); released {
		tag, _, _ := strings.Cut(asset, "/")
		return !strings.ContainsAny(tag, "0123456789$") && !hasVersion(asset) // a release such as "stable" gets new files
	}
	if strings.Contains(location, "/refs/tags/") {
		return false
	}
	// In a package repository, a directory such as 22.04 or v1.29 is that of a series, whose files are replaced.
	packages := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(repositoryWords, word) })
	dir, name := path.Split(withoutPlatforms(location))
	return !hasVersion(name) && !slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool {
		return hasVersion(part) && (!packages || !isSeries(part))
	})
}

// withoutSettings drops the parameters of a query that do not choose a file. Others may hold the version of a service, or an ID.
func withoutSettings(location string) string {
	location, query, _ := strings.Cut(location, "?")
	for parameter := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(parameter, "=")
		if slices.Contains([]string{"version", "ref", "tag", "file", "filename", "filepath", "path"}, key) || slices.Contains(movingWords, value) {
			location += "/" + value
		}
	}
	return location
}

// withoutPlatforms drops the series that follows one of platformWords, as in tool-glibc2.17.tar.gz. With a third number it is a release.
func withoutPlatforms(location string) string {
	for _, word := range platformWords {
		before, rest, _ := strings.Cut(location, word)
		rest = strings.TrimLeft(rest, "-_./v")
		after := strings.TrimLeft(rest, "0123456789.")
		isOwnName := strings.HasSuffix(before, "/") && word != "api" && !strings.Contains(after, "/") // as in musl-1.2.tar.gz
		if isSeries(strings.TrimSuffix(rest[:len(rest)-len(after)], ".")) && !isOwnName {
			location = before + after
		}
	}
	return location
}

func isSeries(part string) bool {
	major, minor, _ := strings.Cut(strings.TrimLeftFunc(part, func(r rune) bool { return !unicode.IsDigit(r) }), ".")
	return len(major) <= 2 && minor != "" && strings.Trim(major+strings.TrimSuffix(minor, ".x"), "0123456789") == ""
}

// hasVersion looks for numbers with a dot between them, or a long one. Neither x86_64 nor /v2/ is a version.
func hasVersion(text string) bool {
	const longNumber = 6
	if rest, found := strings.CutSuffix(text, ".x"); found && isSeries(rest) { // as in setup_3.12.x
		return false
	}
	for run := range strings.FieldsFuncSeq(strings.ReplaceAll(text, ".7z", ""), func(r rune) bool { return !unicode.IsDigit(r) && !strings.ContainsRune("._-", r) }) {
		if run = strings.Trim(run, "._-"); strings.Contains(run, ".") || len(run) >= longNumber {
			return true
		}
	}
	return false
}
