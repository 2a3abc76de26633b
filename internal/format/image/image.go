// Package image reads container image references.
package image

import (
	"strings"

	"github.com/distribution/reference"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
)

// Reference returns the use of an image whose text, with variables expanded, is resolved.
func Reference(site model.Site, written model.Text, resolved string) *model.Reference {
	ref := &model.Reference{Kind: model.Image, Site: site, Written: written, Resolved: resolved}
	named, sum, hasDigest := strings.Cut(resolved, "@")
	ref.Name, ref.Digest = named, sum
	if colon := strings.LastIndexByte(named, ':'); colon > strings.LastIndexByte(named, '/') { // not a port
		ref.Name, ref.Tag = named[:colon], named[colon+1:]
	}
	if hasDigest {
		ref.Fault = digest.Prefixed(model.Text{Value: sum}, ":", "sha256", "sha384", "sha512").Fault
		if ref.Fault == "" && sum != strings.ToLower(sum) {
			ref.Fault = "a digest is written in lower case"
		}
	}
	// What is no image at all is a placeholder that something replaces before the build.
	if _, err := reference.Parse(named); err != nil && !hasDigest {
		return Unresolved(site, written, resolved+" is not an image name, so something must replace it before use")
	}
	return ref
}

// Unresolved returns the use of an image that the repository does not name, and says why.
func Unresolved(site model.Site, written model.Text, why string) *model.Reference {
	return &model.Reference{Kind: model.Image, Site: site, Written: written, Unresolved: why}
}

// Canonical spells out the registry and namespace of a name, so that two spellings compare equal.
func Canonical(name string) string {
	if named, err := reference.ParseNormalizedNamed(name); err == nil {
		return named.Name()
	}
	return name
}
