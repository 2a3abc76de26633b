package remote

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var served = "sha256:" + strings.Repeat("d", 64)

// tokenRegistry starts a registry that lets anyone greet it, and its token service on another port.
// Anyone gets a token for the image open, and nobody for another, or with a password.
func tokenRegistry(t *testing.T) string {
	t.Helper()
	service, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || r.FormValue("scope") != "repository:open:pull" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"access_token": "ticket"}`)
	})
	url, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Docker-Content-Digest", served)
		if r.URL.Path != "/v2/" && r.Header.Get("Authorization") != "Bearer ticket" {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm=%q,scope="repository:%s:pull"`, service, strings.Split(r.URL.Path, "/")[2]))
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	return strings.TrimPrefix(url, "http://")
}

func configureDocker(t *testing.T, config string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(os.Getenv("DOCKER_CONFIG"), "config.json"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
}

func wantDigest(t *testing.T, image string) {
	t.Helper()
	if digest, err := local().Digest(t.Context(), image); digest != served {
		t.Errorf("%s gives %q, %v", image, digest, err)
	}
}

func TestALateChallengeIsMet(t *testing.T) {
	host := tokenRegistry(t)
	wantDigest(t, host+"/open:1")
	_, err := local().Digest(t.Context(), host+"/closed:1")
	wantError(t, err, "docker login "+host)
	_, err = allowing(t, host).Digest(t.Context(), host+"/open:1")
	wantError(t, err, "--allow-host 127.0.0.1:") // the token service is a host of its own
}

func TestAFrontsPasswordGoesNoFurther(t *testing.T) {
	var leaked bool
	service, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		leaked = leaked || strings.HasPrefix(r.Header.Get("Authorization"), "Basic")
		if w.Header().Set("Docker-Content-Digest", served); r.URL.Path == "/token" {
			fmt.Fprint(w, `{"token": "ticket"}`)
		} else if r.Header.Get("Authorization") != "Bearer ticket" {
			w.Header().Set("WWW-Authenticate", `Bearer realm="http://`+r.Host+`/token"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	front, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v2/" {
			http.Redirect(w, r, service+r.URL.Path, http.StatusTemporaryRedirect)
		}
	})
	front = strings.TrimPrefix(front, "http://")
	configureDocker(t, fmt.Sprintf(`{"auths": {%q: {"username": "tester", "password": "opensesame"}}}`, front))
	if wantDigest(t, front+"/open:1"); leaked {
		t.Error("the password followed the redirect")
	}
}

func TestAPublicImageNeedsNoWorkingLogin(t *testing.T) {
	host := tokenRegistry(t)
	configureDocker(t, fmt.Sprintf(`{"auths": {%q: {"username": "tester", "password": "lapsed"}}}`, host))
	wantDigest(t, host+"/open:1")
	configureDocker(t, `{"credsStore": "not-installed"}`)
	wantDigest(t, host+"/open:1")
	_, err := local().Digest(t.Context(), host+"/closed:1")
	wantError(t, err, "docker-credential-not-installed")
}
