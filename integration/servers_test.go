//go:build integration

package integration_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// The registry's one user. The hash is the bcrypt of the password.
const (
	registryUser, registryPassword = "tester", "opensesame"
	registryPasswordHash           = "$2b$04$lockchecklockchecklocerGsQlpetCuEd1QnkHL80TBqLwbzU9vK"
)

// An imageRegistry is a real registry on loopback, behind a proxy that counts its requests.
type imageRegistry struct {
	t        *testing.T
	host     string
	requests atomic.Int64
}

func startImageRegistry(t *testing.T, withPassword bool) *imageRegistry {
	t.Helper()
	s := newSandbox(t)
	free := orFatal(net.Listen("tcp", "127.0.0.1:0"))(t)
	address := free.Addr().String()
	free.Close()
	config := fmt.Sprintf("version: 0.1\nlog: {level: error, accesslog: {disabled: true}}\nstorage: {inmemory: {}}\nhttp: {addr: %q}\n", address)
	if withPassword {
		s.write("users", registryUser+":"+registryPasswordHash+"\n")
		config += "auth: {htpasswd: {realm: test, path: users}}\n"
	}
	s.write("config.yml", config)
	server := s.command("docker-registry", "serve", "config.yml")
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		if connection, err := net.Dial("tcp", address); err == nil {
			connection.Close()
			break
		} else if time.Since(start) > time.Minute {
			t.Fatal(err)
		}
	}
	r := &imageRegistry{t: t}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	r.host = serveOnLoopback(t, func(w http.ResponseWriter, req *http.Request) {
		r.requests.Add(1)
		proxy.ServeHTTP(w, req)
	})
	return r
}

// serveOnLoopback returns the host and port of a server that lasts as long as the test.
func serveOnLoopback(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// A pushedIndex has the digests of a multi-platform image.
type pushedIndex struct{ digest, amd64, arm64 string }

// push puts a new image for two platforms under a name and tag.
func (r *imageRegistry) push(tagged string) pushedIndex {
	r.t.Helper()
	var index v1.ImageIndex = empty.Index
	var children []string
	for _, platform := range []v1.Platform{{OS: "linux", Architecture: "amd64"}, {OS: "linux", Architecture: "arm64", Variant: "v8"}} {
		image := orFatal(random.Image(16, 1))(r.t)
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
		children = append(children, orFatal(image.Digest())(r.t).String())
	}
	login := remote.WithAuth(&authn.Basic{Username: registryUser, Password: registryPassword})
	must(r.t, remote.WriteIndex(orFatal(name.ParseReference(r.host+"/"+tagged))(r.t), index, login))
	return pushedIndex{orFatal(index.Digest())(r.t).String(), children[0], children[1]}
}

// gitBackend serves the repositories below a directory, through git's own program.
func gitBackend(t *testing.T, dir string) http.Handler {
	return &cgi.Handler{
		Path: orFatal(exec.LookPath("git"))(t), Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"},
	}
}

// A gitHost serves real repositories over HTTP on loopback. What is under /renamed has moved to /acme.
type gitHost struct {
	*sandbox
	url string
}

func startGitHost(t *testing.T) *gitHost {
	s := newSandbox(t)
	backend := gitBackend(t, s.dir)
	return &gitHost{s, "http://" + serveOnLoopback(t, func(w http.ResponseWriter, req *http.Request) {
		if rest, moved := strings.CutPrefix(req.RequestURI, "/renamed/"); moved {
			http.Redirect(w, req, "/acme/"+rest, http.StatusMovedPermanently)
		} else {
			backend.ServeHTTP(w, req)
		}
	})}
}

// release makes a commit, points an annotated tag at it and returns the commit.
func (h *gitHost) release(repository, tag string) string {
	h.t.Helper()
	h.run(0, "git", "init", "--quiet", "--initial-branch=main", repository)
	h.run(0, "git", "-C", repository, "commit", "--quiet", "--allow-empty", "--message="+repository+" "+tag)
	h.run(0, "git", "-C", repository, "tag", "--force", "--annotate", "--message=release", tag)
	return strings.TrimSpace(h.run(0, "git", "-C", repository, "rev-parse", "HEAD").stdout)
}

// newOnlineSandbox returns a sandbox whose only credentials are its own, and whose actions are on a given server.
func newOnlineSandbox(t *testing.T, actions string) *sandbox {
	s := newSandbox(t)
	s.env = append(s.env, "LOCKCHECK_ALLOW_PRIVATE_HOSTS=true", "GITHUB_SERVER_URL="+actions, "no_proxy=127.0.0.1",
		"HOME="+t.TempDir(), "DOCKER_CONFIG="+s.path(".docker"),
		// An action that the server lacks is looked for on github.com, for which it stands in too.
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url."+actions+"/.insteadOf", "GIT_CONFIG_VALUE_0=https://github.com/")
	return s
}
