// Package digest reads the ways in which locks spell a hash, and says what is wrong with one.
package digest

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// sizes has the length in bytes of each algorithm's digest.
var sizes = map[string]int{
	"md5": 16, "sha1": 20, "sha224": 28, "sha256": 32, "sha384": 48, "sha512": 64,
	"sha3_224": 28, "sha3_256": 32, "sha3_384": 48, "sha3_512": 64, "blake2s": 32, "blake2b": 64, "blake2b_256": 32,
}

func isWeak(algorithm string) bool { return algorithm == "md5" || algorithm == "sha1" }

// Hex reads a digest in hex digits of either case.
func Hex(algorithm string, digits model.Text) model.Hash {
	return HexOfSize(algorithm, sizes[algorithm], digits)
}

// OptionalHex is [Hex] for a field that may be empty. It returns one hash, or none.
func OptionalHex(algorithm string, digits model.Text) []model.Hash {
	if digits.Value == "" {
		return nil
	}
	return []model.Hash{Hex(algorithm, digits)}
}

// HexOfSize is [Hex] for an algorithm that only one format has, whose digests have size bytes.
func HexOfSize(algorithm string, size int, digits model.Text) model.Hash {
	hash := model.Hash{Algorithm: algorithm, Digest: digits.Value, Span: digits.Span, Weak: isWeak(algorithm)}
	// TrimLeft looks bytes up in a set, where tests of ranges would mispredict on every other digit.
	usual := strings.TrimLeft(digits.Value, "0123456789abcdef") == ""
	if !usual {
		hash.Digest = strings.ToLower(digits.Value)
	}
	switch {
	case size == 0:
		hash.Fault = fmt.Sprintf("%q is not a hash algorithm", algorithm)
	case !usual && !model.IsHex(digits.Value):
		hash.Fault = fmt.Sprintf("a %s digest has only hex digits", algorithm)
	case len(digits.Value) != 2*size:
		hash.Fault = fmt.Sprintf("a %s digest has %d hex digits, not %d", algorithm, 2*size, len(digits.Value))
	}
	return hash
}

// Prefixed reads an algorithm, a separator and hex digits, as in "sha256:9f86…". If the format
// takes only some algorithms, allowed lists them.
func Prefixed(text model.Text, separator string, allowed ...string) model.Hash {
	algorithm, digits, found := strings.Cut(text.Value, separator)
	hash := Hex(algorithm, model.Text{Value: digits, Span: text.Span})
	switch {
	case !found:
		hash.Fault = fmt.Sprintf("it must start with an algorithm, as in \"sha256%s\"", separator)
	case len(allowed) > 0 && !slices.Contains(allowed, algorithm):
		hash.Fault = fmt.Sprintf("the algorithm must be %s, not %q", strings.Join(allowed, " or "), algorithm)
	}
	return hash
}

// Base64 reads a digest of size bytes in padded, standard base64.
func Base64(algorithm string, size int, text model.Text) model.Hash {
	hash := model.Hash{Algorithm: algorithm, Digest: text.Value, Span: text.Span, Weak: isWeak(algorithm)}
	var room [66]byte
	switch length := base64.StdEncoding.EncodedLen(size); {
	case len(text.Value) != length:
		hash.Fault = fmt.Sprintf("a %s digest has %d base64 characters, not %d", algorithm, length, len(text.Value))
	default:
		if decoded, err := base64.StdEncoding.AppendDecode(room[:0], []byte(text.Value)); err != nil || len(decoded) != size {
			hash.Fault = fmt.Sprintf("the %s digest is not valid base64", algorithm)
		}
	}
	return hash
}

// SRI reads a Subresource Integrity string: "sha512-…", or several such with spaces between.
func SRI(text model.Text) []model.Hash {
	var hashes []model.Hash
	for field := range strings.FieldsSeq(text.Value) {
		algorithm, encoded, _ := strings.Cut(field, "-")
		encoded, _, _ = strings.Cut(encoded, "?") // options, which no tool uses
		size, known := sizes[algorithm]
		hash := Base64(algorithm, size, model.Text{Value: encoded, Span: text.Span})
		if !known {
			hash.Fault = `it must start with an algorithm, as in "sha512-"`
		}
		hashes = append(hashes, hash)
	}
	return hashes
}
