//go:build integration

package integration_test

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

// After a server has changed what it serves, CMake builds from the new content exactly where lockcheck has a finding.
func TestCMakeAgrees(t *testing.T) {
	var served atomic.Pointer[[]byte]
	files := "http://" + serveOnLoopback(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(*served.Load()) })
	host := startGitHost(t)
	publish := func(content string) (commit, hash string) {
		var archive bytes.Buffer
		w := tar.NewWriter(&archive)
		must(t, w.WriteHeader(&tar.Header{Name: "elm/content", Mode: 0o644, Size: int64(len(content))}))
		_, err := w.Write([]byte(content))
		must(t, errors.Join(err, w.Close()))
		served.Store(new(archive.Bytes()))
		host.write("elm/content", content)
		host.run(0, "git", "init", "--quiet", "--initial-branch=main", "elm")
		host.run(0, "git", "-C", "elm", "add", "content")
		return host.release("elm", "v1"), fmt.Sprintf("%X", sha256.Sum256(archive.Bytes()))
	}
	commit, hash := publish("first")
	publish("second")

	for options, finding := range map[string]string{
		"GIT_REPOSITORY https://git.example/elm GIT_TAG ${COMMIT}":    "",
		"GIT_REPOSITORY https://git.example/elm GIT_TAG v1":           "immutable-source",
		"URL https://files.example/elm.tar URL_HASH SHA256=" + hash:   "",
		"URL https://files.example/elm.tar # URL_HASH SHA256=" + hash: "verified-download",
	} {
		s := newSandbox(t)
		script := "cmake_minimum_required(VERSION 3.24)\nproject(oak NONE)\ninclude(FetchContent)\nset(COMMIT " + commit + ")\n" +
			"fetchcontent_declare(elm " + options + "\n)\nFetchContent_MakeAvailable(elm)\n"
		s.write("CMakeLists.txt", script)
		s.commit()
		if finding == "" {
			s.run(0, lockcheck, "run", "--fail-on", "unknown")
		} else {
			wantText(t, s.run(1, lockcheck, "run").stdout, finding)
		}
		// lockcheck takes nothing from this machine for a download, so only CMake gets the real addresses.
		s.write("CMakeLists.txt", strings.NewReplacer("https://git.example", host.url, "https://files.example", files).Replace(script))
		log, err := s.command("cmake", "-B", "build").CombinedOutput()
		content, _ := os.ReadFile(s.path("build/_deps/elm-src/content"))
		refused := err != nil && bytes.Contains(log, []byte("does not match expected value"))
		if changed := string(content) == "second"; changed != (finding != "") || !changed && !refused && string(content) != "first" {
			t.Errorf("with %s, CMake has %q: %v\n%s", options, content, err, log)
		}
	}
}
