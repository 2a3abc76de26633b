//go:build integration

package integration_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"testing"
)

// A goRelease is one version of a module. Its files include go.mod.
type goRelease struct {
	path, version string
	files         map[string]string
}

// zipped returns the files under the names that they have in the module's archive.
func (r goRelease) zipped() map[string]string {
	files := map[string]string{}
	for name, text := range r.files {
		files[r.path+"@"+r.version+"/"+name] = text
	}
	return files
}

// newGoProxy serves modules on loopback, and returns its address.
func newGoProxy(t *testing.T, releases ...goRelease) string {
	files := map[string][]byte{}
	for _, r := range releases {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		for name, text := range r.zipped() {
			orFatal(io.WriteString(orFatal(archive.Create(name))(t), text))(t)
		}
		must(t, archive.Close())
		at := "/" + r.path + "/@v/"
		files[at+"list"] = fmt.Appendln(files[at+"list"], r.version)
		files[at+r.version+".info"] = fmt.Appendf(nil, `{"Version": %q}`, r.version)
		files[at+r.version+".mod"], files[at+r.version+".zip"] = []byte(r.files["go.mod"]), data.Bytes()
	}
	return serveFiles(t, func(string) map[string][]byte { return files })
}
