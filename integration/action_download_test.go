//go:build integration

package integration_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"testing"
	"time"
)

// serveRelease offers a file as a public repository's release does.
func serveRelease(t *testing.T, name, content string) string {
	return "http://" + serveOnLoopback(t, func(w http.ResponseWriter, req *http.Request) {
		switch {
		case req.URL.Path != "/acme/lockcheck/releases/download/v0.9.0/"+name:
			http.NotFound(w, req)
		case req.Header.Get("Authorization") != "":
			t.Errorf("%s was sent the token", req.URL)
		default:
			_, _ = io.WriteString(w, content)
		}
	})
}

// servePrivateRelease offers the archive only through the API, which sends the client on to a store.
func servePrivateRelease(t *testing.T, store string) string {
	return "http://" + serveOnLoopback(t, func(w http.ResponseWriter, req *http.Request) {
		const releases = "/api/repos/acme/lockcheck/releases/"
		switch {
		case req.Header.Get("Authorization") != "Bearer "+jobToken:
			http.NotFound(w, req)
		case req.URL.Path == releases+"tags/v0.9.0":
			fmt.Fprintf(w, `{"name": "v0.9.0", "assets": [{"url": "%[1]sassets/6", "id": 6, "name": "SHA256SUMS"},`+
				`{"url":"%[1]sassets/7","id":7,"name":"%s"}, {"url": "%[1]sassets/8", "name": "other"}]}`, releases, releaseArchive)
		case req.URL.Path == releases+"assets/7" && req.Header.Get("Accept") == "application/octet-stream":
			http.Redirect(w, req, store+"/acme/lockcheck/releases/download/v0.9.0/"+releaseArchive, http.StatusFound)
		default:
			http.NotFound(w, req)
		}
	})
}

func TestActionDownloadsItsRelease(t *testing.T) {
	action, empty := releasedSource(t), serveRelease(t, "other", "")
	public := serveRelease(t, releaseArchive, released(t).read("dist/"+releaseArchive))
	private := servePrivateRelease(t, public)
	action.write("docs/later.md", "A later commit with the same source has the same binary.\n")
	for name, c := range map[string]struct{ server, public, releasesURL string }{
		"public":                     {server: public, public: public},
		"private":                    {server: private, public: private},
		"enterprise with a copy":     {server: private, public: empty},
		"enterprise with no copy":    {server: empty, public: public},
		"fork that names its origin": {server: empty, public: empty, releasesURL: public + "/acme/lockcheck/releases/download/"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, action.dir, c.server)
			j.public, j.context["inputs.releases-url"] = c.public, c.releasesURL
			j.write("Dockerfile", unpinnedImage)
			j.commit()
			start := time.Now()
			wantText(t, j.runAction(1), "::error file=Dockerfile,line=1,")
			t.Log("the steps took", time.Since(start))
			wantText(t, j.read("out.sarif"), `"version": "0.9.0"`)
			if len(j.exported) > 0 {
				t.Errorf("later steps get %q", j.exported)
			}
		})
	}
}

func TestActionRefusesWhatItsCommitDoesNotPin(t *testing.T) {
	action, changed := releasedSource(t), []byte(released(t).read("dist/"+releaseArchive))
	changed[4]++ // the time in gzip's header, so that the archive would still unpack
	for message, server := range map[string]string{
		"It was not unpacked":        serveRelease(t, releaseArchive, string(changed)),
		"set the input releases-url": serveRelease(t, "other", ""),
	} {
		j := newJob(t, action.dir, server)
		wantText(t, j.runAction(2), "::error", message)
		if _, err := os.Stat(j.temp + "/lockcheck-bin/lockcheck"); err == nil || j.context["steps.download.outputs.build"] != "" {
			t.Errorf("after %q there is a binary, or a build", message)
		}
	}
}

func TestActionTellsAReleaseFromOtherCommits(t *testing.T) {
	server := "http://" + serveOnLoopback(t, func(_ http.ResponseWriter, req *http.Request) { t.Errorf("%s was asked for", req.URL) })
	for _, c := range []struct{ change, repository, arch, reason string }{
		{"rm release.txt", "acme/lockcheck", "X64", "is no release"},
		{"echo >>engine/run.go", "acme/lockcheck", "X64", "has changed since release 0.9.0"},
		{"echo package engine >engine/added.go", "acme/lockcheck", "X64", "has changed"},
		{"mv engine/run.go engine/run_plan9.go", "acme/lockcheck", "X64", "has changed"},
		{"mkdir added && echo package added >added/added.go", "acme/lockcheck", "X64", "has changed"},
		{"true", "", "X64", "a local directory"},
		{"true", "acme/lockcheck", "X86", "no archive for Linux on X86"},
	} {
		action := releasedSource(t)
		action.run(0, "sh", "-c", c.change)
		j := newJob(t, action.dir, server)
		j.env, j.context["github.action_repository"] = append(j.env, "RUNNER_ARCH="+c.arch), c.repository
		wantText(t, j.runSteps(0, j.steps()[0]), c.reason)
		if j.context["steps.download.outputs.build"] == "" {
			t.Errorf("%+v is not built", c)
		}
	}
}

func TestActionBuildsAndLeavesTheJobsGoAlone(t *testing.T) {
	for name, c := range map[string]struct{ env, wantExported string }{
		"with Go":    {env: "PATH=" + os.Getenv("PATH")},
		"without Go": {env: "GOTOOLCHAIN=path", wantExported: "path"},
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(t, module, serveRelease(t, "other", ""))
			j.env, j.context["github.action_repository"] = append(j.env, c.env, "GOOS=plan9"), ""
			j.write("Dockerfile", unpinnedImage)
			wantText(t, j.runAction(1), "built from source", "::error file=Dockerfile,line=1,")
			if got := j.exported["GOTOOLCHAIN"]; got != c.wantExported {
				t.Errorf("later steps get GOTOOLCHAIN=%s", got)
			}
		})
	}
}

// Only the choice and the unpacking can be tried here, so the binaries are stand-ins.
func TestActionTakesTheRunnersArchive(t *testing.T) {
	action := releasedSource(t)
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	orFatal(io.WriteString(orFatal(archive.Create("lockcheck_0.9.0_windows_arm64/lockcheck.exe"))(t), "Windows"))(t)
	must(t, archive.Close())
	action.write("dist/lockcheck_0.9.0_darwin_arm64/lockcheck", "macOS")
	tarred := action.run(0, "tar", "-C", "dist", "-czf", "-", "lockcheck_0.9.0_darwin_arm64").stdout
	for _, c := range []struct{ os, archive, content, program string }{
		{"Windows", "lockcheck_0.9.0_windows_arm64.zip", zipped.String(), "lockcheck.exe"},
		{"macOS", "lockcheck_0.9.0_darwin_arm64.tar.gz", tarred, "lockcheck"},
	} {
		action.write("release.txt", fmt.Sprintf("%s%s %x\n", action.read("release.txt"), c.archive, sha256.Sum256([]byte(c.content))))
		j := newJob(t, action.dir, serveRelease(t, c.archive, c.content))
		j.env = append(j.env, "RUNNER_OS="+c.os, "RUNNER_ARCH=ARM64")
		j.runSteps(0, j.steps()[0])
		if got := string(orFatal(os.ReadFile(j.temp + "/lockcheck-bin/" + c.program))(t)); got != c.os {
			t.Errorf("%s got the binary %q", c.os, got)
		}
	}
}
