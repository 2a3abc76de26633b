package lookup

import (
	"context"
	"crypto/sha256"
	"errors"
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
	hash := sha256.New()
	err := remote.Download(ctx, engine.Request{URL: address, Limit: sizeLimit}, hash)
	if errors.Is(err, engine.ErrTooLarge) {
		err = engine.Unpinnable("the file is larger than 4 GiB")
	}
	return hash.Sum(nil), err
}

var movingWords = strings.Fields("latest nightly snapshot master main trunk develop head heads continuous")

// Moves reports whether an address is likely to serve other content one day, so that a hash would break the build.
// One that stays has a version, a date or a hash after its host, and no word such as "latest".
func Moves(address string) bool {
	_, location, _ := strings.Cut(strings.ToLower(format.Unescape(address)), "://")
	_, location, _ = strings.Cut(location, "/")
	words := strings.FieldsFunc(location, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(movingWords, word) }) {
		return true
	}
	return !hasVersion(location) && !strings.Contains(location, "/releases/download/") && !strings.Contains(location, "/refs/tags/")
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
