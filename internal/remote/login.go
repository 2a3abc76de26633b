package remote

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	registry "github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// An account is what the user has for a registry.
type account struct {
	authn.Authenticator
	// unread is why the user's credentials could not be had. A public image needs none.
	unread error
}

func accountFor(ctx context.Context, repository name.Repository) account {
	credentials, err := authn.Resolve(ctx, authn.DefaultKeychain, repository)
	if err != nil {
		return account{authn.Anonymous, err}
	}
	return account{Authenticator: credentials}
}

// login meets a challenge, and returns a transport that sends the result to the registry and to no other host.
func (c *Client) login(ctx context.Context, to name.Registry, as authn.Authenticator, challenge *registry.Challenge, scope string) (http.RoundTripper, error) {
	if strings.EqualFold(challenge.Scheme, "bearer") {
		token, err := c.token(ctx, as, challenge, scope)
		if failure, ok := errors.AsType[*registry.Error](err); ok && isDenial(failure.StatusCode) && as != authn.Anonymous {
			token, err = c.token(ctx, authn.Anonymous, challenge, scope) // a login that has lapsed does not close a public image
		}
		if err != nil {
			return nil, err
		}
		as = &authn.Bearer{Token: token}
	}
	return registry.FromToken(to, as, c.transport, &registry.Challenge{}, nil)
}

func (c *Client) token(ctx context.Context, as authn.Authenticator, challenge *registry.Challenge, scope string) (string, error) {
	credentials, err := authn.Authorization(ctx, as)
	if err != nil {
		return "", err
	}
	if credentials.RegistryToken != "" {
		return credentials.RegistryToken, nil
	}
	realm, err := url.Parse(challenge.Parameters["realm"])
	if err != nil {
		return "", err
	}
	// The library refuses a token service at a private address, unless that is the registry that it
	// is told of. Which addresses may be dialled is for the guard to say, so it is told of the service.
	service, err := name.NewRegistry(realm.Host)
	if err != nil {
		return "", err
	}
	token, err := registry.Exchange(ctx, service, as, c.transport, []string{scope}, challenge)
	if err != nil {
		return "", err
	}
	return cmp.Or(token.AccessToken, token.Token), nil
}

// loginAgain meets the challenge in a 401, and repeats the request that got it. A token may have
// expired, and some registries ask for a login only at this point or after a redirect.
func (c *Client) loginAgain(ctx context.Context, denial *http.Response, repository name.Repository, as authn.Authenticator) (*http.Response, error) {
	denied := denial.Request
	to, err := name.NewRegistry(denied.URL.Host)
	if err != nil {
		return nil, err
	}
	if to.RegistryStr() != repository.RegistryStr() {
		as = authn.Anonymous
	}
	challenge, err := registry.Ping(ctx, to, replay{denial})
	if err != nil {
		return nil, err
	}
	session, err := c.login(ctx, to, as, challenge, cmp.Or(challenge.Parameters["scope"], repository.Scope(registry.PullScope)))
	if err != nil {
		return nil, err
	}
	return sendForManifest(ctx, session, denied.Method, denied.URL.String())
}

// A replay answers every request alike. The library parses a challenge only as the answer to a ping.
type replay struct{ answer *http.Response }

func (r replay) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: r.answer.StatusCode, Header: r.answer.Header, Request: r.answer.Request, Body: http.NoBody}, nil
}

func isDenial(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}
