package remote

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	registry "github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
)

const (
	// maxManifest is the size that the distribution specification asks clients to accept.
	maxManifest = 4 << 20
	// manifestTypes has the indexes too, or a registry would answer with the image of one platform.
	manifestTypes = "application/vnd.oci.image.index.v1+json, application/vnd.docker.distribution.manifest.list.v2+json, " +
		"application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json"
)

// Digest implements [engine.Remote].
func (c *Client) Digest(ctx context.Context, reference string) (string, error) {
	sum, err := ask(ctx, c, question{"digest", reference}, func(ctx context.Context) (string, error) {
		resp, err := c.requestManifest(ctx, http.MethodHead, reference)
		if err != nil {
			return "", err
		}
		defer resp.Body.Close()
		switch sum := resp.Header.Get("Docker-Content-Digest"); {
		case resp.StatusCode == http.StatusOK && image.DigestFault(sum, "sha256") == "":
			return sum, nil
		case resp.StatusCode == http.StatusOK, resp.StatusCode == http.StatusNotFound, resp.StatusCode == http.StatusMethodNotAllowed:
			return "", nil // only a body can tell
		}
		return "", registryError(resp)
	})
	if sum != "" || err != nil {
		return sum, err
	}
	manifest, err := c.Manifest(ctx, reference)
	if err != nil {
		return "", err
	}
	return manifest.Digest, nil
}

// Manifest implements [engine.Remote].
func (c *Client) Manifest(ctx context.Context, reference string) (*engine.Manifest, error) {
	return ask(ctx, c, question{"manifest", reference}, func(ctx context.Context) (*engine.Manifest, error) {
		resp, err := c.requestManifest(ctx, http.MethodGet, reference)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			return nil, registryError(resp)
		}
		body, err := io.ReadAll(io.LimitReader(resp.Body, maxManifest))
		if err != nil {
			return nil, err
		}
		manifest, ok := parseManifest(body)
		if _, wanted, _ := strings.Cut(reference, "@"); !ok || wanted != "" && wanted != manifest.Digest {
			return nil, fmt.Errorf("what %s sent is not the manifest that was asked for", resp.Request.URL.Host)
		}
		return manifest, nil
	})
}

func parseManifest(body []byte) (*engine.Manifest, bool) {
	var index struct {
		SchemaVersion int
		Manifests     []struct {
			Digest   string
			Platform struct{ OS, Architecture, Variant string }
		}
	}
	if json.Unmarshal(body, &index) != nil || index.SchemaVersion != 2 {
		return nil, false
	}
	manifest := &engine.Manifest{Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(body))}
	for _, child := range index.Manifests {
		// Attestations are listed as the platform unknown/unknown.
		if p := child.Platform; cmp.Or(p.OS, "unknown") != "unknown" && p.Architecture != "" && image.DigestFault(child.Digest, "sha256") == "" {
			manifest.Children = append(manifest.Children, engine.Child{Platform: path.Join(p.OS, p.Architecture, p.Variant), Digest: child.Digest})
		}
	}
	return manifest, true
}

func (c *Client) requestManifest(ctx context.Context, method, reference string) (*http.Response, error) {
	ref, err := name.ParseReference(reference)
	if err != nil {
		return nil, err
	}
	repository := ref.Context()
	user, _ := once(&c.answers, question{"account", repository.Name()}, func() (account, error) { return accountFor(ctx, repository), nil })
	resp, err := c.requestAs(ctx, user.Authenticator, method, ref)
	if err == nil && isDenial(resp.StatusCode) {
		resp.Body.Close()
		err = &registry.Error{StatusCode: resp.StatusCode}
	}
	if failure, ok := errors.AsType[*registry.Error](err); ok && isDenial(failure.StatusCode) && user.unread != nil {
		return nil, fmt.Errorf("%w, and your Docker credentials could not be read: %w", statusError(repository.RegistryStr(), failure.StatusCode), user.unread)
	}
	return resp, explain(repository.RegistryStr(), err)
}

func (c *Client) requestAs(ctx context.Context, as authn.Authenticator, method string, ref name.Reference) (*http.Response, error) {
	repository := ref.Context()
	greeting, err := once(&c.answers, question{"greeting", repository.RegistryStr()}, func() (*registry.Challenge, error) {
		return registry.Ping(ctx, repository.Registry, c.transport)
	})
	if err != nil {
		return nil, err
	}
	session, err := once(&c.answers, question{"session", repository.Name()}, func() (http.RoundTripper, error) {
		return c.login(ctx, repository.Registry, as, greeting, repository.Scope(registry.PullScope))
	})
	if err != nil {
		return nil, err
	}
	scheme := "https"
	if greeting.Insecure {
		scheme = repository.Scheme()
	}
	address := fmt.Sprintf("%s://%s/v2/%s/manifests/%s", scheme, repository.RegistryStr(), repository.RepositoryStr(), ref.Identifier())
	resp, err := sendForManifest(ctx, session, method, address)
	if err != nil || resp.StatusCode != http.StatusUnauthorized || !strings.Contains(strings.ToLower(resp.Header.Get("WWW-Authenticate")), "bearer") {
		return resp, err
	}
	resp.Body.Close()
	return c.loginAgain(ctx, resp, repository, as)
}

func sendForManifest(ctx context.Context, session http.RoundTripper, method, address string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", manifestTypes)
	return do(session, req, nil)
}

// registryError believes that something is absent only from a server that says so as a registry does.
func registryError(resp *http.Response) error {
	resp.Body = io.NopCloser(io.LimitReader(resp.Body, maxManifest))
	return explain(resp.Request.URL.Host, registry.CheckError(resp, http.StatusOK))
}

func explain(host string, err error) error {
	failure, ok := errors.AsType[*registry.Error](err)
	switch {
	case !ok, errors.As(err, new(withheld)): // after https, a local registry is tried over http, and both errors are there
		return plain(err)
	case isDenial(failure.StatusCode):
		return fmt.Errorf("%w; if the image exists, run `docker login %s`", statusError(host, failure.StatusCode), host)
	case failure.StatusCode == http.StatusNotFound && len(failure.Errors) == 0:
		return fmt.Errorf("%s answered 404, but not as a registry does", host)
	}
	return statusError(host, failure.StatusCode)
}
