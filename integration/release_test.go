//go:build integration

package integration_test

import (
	"debug/buildinfo"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const (
	releaseTarget  = "TARGETS=" + runtime.GOOS + "/" + runtime.GOARCH
	releaseName    = "lockcheck_0.9.0_" + runtime.GOOS + "_" + runtime.GOARCH
	releaseArchive = releaseName + ".tar.gz"
)

// released returns a clone whose HEAD is the release v0.9.0, cut as the manual says. Its archive is in dist.
// The tests share it, and must not change it.
func released(t *testing.T) *sandbox {
	s := newSandbox(t)
	s.dir = filepath.Join(filepath.Dir(lockcheck), "released")
	if _, err := os.Stat(s.dir); err == nil {
		return s
	}
	must(t, os.Mkdir(s.dir, 0o777))
	s.run(0, "git", "clone", "--quiet", publish(t), ".")
	s.run(0, "make", "release", "VERSION=v0.9.0", releaseTarget)
	s.commit()
	return s
}

// releasedSource returns the files of the release commit as a runner gets them: from an archive, with no history.
func releasedSource(t *testing.T) *sandbox {
	s, archive := newSandbox(t), filepath.Join(t.TempDir(), "source.tar")
	released(t).run(0, "git", "archive", "--output", archive, "HEAD")
	s.run(0, "tar", "-xf", archive)
	return s
}

func TestReleaseArchive(t *testing.T) {
	s := newSandbox(t)
	must(t, os.CopyFS(s.dir, os.DirFS(released(t).path("dist"))))
	s.run(0, "sha256sum", "--check", "--strict", "SHA256SUMS")
	s.run(0, "tar", "-xf", releaseArchive)
	binary := s.path(releaseName + "/lockcheck")
	lints(t, binary)

	notices, info := s.read(releaseName+"/THIRD-PARTY-NOTICES.txt"), orFatal(buildinfo.ReadFile(binary))(t)
	wantText(t, notices, "\n"+info.GoVersion+": LICENSE\n", "Mozilla Public License")
	for _, linked := range info.Deps {
		wantText(t, notices, "\n"+linked.Path+"@"+linked.Version+": ")
	}
}

// The second build is the release workflow's. It has another directory, commit, time, umask and cache, and other settings of Go.
func TestReleaseIsReproducible(t *testing.T) {
	s := releasedSource(t)
	s.write("docs/.DS_Store", "stray")
	s.commit()
	must(t, filepath.WalkDir(s.path("docs"), func(name string, _ fs.DirEntry, _ error) error {
		must(t, os.Chmod(name, 0o700))
		return os.Chtimes(name, time.Time{}, time.Unix(1e9, 0))
	}))
	s.env = append(s.env, "GOCACHE="+t.TempDir(), "GOFLAGS=-tags=netgo", "GOAMD64=v2", "CGO_ENABLED=1", "TZ=Asia/Kolkata", "GZIP=-1")
	s.run(0, "sh", "-c", `umask 077 && make dist VERSION=v0.9.0 "$0"`, releaseTarget)
	s.run(0, "diff", "release.txt", "dist/release.txt")
	s.run(0, "cmp", "dist/"+releaseArchive, released(t).path("dist/"+releaseArchive))
}

// If the digest missed a file that goes into the binary, the action would take a later commit for the release.
func TestSourceDigestCoversTheBuild(t *testing.T) {
	s := releasedSource(t)
	const paths = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}} {{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}} {{end}}{{end}}`
	built := strings.Fields(s.run(0, "go", "list", "-deps", "-f", paths, "./cmd/lockcheck").stdout)
	// With ls in the place of sha256sum and cat in that of digest, the script prints the names that it covers.
	covered := "\n" + s.run(0, "bash", "-c", ". scripts/action/digest.sh; sha256=(ls); digest() { cat; }; source_digest").stdout
	for _, name := range append(built, s.path("go.mod"), s.path("go.sum"), s.path("cmd/lockcheck/main.go")) {
		if name = strings.TrimPrefix(name, s.dir+"/"); !strings.Contains(covered, "\n"+name+"\n") {
			t.Errorf("the digest leaves out %s", name)
		}
	}
}
