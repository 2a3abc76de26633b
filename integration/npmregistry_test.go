//go:build integration

package integration_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"testing"
)

// An npmRelease is one version of a package, in the form of its package.json.
type npmRelease struct {
	Name                 string            `json:"name"`
	Version              string            `json:"version"`
	Dependencies         map[string]string `json:"dependencies,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
	PeerDependencies     map[string]string `json:"peerDependencies,omitempty"`
	Dist                 npmDist           `json:"dist,omitzero"`
}

// npmDist is filled in by the registry.
type npmDist struct {
	Tarball   string `json:"tarball"`
	Integrity string `json:"integrity"`
	// SHA1 is what Yarn 1 tells packages apart by in its cache.
	SHA1 string `json:"shasum"`
}

// An npmPackage is what a registry answers when it is asked for a name.
type npmPackage struct {
	Name     string                `json:"name"`
	Tags     map[string]string     `json:"dist-tags"`
	Versions map[string]npmRelease `json:"versions"`
	Time     map[string]string     `json:"time"`
}

// newNPMRegistry serves releases on loopback, and returns its address. The last release of a name is its latest.
func newNPMRegistry(t *testing.T, releases ...npmRelease) string {
	return serveFiles(t, func(url string) map[string][]byte {
		files, packages := map[string][]byte{}, map[string]npmPackage{}
		for _, r := range releases {
			data := tarGz(map[string]string{"package/package.json": string(orFatal(json.Marshal(r))(t))})
			sum, file := sha512.Sum512(data), "/"+r.Name+"/-/"+path.Base(r.Name)+"-"+r.Version+".tgz"
			r.Dist = npmDist{url + file, "sha512-" + base64.StdEncoding.EncodeToString(sum[:]), fmt.Sprintf("%x", sha1.Sum(data))}
			p, known := packages[r.Name]
			if !known {
				p = npmPackage{r.Name, map[string]string{}, map[string]npmRelease{}, map[string]string{}}
			}
			// Some tools pass over a release that is only days old.
			p.Tags["latest"], p.Versions[r.Version], p.Time[r.Version] = r.Version, r, "2020-01-01T00:00:00.000Z"
			packages[r.Name], files[file], files["/"+r.Name] = p, data, orFatal(json.Marshal(p))(t)
		}
		return files
	})
}

// serveFiles serves on loopback the files that build makes for the server's address, and returns that.
func serveFiles(t *testing.T, build func(url string) map[string][]byte) string {
	var files map[string][]byte
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, found := files[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		if json.Valid(data) {
			w.Header().Set("Content-Type", "application/json")
		}
		_, _ = w.Write(data)
	}))
	files = build("http://" + server.Listener.Addr().String())
	server.Start()
	t.Cleanup(server.Close)
	return server.URL
}

// tarGz returns a .tar.gz of some files.
func tarGz(files map[string]string) []byte {
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))}) // writing to memory cannot fail
		_, _ = archive.Write([]byte(files[name]))
	}
	_, _ = archive.Close(), compressed.Close()
	return data.Bytes()
}
