package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

// pack takes "DIR/", "LINK -> TARGET", "HARDLINK => FILE", or the name of a file that holds its name.
func pack(members ...string) []byte {
	var data bytes.Buffer
	w := tar.NewWriter(&data)
	for _, m := range members {
		header := tar.Header{Name: m, Size: int64(len(m))}
		if name, target, found := strings.Cut(m, " -> "); found {
			header = tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target}
		} else if name, target, found := strings.Cut(m, " => "); found {
			header = tar.Header{Typeflag: tar.TypeLink, Name: name, Linkname: target}
		} else if strings.HasSuffix(m, "/") {
			header = tar.Header{Typeflag: tar.TypeDir, Name: m}
		}
		_ = w.WriteHeader(&header)
		_, _ = w.Write([]byte(m[:header.Size]))
	}
	_ = w.Close()
	return data.Bytes()
}

func index(t *testing.T, data []byte) (*Archive, error) {
	file, err := os.Create(filepath.Join(t.TempDir(), "a.tar"))
	if err == nil {
		t.Cleanup(func() { file.Close() })
		_, err = file.Write(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return Index(file, "/top/work")
}

var (
	longName = "work/" + strings.Repeat("n", 200)
	sample   = pack("work/", "work/d/", "work/d/e/", "work/d/f", longName, "work/hard => work/d/f", "work/soft -> d/f", "work/dir -> d/e",
		"work/back -> dir/../f", "work/rooted -> /top/work/d/f", "work/beside -> /top/workshop/f", "work/up -> ../work/d/f",
		"work/loop -> loop", "work/gone -> nothing")
)

func TestLinks(t *testing.T) {
	a, err := index(t, sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"d/f": "work/d/f", "hard": "work/d/f", "soft": "work/d/f", "back": "work/d/f", "rooted": "work/d/f", longName[len("work/"):]: longName,
	} {
		content, err := a.Open(name)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got, _ := io.ReadAll(content); string(got) != want {
			t.Errorf("%s holds %q", name, got)
		}
	}
	for name, want := range map[string]error{
		"beside": engine.ErrOutside, "up": engine.ErrOutside, "loop": engine.ErrDangling, "gone": engine.ErrDangling,
		"d/absent": fs.ErrNotExist, "dir": nil,
	} {
		if _, err := a.Stat(name); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", name, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, data := range [][]byte{pack("work/../../f"), pack("work/f -> d", "work/f/"), sample[:700]} {
		if _, err := index(t, data); err == nil {
			t.Errorf("%.40q is accepted", data)
		}
	}
}

func FuzzIndex(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := index(t, data)
		if err != nil {
			return
		}
		names, _ := a.List()
		for _, name := range names {
			if target, err := a.Resolve(name); err == nil && (target == ".." || strings.HasPrefix(target, "../") || target[0] == '/') {
				t.Errorf("%q leads to %q", name, target)
			}
		}
	})
}
