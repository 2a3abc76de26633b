package remote

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lockcheck/lockcheck/engine"
)

// serve starts a server on loopback that counts its requests.
func serve(t *testing.T, handler http.HandlerFunc) (url string, requests *atomic.Int64) {
	requests = &atomic.Int64{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("no_proxy", "127.0.0.1")
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	return server.URL, requests
}

func local() *Client { return New(Options{AllowPrivateHosts: true}) }

func allowing(t *testing.T, text string) *Client {
	t.Helper()
	host, err := ParseHost(text)
	if err != nil {
		t.Fatal(err)
	}
	return New(Options{AllowHosts: []Host{host}})
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one that says %q", err, part)
	}
}

func TestWhichAddressesArePublic(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "192.0.2.1 203.0.113.9 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:192.0.2.1 64:ff9b::c000:201",
		false: "127.0.0.1 127.9.9.9 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 0.1.2.3 224.0.0.1 255.255.255.255 " +
			":: ::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::7f00:1 2002:a00:1::",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPublic(netip.MustParseAddr(address)) != want {
				t.Errorf("isPublic(%s) is not %v", address, want)
			}
		}
	}
	for host, want := range map[string]bool{"git.example": true, "0x7f.1": false, "2130706433": false, "a.localhost.": false, "db.internal": false} {
		if isInternetName(host) != want {
			t.Errorf("isInternetName(%s) is not %v", host, want)
		}
	}
}

func TestGitAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"https://git.example/a/b.git": "https://git.example", "ssh://git@git.example:22/a": "ssh://git.example:22",
		"git@git.example:a/b": "ssh://git.example", "../hooks": "file://", "file:///srv/hooks": "file://",
		"ext::sh": "", "ssh://-o/a": "", `https://git.example\@other.example/`: "", "ftp://git.example/a": "", "-o:a": "",
	} {
		got := ""
		if target, err := parseGitAddress(address); err == nil {
			got = origin(target)
		}
		if got != want {
			t.Errorf("%s leads to %q, want %q", address, got, want)
		}
	}
}

func TestEachThingIsAskedOnceAndFewAtATime(t *testing.T) {
	var open, crowded atomic.Int64
	url, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if open.Add(1) > maxConcurrent {
			crowded.Add(1)
		}
		time.Sleep(time.Millisecond)
		open.Add(-1)
		fmt.Fprint(w, r.URL.Path)
	})
	var shown []string
	c := New(Options{AllowPrivateHosts: true, Progress: func(status string) { shown = append(shown, status) }})
	var group sync.WaitGroup
	for i := range 200 {
		group.Go(func() {
			path := fmt.Sprint("/", i%50)
			if body, err := c.Get(t.Context(), engine.Request{URL: url + path}); err != nil || string(body) != path {
				t.Errorf("%s gave %q, %v", path, body, err)
			}
		})
	}
	group.Wait()
	if requests.Load() != 50 || crowded.Load() > 0 {
		t.Errorf("%d requests, %d of them too many at once", requests.Load(), crowded.Load())
	}
	if !strings.Contains(strings.Join(shown, "\n"), "of 50 answered") || shown[len(shown)-1] != "" {
		t.Errorf("the progress was %q", shown)
	}
}

func TestRedirectsAreJudgedBeforeTheyAreFollowed(t *testing.T) {
	target, reached := serve(t, func(http.ResponseWriter, *http.Request) {})
	start, started := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, target, http.StatusFound) })
	_, err := allowing(t, strings.TrimPrefix(start, "http://")).Get(t.Context(), engine.Request{URL: start})
	wantError(t, err, "--allow-private-hosts")
	_, err = local().Get(t.Context(), engine.Request{URL: start, Origins: []string{start}})
	wantError(t, err, "which is not allowed")
	if started.Load() != 2 || reached.Load() != 0 {
		t.Fatalf("the refused server got %d requests", reached.Load())
	}
	if _, err = local().Get(t.Context(), engine.Request{URL: start, Origins: []string{target}}); err != nil || reached.Load() != 1 {
		t.Errorf("an allowed redirect was not followed: %v", err)
	}

	loop, turns := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) })
	_, err = local().Get(t.Context(), engine.Request{URL: loop})
	if wantError(t, err, "redirects more than 5 times"); turns.Load() != 6 {
		t.Errorf("a loop got %d requests", turns.Load())
	}
}

func TestDownloadsResumeAndAreCapped(t *testing.T) {
	const content = "0123456789abcdefghij"
	for _, knowsRanges := range []bool{true, false} {
		url, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Header.Get("Range") == "":
				fmt.Fprint(w, content[:7])
				_ = http.NewResponseController(w).Flush()
				panic(http.ErrAbortHandler)
			case knowsRanges:
				http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
			default:
				fmt.Fprint(w, content)
			}
		})
		for _, offset := range []int64{0, 12, 20} {
			var got bytes.Buffer
			err := local().Download(t.Context(), engine.Request{URL: url, Offset: offset, Limit: 20}, &got)
			if err != nil || got.String() != content[offset:] {
				t.Errorf("from %d: %q, %v, after %d requests", offset, &got, err, requests.Load())
			}
		}
		for _, limit := range []int64{5, 19} {
			var got bytes.Buffer
			err := local().Download(t.Context(), engine.Request{URL: url, Limit: limit}, &got)
			if !errors.Is(err, engine.ErrTooLarge) || int64(got.Len()) > limit {
				t.Errorf("up to %d: %q, %v", limit, &got, err)
			}
		}
	}
}

func TestAnonymousReadersSendNoCredentials(t *testing.T) {
	var logins atomic.Int64
	url, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			logins.Add(1)
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	home := t.TempDir()
	t.Setenv("HOME", home)
	if err := os.WriteFile(filepath.Join(home, ".netrc"), []byte("machine 127.0.0.1 login tester password opensesame\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	withPassword := strings.Replace(url, "://", "://tester:opensesame@", 1)
	_, getErr := local().Get(t.Context(), engine.Request{URL: withPassword})
	_, gitErr := local().Refs(t.Context(), engine.Repository{Address: withPassword + "/a", Anonymous: true})
	for _, err := range []error{getErr, gitErr} {
		if refusal, ok := errors.AsType[*engine.Refusal](err); !ok || refusal.Absent() || logins.Load() > 0 {
			t.Errorf("got %v after %d logins", err, logins.Load())
		}
	}
	if _, err := local().Refs(t.Context(), engine.Repository{Address: url + "/a"}); logins.Load() == 0 {
		t.Errorf("the user's own credentials were not tried: %v", err)
	}
}

func TestRegistriesThatIssueTokens(t *testing.T) {
	const index = `{"schemaVersion": 2, "manifests": [
		{"digest": "sha256:%[1]s", "platform": {"os": "linux", "architecture": "arm", "variant": "v7"}},
		{"digest": "sha256:%[1]s", "platform": {"os": "unknown", "architecture": "unknown"}}]}`
	child := strings.Repeat("a", 64)
	url, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			fmt.Fprint(w, `{"token": "ticket"}`)
		case r.Header.Get("Authorization") != "Bearer ticket":
			w.Header().Set("WWW-Authenticate", `Bearer realm="http://`+r.Host+`/token",service="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasSuffix(r.URL.Path, "/absent"):
			http.Error(w, `{"errors": [{"code": "MANIFEST_UNKNOWN"}]}`, http.StatusNotFound)
		case strings.HasSuffix(r.URL.Path, "/lost"):
			http.NotFound(w, r)
		default:
			fmt.Fprintf(w, index, child)
		}
	})
	c, image := local(), strings.TrimPrefix(url, "http://")+"/alder"
	manifest, err := c.Manifest(t.Context(), image+":1")
	if err != nil || len(manifest.Children) != 1 || manifest.Children[0].Platform != "linux/arm/v7" {
		t.Fatalf("got %+v, %v", manifest, err)
	}
	if digest, err := c.Digest(t.Context(), image+":1"); digest != manifest.Digest {
		t.Errorf("with no digest in a header, got %q, %v", digest, err)
	}
	if _, err := c.Digest(t.Context(), image+":absent"); !engine.IsAbsent(err) {
		t.Errorf("an absent tag gives %v", err)
	}
	_, err = c.Digest(t.Context(), image+":lost")
	wantError(t, err, "not as a registry does")
	_, err = c.Manifest(t.Context(), image+"@sha256:"+child)
	wantError(t, err, "not the manifest that was asked for")
}
