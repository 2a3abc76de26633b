package digest

import (
	"crypto/sha256"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// H1 reads "h1:" and base64: the hash of a directory tree that Go defines and Terraform borrows.
func H1(text model.Text) model.Hash {
	encoded, found := strings.CutPrefix(text.Value, "h1:")
	hash := Base64("h1", sha256.Size, model.Text{Value: encoded, Span: text.Span})
	if !found {
		hash.Fault = `it must start with "h1:"`
	}
	return hash
}
