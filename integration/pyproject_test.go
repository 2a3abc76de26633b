//go:build integration

package integration_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	oldUV, newUV = "0.11.17", "0.12.21"
	early, late  = "2026-01-01T00:00:00Z", "2026-06-01T00:00:00Z"
)

// lockPolicy has the cutoff between early and late. The platform "here" is that of the test.
const lockPolicy = `schema = 1
compiler = "in/compiler.in"
python = "3.11.0"
requires-python = ">=3.11,<3.12"
exclude-newer = "2026-03-01T00:00:00Z"
default-index = "main"
build-from-source = ["handmade"]
direct-urls = ["word-list"]
watch = ["in/**", "locks/**"]

[platform.here]
target = "ARCH-manylinux_2_28"
[platform.mac]
target = "aarch64-apple-darwin"
macos = "14.0"

[index.main]
url = "SERVER/main"
[index.cpu]
url = "SERVER/cpu"
upload-times = false
[index.mesh]
url = "SERVER/mesh.html"
flat = true

[[bind]]
packages = ["gridmath", "gridquant"]
index = "cpu"
platforms = ["here"]
local = ["cpu"]
[[bind]]
packages = ["mesh-gather"]
index = "mesh"

[[lock]]
name = "bootstrap"
inputs = ["in/bootstrap.in"]
output = "locks/bootstrap.txt"
closed = true
[[lock]]
name = "compiler"
inputs = ["in/compiler.in"]
output = "locks/compiler.txt"
[[lock]]
name = "docs"
inputs = ["in/docs.in"]
output = "locks/docs.txt"
[[lock]]
name = "core"
inputs = ["in/core.in"]
output = "locks/{platform}/core.txt"
only-index = { here = "cpu" }
[[lock]]
name = "app"
inputs = ["in/app.in"]
output = "locks/{platform}/app.txt"
extends = ["core"]
agrees-with = ["bootstrap", "docs"]

[install]
stack = ["bootstrap", "core", "app"]
docs = ["bootstrap", "docs"]
compiler = ["bootstrap", "compiler"]
`

// A pyProject is a repository with a lock policy, and the indexes that it names.
type pyProject struct {
	*sandbox
	server *pyServer
	// uv is the version that the lock commands are given.
	uv     string
	python string
}

// installed returns the real path of a program that .ci/run links into PATH.
func installed(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func newPyProject(t *testing.T, uv string) *pyProject {
	p := &pyProject{sandbox: newSandbox(t), server: newPyServer(t), uv: uv, python: installed(t, "python-3.11")}
	p.env = append(p.env, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1", "HOME="+t.TempDir())
	arch := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]
	here, mac := "manylinux_2_28_"+arch, "macosx_14_0_arm64"

	for _, release := range []pyRelease{
		{name: "copybuild", version: "1.0", files: map[string]string{"copybuild.py": copyBackend}},
		{name: "stencil", version: "1.0"},
		{name: "stencil", version: "2.0"},
		{name: "tint", version: "1.0"},
		{name: "pagepress", version: "1.0", requires: []string{"stencil<2", `tint; sys_platform == "win32"`}},
		{name: "trainloop", version: "1.0", requires: []string{"gridquant", "mesh-gather", "stencil"}},
		{name: "gridmath", version: "1.0", requires: []string{"numbase"}, tag: mac},
		{name: "gridquant", version: "1.0", tag: mac},
		{name: "numbase", version: "1.0"},
		// Decoys: newer, and on an index that they must not come from.
		{name: "gridmath", version: "9.0", tag: here},
		{name: "gridquant", version: "9.0", tag: here},
		{name: "mesh-gather", version: "9.0"},
	} {
		release.origin = "main"
		p.server.add("main", release.wheel().at(early))
	}
	p.server.add("main", pyRelease{name: "handmade", version: "1.0", origin: "source"}.sdist().at(early))
	for _, version := range []string{oldUV, newUV} {
		script := fmt.Sprintf("#!/bin/sh\nexec %q \"$@\"\n", installed(t, "uv-"+version))
		files := map[string]string{"uv-" + version + ".data/scripts/uv": script}
		p.server.add("main", pyRelease{name: "uv", version: version, files: files}.wheel().at(early))
	}
	p.server.add("cpu",
		pyRelease{name: "gridmath", version: "1.0+cpu", origin: "cpu", requires: []string{"numbase"}, tag: here}.wheel(),
		pyRelease{name: "gridquant", version: "1.0+cpu", origin: "cpu", tag: here}.wheel(),
		pyRelease{name: "numbase", version: "0.9", origin: "cpu"}.wheel(),
		pyRelease{name: "trainloop", version: "9.0", origin: "cpu"}.wheel(),
	)
	p.server.add("mesh",
		pyRelease{name: "mesh-gather", version: "1.0+gm1", origin: "mesh", tag: here}.wheel(),
		pyRelease{name: "mesh-gather", version: "1.0+gm1", origin: "mesh", tag: mac}.wheel(),
		pyRelease{name: "trainloop", version: "8.0", origin: "mesh", requires: []string{"mesh-gather"}}.wheel(),
	)
	words := pyRelease{name: "word-list", version: "1.0", origin: "url"}.wheel()
	p.server.add("models", words)

	p.write("requirements/lock-policy.toml", strings.NewReplacer("SERVER", p.server.URL, "ARCH", arch).Replace(lockPolicy))
	p.write("in/compiler.in", "uv=="+uv+"\n")
	p.write("in/bootstrap.in", "copybuild==1.0\n")
	p.write("in/docs.in", "pagepress\n")
	p.write("in/core.in", "gridmath\n")
	p.write("in/app.in", fmt.Sprintf("trainloop\nhandmade\nword-list @ %s/models/files/%s#sha256=%s\n", p.server.URL, words.name, words.hash()))
	return p
}

// compile runs one of the commands that need uv.
func (p *pyProject) compile(want int, args ...string) output {
	p.t.Helper()
	return p.run(want, lockcheck, append(append([]string{"lock"}, args...), "--uv", installed(p.t, "uv-"+p.uv), "--python", p.python)...)
}

// locks returns the content of every file under locks, by path.
func (p *pyProject) locks() map[string]string {
	p.t.Helper()
	locks := map[string]string{}
	err := fs.WalkDir(os.DirFS(p.dir), "locks", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			locks[name] = p.read(name)
		}
		return err
	})
	if err != nil {
		p.t.Fatal(err)
	}
	return locks
}

func (p *pyProject) wantLocks(want map[string]string) {
	p.t.Helper()
	if got := p.locks(); !maps.Equal(got, want) {
		p.t.Fatalf("the locks are\n%v\nwant\n%v", got, want)
	}
}

// wantPins compares the requirements of a lock, without their hashes or URLs.
func (p *pyProject) wantPins(lock, want string) {
	p.t.Helper()
	var pins []string
	for line := range strings.Lines(p.read(lock)) {
		if pin, hashed := strings.CutSuffix(line, " \\\n"); hashed && !strings.HasPrefix(line, " ") {
			pin, _, _ = strings.Cut(pin, " @ ")
			pins = append(pins, pin)
		}
	}
	if got := strings.Join(pins, ", "); got != want {
		p.t.Fatalf("%s has %s, want %s", lock, got, want)
	}
}

func (p *pyProject) replace(name, from, to string) {
	p.t.Helper()
	if !strings.Contains(p.read(name), from) {
		p.t.Fatalf("%s has no %q", name, from)
	}
	p.write(name, strings.ReplaceAll(p.read(name), from, to))
}

// environment returns the Python of a new virtual environment, which borrows the base's pip.
func (p *pyProject) environment() string {
	dir := p.t.TempDir()
	p.run(0, p.python, "-m", "venv", "--without-pip", "--system-site-packages", dir)
	return filepath.Join(dir, "bin", "python")
}

// wantOrigins says where the installed copies of some modules must have come from.
func (p *pyProject) wantOrigins(python, modules, want string) {
	p.t.Helper()
	const script = `import importlib.util as u, sys; print(*(__import__(m).origin if u.find_spec(m) else "-" for m in sys.argv[1].split()))`
	if got := strings.TrimSpace(p.run(0, python, "-I", "-B", "-c", script, modules).stdout); got != want {
		p.t.Fatalf("%s came from %s, want %s", modules, got, want)
	}
}
