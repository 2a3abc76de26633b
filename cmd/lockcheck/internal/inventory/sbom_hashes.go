package inventory

import (
	"encoding/base64"
	"encoding/hex"
	"path"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/lockcheck/lockcheck/engine/model"
)

// algorithms are those that CycloneDX knows. Readers give names of their own to sums of something other
// than a file, such as Go's h1 and Yarn 2's checksum, so those are not here.
var algorithms = [...]struct {
	name string
	cdx  cdx.HashAlgorithm
	size int
}{
	{"md5", cdx.HashAlgoMD5, 16}, {"sha1", cdx.HashAlgoSHA1, 20},
	{"sha256", cdx.HashAlgoSHA256, 32}, {"sha384", cdx.HashAlgoSHA384, 48}, {"sha512", cdx.HashAlgoSHA512, 64},
	{"sha3_256", cdx.HashAlgoSHA3_256, 32}, {"sha3_384", cdx.HashAlgoSHA3_384, 48}, {"sha3_512", cdx.HashAlgoSHA3_512, 64},
	{"blake2b_256", cdx.HashAlgoBlake2b_256, 32}, {"blake2b", cdx.HashAlgoBlake2b_512, 64}, {"blake3", cdx.HashAlgoBlake3, 32},
	{"zh", cdx.HashAlgoSHA256, 32}, // Terraform's name for that of a provider's zip file
}

// artifactHashes returns the hashes that anyone gets who downloads the component and hashes it.
func (p *Pin) artifactHashes() (hashes []cdx.Hash) {
	if p.ref != nil {
		if algorithm, digest, _ := strings.Cut(p.ref.Digest, ":"); p.ref.Pinned() {
			return appendHash(nil, model.Hash{Algorithm: algorithm, Digest: digest})
		}
		return nil
	}
	for _, artifact := range p.pkg.Artifacts {
		if p.isItself(artifact) {
			for _, hash := range artifact.Hashes {
				hashes = appendHash(hashes, hash)
			}
		}
	}
	return hashes
}

// isItself reports whether an artifact's hashes are those of the package's own file.
func (p *Pin) isItself(a model.Artifact) bool {
	switch model.Ecosystem(p.Kind) {
	case model.PyPI, model.Conda, model.NPM, model.Cargo, model.RubyGems, model.Composer, model.Pub, model.Hex, model.Mise, model.Terraform, model.Helm:
		return true
	case model.Deno:
		return a.ID == "module" // of a package from JSR, only a list of its files is hashed
	case model.CocoaPods:
		return a.ID == "archive" // and not the podspec
	case model.Maven: // neither its description nor a file with a classifier, such as its sources
		extension := path.Ext(a.ID)
		return extension != ".pom" && extension != ".module" && strings.HasSuffix(a.ID, "-"+p.Version+extension)
	default:
		// NuGet hashes a package without its signature, Nix and Ion hash a tree, and Bazel hashes the registry's description.
		return false
	}
}

// appendHash adds a hash in hex, if it is sound and CycloneDX knows its algorithm.
func appendHash(hashes []cdx.Hash, hash model.Hash) []cdx.Hash {
	for _, a := range algorithms {
		if a.name != hash.Algorithm || hash.Fault != "" {
			continue
		}
		decode := base64.StdEncoding.DecodeString
		if len(hash.Digest) == 2*a.size {
			decode = hex.DecodeString
		}
		if sum, err := decode(hash.Digest); err == nil && len(sum) == a.size {
			return append(hashes, cdx.Hash{Algorithm: a.cdx, Value: hex.EncodeToString(sum)})
		}
	}
	return hashes
}
