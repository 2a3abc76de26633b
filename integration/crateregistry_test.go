//go:build integration

package integration_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"testing"
)

// A crate is one release, in the form of its line in the index.
type crate struct {
	Name     string              `json:"name"`
	Version  string              `json:"vers"`
	Needs    []crateNeed         `json:"deps"`
	Features map[string][]string `json:"features"`
	Checksum string              `json:"cksum"`
	files    map[string]string
}

type crateNeed struct {
	Name     string `json:"name"`
	Range    string `json:"req"`
	Optional bool   `json:"optional"`
}

func (c crate) archive() []byte {
	packed := map[string]string{}
	for file, text := range c.files {
		packed[c.Name+"-"+c.Version+"/"+file] = text
	}
	return tarGz(packed)
}

func (c crate) checksum() string { return fmt.Sprintf("%x", sha256.Sum256(c.archive())) }

func crateManifest(name, version, more string) string {
	return fmt.Sprintf("[package]\nname = %q\nversion = %q\nedition = \"2021\"\n%s", name, version, more)
}

// cargoConfig is where Cargo's own settings are, seen from the project.
const cargoConfig = "../home/.cargo/config.toml"

// newCrateRegistry serves crates on loopback, and returns the settings that put it in the place of crates.io.
func newCrateRegistry(t *testing.T, crates ...crate) string {
	registry := serveFiles(t, func(url string) map[string][]byte {
		files := map[string][]byte{"/config.json": fmt.Appendf(nil, `{"dl": %q}`, url)}
		for _, c := range crates {
			index := "/3/" + c.Name[:1] + "/" + c.Name
			if len(c.Name) > 3 {
				index = "/" + c.Name[:2] + "/" + c.Name[2:4] + "/" + c.Name
			}
			// Cargo passes over a line with a null in it.
			c.Checksum, c.Needs = c.checksum(), append([]crateNeed{}, c.Needs...)
			set(&c.Features, "default", append([]string{}, c.Features["default"]...))
			files["/"+c.Name+"/"+c.Version+"/download"] = c.archive()
			files[index] = fmt.Appendf(files[index], "%s\n", orFatal(json.Marshal(c))(t))
		}
		return files
	})
	return "[source.crates-io]\nreplace-with = \"own\"\n[source.own]\nregistry = \"sparse+" + registry + "/\"\n"
}
