package stage

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/internal/remote"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
	"github.com/lockcheck/lockcheck/internal/results/zenodo/zenodotest"
)

func TestDOISpellings(t *testing.T) {
	for argument, want := range map[string]string{
		"10.5281/zenodo.12": "10.5281/zenodo.12", "DOI:10.5281/ZENODO.12": "10.5281/zenodo.12",
		"https://doi.org/10.5072/zenodo.12": "10.5072/zenodo.12", "https://zenodo.org/records/12": "10.5281/zenodo.12",
		"https://sandbox.zenodo.org/record/12/": "10.5072/zenodo.12",
		"10.1000/zenodo.12":                     "", "10.5281/zenodo.12/../13": "", "https://forge.example/10.5281/zenodo.12": "",
	} {
		if source, _ := ParseSource(argument); source.DOI != want {
			t.Errorf("%s is taken for %q, want %q", argument, source.DOI, want)
		}
	}
}

func TestDownloadTakesOnlyWhatACommitHolds(t *testing.T) {
	server := zenodotest.New(t)
	t.Setenv(zenodo.URLVariable, server.URL)
	link := tar.Header{Typeflag: tar.TypeSymlink, Name: "data", Linkname: "elsewhere"}
	for want, members := range map[string][]tar.Header{
		"a:755 a/b:755 a/b/run:755 data:0 ": {{Name: "./a/b/run", Mode: 0o6777}, {Typeflag: tar.TypeDir, Name: "a/"}, link},
		"../a leaves the repository":        {{Name: "../a"}},
		"/a leaves the repository":          {{Name: "/a"}},
		"a is there twice":                  {{Name: "a"}, {Name: "./a"}},
		"data is there twice, or is taken":  {link, {Name: "data/a"}},
		"pipe is neither a file":            {{Typeflag: tar.TypeFifo, Name: "pipe"}},
		"larger than the limit":             {{Name: "big", Size: maxBytes + 1}},
	} {
		var packed bytes.Buffer
		compressor := gzip.NewWriter(&packed)
		w := tar.NewWriter(compressor)
		for _, member := range members {
			if err := w.WriteHeader(&member); err != nil {
				t.Fatal(err)
			}
		}
		_, _ = w.Close(), compressor.Close() // the large member has no content
		server.Put(zenodotest.Record{ID: 12, Files: map[string]string{zenodo.SourceName: packed.String()}})
		commit, err := Download(t.Context(), remote.New(remote.Options{AllowPrivateHosts: true}), Source{DOI: "10.5281/zenodo.12"}, t.TempDir())
		got := fmt.Sprint(err)
		if err == nil {
			_ = commit.Files.Walk(func(h tar.Header, _ io.Reader) error {
				got += fmt.Sprintf("%s:%o ", h.Name, h.Mode)
				return nil
			})
			commit.Close()
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
