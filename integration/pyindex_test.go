//go:build integration

package integration_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A pyFile is a wheel or a source archive.
type pyFile struct {
	project, name string
	data          []byte
	// uploaded is empty on an index that keeps no times.
	uploaded string
	// python is the range of Pythons that it runs on. Empty means any.
	python string
}

func (f pyFile) hash() string { return fmt.Sprintf("%x", sha256.Sum256(f.data)) }

func (f pyFile) at(uploaded string) pyFile {
	f.uploaded = uploaded
	return f
}

// A pyRelease describes a package that holds one module, which knows where it came from.
type pyRelease struct {
	name, version, origin string
	requires              []string
	// python is as in [pyFile].
	python string
	// tag is the wheel's platform. Empty means any.
	tag string
	// files are added to the wheel, or replace its module.
	files map[string]string
}

func (r pyRelease) module() string { return strings.ReplaceAll(r.name, "-", "_") }

func (r pyRelease) wheel() pyFile {
	stem, tag := r.module()+"-"+r.version, "py3-none-any"
	if r.tag != "" {
		tag = "py3-none-" + r.tag
	}
	metadata := fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n", r.name, r.version)
	if r.python != "" {
		metadata += "Requires-Python: " + r.python + "\n"
	}
	for _, requirement := range r.requires {
		metadata += "Requires-Dist: " + requirement + "\n"
	}
	files := map[string]string{
		r.module() + ".py":           fmt.Sprintf("origin = %q\n", r.origin),
		stem + ".dist-info/METADATA": metadata,
		stem + ".dist-info/WHEEL":    "Wheel-Version: 1.0\nGenerator: test\nRoot-Is-Purelib: true\nTag: " + tag + "\n",
	}
	maps.Copy(files, r.files)
	record := stem + ".dist-info/RECORD"
	files[record] = strings.Join(append(slices.Sorted(maps.Keys(files)), record), ",,\n") + ",,\n"

	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		header.SetMode(0o755)
		w, _ := archive.CreateHeader(header) // writing to memory cannot fail
		_, _ = w.Write([]byte(files[name]))
	}
	_ = archive.Close()
	return pyFile{project: r.name, name: stem + "-" + tag + ".whl", data: data.Bytes(), python: r.python}
}

// copyBackend is a build backend whose whole work is to hand over the wheel in a source archive.
const copyBackend = `import glob, shutil
def build_wheel(directory, config_settings=None, metadata_directory=None):
    [wheel] = glob.glob("*.whl")
    shutil.copy(wheel, directory)
    return wheel
`

// sdist returns an archive that only the package copybuild can turn into a wheel.
func (r pyRelease) sdist() pyFile {
	stem, wheel := r.module()+"-"+r.version, r.wheel()
	return pyFile{project: r.name, name: stem + ".tar.gz", data: tarGz(map[string]string{
		stem + "/pyproject.toml": "[build-system]\nrequires = [\"copybuild\"]\nbuild-backend = \"copybuild\"\n",
		stem + "/" + wheel.name:  string(wheel.data),
	})}
}

// A pyServer serves several indexes on loopback. Each has /INDEX/PROJECT/ and the flat /INDEX.html.
type pyServer struct {
	*httptest.Server
	mu       sync.Mutex
	indexes  map[string][]pyFile
	requests []string
	// password, if set, is demanded of every request.
	password string
}

func newPyServer(t *testing.T) *pyServer {
	s := &pyServer{indexes: map[string][]pyFile{}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *pyServer) add(index string, files ...pyFile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.indexes[index] = append(s.indexes[index], files...)
}

func (s *pyServer) demand(password string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.password = password
}

// asked reports whether any request since the last call had a path with some prefix.
func (s *pyServer) asked(prefix string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := slices.ContainsFunc(s.requests, func(path string) bool { return strings.HasPrefix(path, prefix) })
	s.requests = nil
	return found
}

func (s *pyServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r.URL.Path)
	if _, password, _ := r.BasicAuth(); s.password != "" && password != s.password {
		http.Error(w, "who is there?", http.StatusUnauthorized)
		return
	}
	index, rest, _ := strings.Cut(strings.Trim(r.URL.Path, "/"), "/")
	index, flat := strings.CutSuffix(index, ".html")
	var links strings.Builder
	for _, file := range s.indexes[index] {
		switch {
		case rest == "files/"+file.name:
			w.Header().Set("Content-Type", "application/octet-stream")
			_, _ = w.Write(file.data)
			return
		case flat || rest == file.project:
			fmt.Fprintf(&links, `<a href="%s#sha256=%s"`, path.Join("/", index, "files", file.name), file.hash())
			if file.uploaded != "" {
				fmt.Fprintf(&links, ` data-upload-time="%s"`, file.uploaded)
			}
			if file.python != "" {
				fmt.Fprintf(&links, ` data-requires-python="%s"`, html.EscapeString(file.python))
			}
			fmt.Fprintf(&links, ">%s</a>\n", file.name)
		}
	}
	if links.Len() == 0 {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html")
	fmt.Fprintf(w, "<!DOCTYPE html>\n<html><body>\n%s</body></html>\n", &links)
}
