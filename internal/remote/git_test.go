package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

var tagged = strings.Repeat("c", 40)

// listRefs answers git as a server of plain files does.
func listRefs(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, discovery) {
		fmt.Fprintf(w, "%s\trefs/tags/v1\n", tagged)
	} else {
		http.NotFound(w, r)
	}
}

func configureGit(t *testing.T, config string) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(name, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", name)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
}

func wantTag(t *testing.T, c *Client, repository engine.Repository) {
	t.Helper()
	if refs, err := c.Refs(t.Context(), repository); refs["refs/tags/v1"].Commit != tagged {
		t.Errorf("%s has %v, %v", repository.Address, refs, err)
	}
}

func TestGitIsRetriedAndLimitedToo(t *testing.T) {
	configureGit(t, "")
	var n atomic.Int64
	url, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch turn := n.Add(1); {
		case turn == 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case turn == 2:
			panic(http.ErrAbortHandler)
		case strings.HasPrefix(r.URL.Path, "/busy"):
			w.Header().Set("Retry-After", "600")
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			listRefs(w, r)
		}
	})
	c := local()
	wantTag(t, c, engine.Repository{Address: url + "/a"})
	requests.Store(0)
	for _, path := range []string{"/busy", "/b"} {
		_, err := c.Refs(t.Context(), engine.Repository{Address: url + path})
		wantError(t, err, "asks for a wait of 10m0s")
	}
	if requests.Load() != 1 {
		t.Errorf("the server got %d requests", requests.Load())
	}
}

func TestAnActionThatAnEnterpriseServerLacksComesFromGitHub(t *testing.T) {
	enterprise, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch strings.Split(r.URL.Path, "/")[1] {
		case "own":
			listRefs(w, r)
		case "hidden":
			w.WriteHeader(http.StatusUnauthorized)
		case "broken":
			w.WriteHeader(http.StatusInternalServerError)
		default:
			http.NotFound(w, r)
		}
	})
	public, asked := serve(t, listRefs)
	configureGit(t, fmt.Sprintf("[url %q]\ninsteadOf = %s\n", public, gitHub))
	t.Setenv("GITHUB_SERVER_URL", enterprise)
	wantTag(t, local(), engine.Repository{Address: "own/a", OnGitHub: true})
	_, err := local().Refs(t.Context(), engine.Repository{Address: "broken/a", OnGitHub: true})
	if wantError(t, err, "answered 500"); asked.Load() > 0 {
		t.Error("github.com was asked without need")
	}
	wantTag(t, local(), engine.Repository{Address: "absent/a", OnGitHub: true})
	wantTag(t, local(), engine.Repository{Address: "hidden/a", OnGitHub: true})
}

func TestGitsOwnProxyNeedsNoNameServer(t *testing.T) {
	proxy, _ := serve(t, listRefs)
	configureGit(t, fmt.Sprintf("[http \"http://git.example\"]\nproxy = %s\n", proxy))
	c := New(Options{})
	c.guard.lookup = func(context.Context, string, string) ([]netip.Addr, error) { return nil, errors.New("no such host") }
	wantTag(t, c, engine.Repository{Address: "http://git.example/a"})
}

func TestGitAsksNobodyForAPassword(t *testing.T) {
	url, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	askpass := filepath.Join(t.TempDir(), "askpass")
	if err := os.WriteFile(askpass, []byte("#!/bin/sh\ntouch \"$0.ran\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	configureGit(t, fmt.Sprintf("[core]\naskPass = %q\n", askpass))
	t.Setenv("GIT_ASKPASS", askpass)
	t.Setenv("SSH_ASKPASS", askpass)
	_, err := local().Refs(t.Context(), engine.Repository{Address: url + "/a"})
	wantError(t, err, "does not allow access to it (401)")
	if _, err := os.Stat(askpass + ".ran"); err == nil {
		t.Error("git asked for a password")
	}
}
