package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"
)

// The integration tests unpack only the archive of their own system.
func TestZipHoldsItsFiles(t *testing.T) {
	var data bytes.Buffer
	if err := writeZip(&data, "top", []file{{name: "lockcheck.exe", data: []byte("binary"), executable: true}}); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	if err != nil {
		t.Fatal(err)
	}
	content, err := fs.ReadFile(archive, "top/lockcheck.exe")
	if header := archive.File[0]; string(content) != "binary" || header.Mode() != 0o755 || !header.Modified.Equal(modified) {
		t.Errorf("got %q, %v and %+v", content, err, header.FileHeader)
	}
}

func TestNoticesAreThoseAboveLinkedPackages(t *testing.T) {
	files := fstest.MapFS{
		"LICENSE.md": {}, "NOTICE": {}, "license.go": {}, "licenses/README": {}, "noticeboard.txt": {},
		"internal/COPYING": {}, "internal/hash/LICENSE-MIT": {}, "internal/sort/sort.go": {}, "unlinked/LICENSE": {},
	}
	want := []string{"LICENSE.md", "NOTICE", "internal/COPYING", "internal/hash/LICENSE-MIT"}
	if got, err := noticesAbove(files, []string{"internal/sort", "internal/hash"}); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
