//go:build integration

package integration_test

import (
	"archive/tar"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// newPodman returns the variables that give podman a store of its own, and let it pull from one
// registry on loopback. What the store holds goes when the test ends.
func newPodman(t *testing.T, registry string) []string {
	s := newSandbox(t)
	state := orFatal(os.MkdirTemp("", "podman"))(t) // podman limits the length of this path
	s.write("containers.conf", "[engine]\nruntime = \"runc\"\n[containers]\ndefault_ulimits = [\"nofile=1024:1024\", \"nproc=1024:1024\"]\n")
	s.write("storage.conf", "[storage]\ndriver = \"overlay\"\ngraphroot = \""+state+"/graph\"\nrunroot = \""+state+"/run\"\n"+
		"[storage.options.overlay]\nskip_mount_home = \"true\"\n")
	s.write("registries.conf", "[[registry]]\nlocation = \""+registry+"\"\ninsecure = true\n")
	env := []string{
		"CONTAINERS_CONF=" + s.path("containers.conf"), "CONTAINERS_STORAGE_CONF=" + s.path("storage.conf"),
		"CONTAINERS_REGISTRIES_CONF=" + s.path("registries.conf"),
	}
	s.env = env
	if store := s.run(0, "podman", "info", "--format", "{{.Store.GraphRoot}}").stdout; !strings.HasPrefix(store, state) {
		t.Fatalf("podman uses the store %s, which is not the test's", store)
	}
	t.Cleanup(func() {
		if err := os.RemoveAll(state); err != nil {
			t.Error(err)
		}
	})
	return env
}

// pythonImage assembles an image from this system's bash, Python and pytest. Its entrypoint fails,
// and it sets a variable that a profile has to override.
func pythonImage(t *testing.T) v1.Image {
	s := newSandbox(t)
	roots := []string{"/usr/bin/python3"}
	for _, program := range []string{"bash", "cat", "ln", "mkdir", "rm", "sleep"} {
		roots = append(roots, "/bin/"+program)
	}
	roots = append(roots, regexp.MustCompile(`/\S*\.so\S*`).FindAllString(s.run(0, "ldd", roots...).stdout, -1)...)
	roots = append(roots, strings.TrimSpace(s.run(0, "/usr/bin/python3", "-c", "import os; print(os.path.dirname(os.__file__))").stdout))
	for _, module := range []string{"pytest*", "_pytest", "py.py", "pluggy*", "iniconfig*", "attr*", "packaging*"} {
		roots = append(roots, orFatal(filepath.Glob("/usr/lib/python3/dist-packages/"+module))(t)...)
	}
	s.run(0, "/usr/bin/python3", "-c", "import pytest")

	file := orFatal(os.Create(s.path("layer.tar.gz")))(t)
	defer file.Close()
	stored := orFatal(gzip.NewWriterLevel(file, gzip.NoCompression))(t)
	layer := tar.NewWriter(stored)
	must(t, layer.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "tmp", Mode: 0o1777}))
	slices.Sort(roots)
	for _, root := range slices.Compact(roots) {
		must(t, filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() && (entry.Name() == "test" || strings.HasPrefix(entry.Name(), "config-")) {
				return fs.SkipDir
			}
			if data, err := os.ReadFile(name); err == nil { // through links, and no directory
				info := orFatal(os.Stat(name))(t)
				must(t, layer.WriteHeader(&tar.Header{Name: name[1:], Size: int64(len(data)), Mode: 0o755, ModTime: info.ModTime().Truncate(1e9)}))
				orFatal(layer.Write(data))(t)
			}
			return nil
		}))
	}
	must(t, layer.Close())
	must(t, stored.Close())

	base := orFatal(mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{"/bin/absent"}, Env: []string{"PATH=/usr/bin:/bin", "OMP_NUM_THREADS=7"}},
	}))(t)
	return orFatal(mutate.AppendLayers(base, orFatal(tarball.LayerFromFile(file.Name()))(t)))(t)
}
