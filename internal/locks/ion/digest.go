package ion

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"slices"
	"strings"

	"lukechampine.com/blake3"

	"github.com/lockcheck/lockcheck/engine/model"
)

// An algorithm is a hash function and the one way in which a lock spells its digests.
type algorithm struct {
	size int
	hex  bool // lower-case hex rather than unpadded base64url
	new  func() hash.Hash
}

var algorithms = map[string]algorithm{
	"blake3": {32, true, func() hash.Hash { return blake3.New(32, nil) }},
	"sha1":   {sha1.Size, true, sha1.New},
	"sha256": {sha256.Size, false, sha256.New},
	"sha384": {sha512.Size384, false, sha512.New384},
	"sha512": {sha512.Size, false, sha512.New},
}

func (a algorithm) encode(sum []byte) string {
	if a.hex {
		return hex.EncodeToString(sum)
	}
	return base64.RawURLEncoding.EncodeToString(sum)
}

// decode is lenient. To be sure of a spelling, encode its result and compare.
func (a algorithm) decode(payload string) ([]byte, error) {
	if a.hex {
		return hex.DecodeString(payload)
	}
	return base64.RawURLEncoding.DecodeString(payload)
}

// fault says what is wrong with the spelling of a digest, or returns "".
func (a algorithm) fault(name, payload string) string {
	sum, err := a.decode(payload)
	switch length := len(a.encode(make([]byte, a.size))); {
	case err == nil && len(sum) == a.size && a.encode(sum) == payload:
		return ""
	case a.hex:
		return fmt.Sprintf("a %s digest has %d lower-case hex digits", name, length)
	case len(payload) == 2*a.size && model.IsHex(payload):
		return fmt.Sprintf("the %s digest is in hex, and an ion lock has it in base64url", name)
	case err == nil && len(sum) == a.size && len(payload) == length:
		return fmt.Sprintf("the last character of the %s digest has spare bits that are not zero", name)
	default:
		return fmt.Sprintf("a %s digest has %d base64url characters, with no padding", name, length)
	}
}

// A digestField is a key that holds a digest.
type digestField struct {
	key, constraint string
	algorithms      []string
}

// The digests of signed transactions follow the signing key.
var signed = []string{"sha256", "sha384", "sha512"}

var (
	anchorField   = digestField{"anchor", "lock-set-anchor", signed}
	headField     = digestField{"charter_head", "lock-set-charter-head", signed}
	snapshotField = digestField{"snapshot", "lock-set-snapshot", []string{"sha1", "sha256"}}
	publishField  = digestField{"publish", "lock-dep-publish", signed}
	fetchField    = digestField{"digest", "lock-fetch-digest", []string{"blake3", "sha1", "sha256", "sha384", "sha512"}}
)

func (f digestField) read(text model.Text) model.Hash {
	name, payload, _ := strings.Cut(text.Value, ":")
	digest := model.Hash{Algorithm: name, Digest: payload, Span: text.Span}
	if slices.Contains(f.algorithms, name) {
		digest.Fault = algorithms[name].fault(name, payload)
	} else {
		digest.Fault = fmt.Sprintf("%s must start with one of %s:", f.key, strings.Join(f.algorithms, ":, "))
	}
	if digest.Fault != "" {
		digest.Fault += " (" + f.constraint + ")"
	}
	return digest
}

// Hash returns the entry's digest. Its fault says if it cannot be used.
func (f Fetch) Hash() model.Hash {
	digest := fetchField.read(f.Digest)
	digest.Weak = digest.Algorithm == "sha1"
	return digest
}

// Bytes returns the bytes of a digest, or nil if it is not spelled as a lock must spell it.
func Bytes(digest string) []byte {
	hash := fetchField.read(model.Text{Value: digest})
	if hash.Fault != "" {
		return nil
	}
	sum, _ := algorithms[hash.Algorithm].decode(hash.Digest) // read has decoded it
	return sum
}

// Sum hashes a payload, and returns its digest as a lock spells it, algorithm included.
func Sum(algorithm string, payload io.Reader) (string, error) {
	a, known := algorithms[algorithm]
	if !known {
		return "", fmt.Errorf("an ion lock has no algorithm %q", algorithm)
	}
	h := a.new()
	if _, err := io.Copy(h, payload); err != nil {
		return "", err
	}
	return algorithm + ":" + a.encode(h.Sum(nil)), nil
}
