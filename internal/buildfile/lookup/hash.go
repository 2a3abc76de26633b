package lookup

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

// sizeLimit admits toolchains. A file is hashed as it arrives, so it costs no memory.
const sizeLimit = 4 << 30

// SHA256 downloads a file and returns its hash.
func SHA256(ctx context.Context, remote engine.Remote, address string) ([]byte, error) {
	hash, first := sha256.New(), start{}
	err := remote.Download(ctx, engine.Request{URL: address, Limit: sizeLimit}, io.MultiWriter(hash, &first))
	refusal, refused := errors.AsType[*engine.Refusal](err)
	switch {
	case errors.Is(err, engine.ErrTooLarge):
		err = engine.Unpinnable("the file is larger than 4 GiB")
	case refused && !refusal.Absent():
		err = engine.Unpinnable(refusal.Error())
	case err != nil:
	case len(first) == 0:
		err = engine.Unpinnable("the server answers with an empty file")
	case first.isPage() && !strings.Contains(path.Ext(format.WithoutQuery(address)), "htm"):
		err = engine.Unpinnable("the server answers with a web page, such as an error or a login, and not with the file")
	}
	return hash.Sum(nil), err
}

// A start keeps the first bytes that are written to it.
type start []byte

func (s *start) Write(p []byte) (int, error) {
	const kept = 512
	*s = append(*s, p[:min(len(p), kept-len(*s))]...)
	return len(p), nil
}

func (s start) isPage() bool {
	text := strings.ToLower(strings.TrimLeft(string(s), "\ufeff \t\r\n"))
	return strings.HasPrefix(text, "<") && (strings.Contains(text, "<!doctype html") || strings.Contains(text, "<html") || strings.Contains(text, "<head>"))
}

var movingWords = strings.Fields("latest nightly snapshot master main trunk develop head heads continuous")

var repositoryWords = strings.Fields("ubuntu debian rhel centos fedora alpine opensuse stable key gpg repo pip")

// Moves reports whether an address is likely to serve other content one day, so that a hash would break the build.
// One that stays has a version, a date or a hash after its host, and no word such as "latest".
func Moves(address string) bool {
	_, location, _ := strings.Cut(strings.ToLower(format.Unescape(address)), "://")
	_, location, _ = strings.Cut(location, "/")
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
	dir, name := path.Split(location)
	return !hasVersion(name) && !slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool {
		return hasVersion(part) && (!packages || !isSeries(part))
	})
}

func isSeries(part string) bool {
	major, minor, _ := strings.Cut(strings.TrimLeftFunc(part, func(r rune) bool { return !unicode.IsDigit(r) }), ".")
	return len(major) <= 2 && minor != "" && strings.Trim(major+strings.TrimSuffix(minor, ".x"), "0123456789") == ""
}

// hasVersion looks for numbers with a dot between them, or a long one. Neither x86_64 nor /v2/ is a version.
func hasVersion(text string) bool {
	const longNumber = 6
	for run := range strings.FieldsFuncSeq(strings.ReplaceAll(text, ".7z", ""), func(r rune) bool { return !unicode.IsDigit(r) && !strings.ContainsRune("._-", r) }) {
		if run = strings.Trim(run, "._-"); strings.Contains(run, ".") || len(run) >= longNumber {
			return true
		}
	}
	return false
}
