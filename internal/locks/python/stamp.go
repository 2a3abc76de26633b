package python

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// Sum returns a SHA-256 digest in hex digits.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Stamp compares a recorded content hash with what each version of a tool would make of a
// manifest, the newest first.
func Stamp(what string, recorded model.Text, manifest *engine.File, sums ...string) model.Stamp {
	stamp := model.Stamp{What: what, Recorded: recorded, Actual: sums[0], Source: manifest.Whole()}
	if slices.Contains(sums, recorded.Value) {
		stamp.Actual = recorded.Value
	}
	return stamp
}

// Major returns the first number of a lock's format version, which must be there, and notes one past newest.
func Major(r *engine.Reading, version *tree.Node, key string, newest int) (int, error) {
	digits, _, _ := strings.Cut(version.Value(), ".")
	major, err := strconv.Atoi(digits)
	switch {
	case version == nil:
		return 0, engine.Problemf(r.File.Whole(), "the lock has no %q", key)
	case err != nil:
		return 0, engine.Problemf(version.Span(), "%q must be a version number", key)
	case major > newest:
		r.Newer(version.Span())
	}
	return major, nil
}

// Older returns the problem of a lock in a format that its tool has long left behind.
func Older(version engine.Span, relock string) *engine.Problem {
	return &engine.Problem{
		Span: version, Kind: engine.Unsupported,
		Message: "lockcheck cannot read a version of this format that old, so the file is not checked",
		Help:    locks.Run(version.File.Dir(), relock) + " with a current release of that tool, or exclude the path",
	}
}
