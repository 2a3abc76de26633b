package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Refs implements [engine.Remote].
func (c *Client) Refs(ctx context.Context, repository engine.Repository) (engine.Refs, error) {
	g := gitCall{client: c, anonymous: repository.Anonymous}
	if repository.OnGitLab {
		server, err := c.gitLab(ctx)
		if err != nil {
			return nil, err
		}
		repository.Address = server + repository.Address + ".git"
	}
	command, patterns := []string{"ls-remote", "--heads", "--tags"}, []string(nil)
	if repository.Head {
		command, patterns = command[:1], []string{"HEAD"}
	}
	return atHome(repository, func(address string) (engine.Refs, error) {
		return ask(ctx, c, question{fmt.Sprint("refs ", g.anonymous, patterns), address}, func(ctx context.Context) (engine.Refs, error) {
			listing, err := g.contact(ctx, command, address, patterns...)
			if err != nil {
				return nil, err
			}
			return parseRefs(listing), nil
		})
	})
}

var errRedirected = errors.New("the server redirects git to another address")

const discovery = "/info/refs"

func (c *Client) redirected(ctx context.Context, address string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(address, "/")+discovery+"?service=git-upload-pack", nil)
	if err != nil {
		return "", plain(err)
	}
	req.URL.User = nil
	resp, err := do(c.transport, req, nil)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	end := resp.Request.URL
	return origin(end) + strings.TrimSuffix(end.EscapedPath(), discovery), nil
}

// contact runs a command that takes an address, and then any further operands.
func (g gitCall) contact(ctx context.Context, command []string, address string, operands ...string) (string, error) {
	output, err := g.contactDirectly(ctx, command, address, operands)
	if !errors.Is(err, errRedirected) {
		return output, err
	}
	// git would follow a redirect unchecked, so the client finds out where it ends.
	if address, err = g.client.redirected(ctx, address); err != nil {
		return "", err
	}
	return g.contactDirectly(ctx, command, address, operands)
}

func (g gitCall) contactDirectly(ctx context.Context, command []string, address string, operands []string) (output string, err error) {
	target, err := parseGitAddress(address)
	if err != nil {
		return "", err
	}
	if g.anonymous && !isHTTP(target) {
		return "", errors.New("only an http or https address can be read anonymously")
	} else if g.anonymous {
		target.User = nil
		address = target.String()
	}
	// The user's own url.*.insteadOf may lead anywhere, as a proxy may.
	rewritten, err := g.run(ctx, "ls-remote", "--get-url", "--", address)
	if err != nil {
		return "", err
	}
	var addrs []netip.Addr
	if strings.TrimSpace(rewritten) == address {
		if addrs, err = g.client.guard.admit(ctx, target, g.isProxied(ctx, target)); err != nil {
			return "", err
		}
	}
	silence := strconv.Itoa(max(int(g.client.options.Patience/time.Second), 1))
	args := []string{"-c", "http.followRedirects=false", "-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=" + silence}
	if _, err := netip.ParseAddr(target.Hostname()); err != nil && len(addrs) > 0 && isHTTP(target) {
		args = append(args, "-c", "http.curloptResolve="+resolution(target, addrs))
	}
	args = slices.Concat(args, command, []string{"--", address}, operands)
	server := g.client.transport.server(target)
	err = server.request(ctx, func() (err error) {
		var thrifty []string
		if server.throttle.limited() {
			thrifty = []string{"-c", "protocol.version=0"} // it lists the refs in one request, where version 2 takes two
		}
		output, err = g.run(ctx, append(thrifty, args...)...)
		return g.client.gitError(target, err)
	})
	return output, err
}

// isProxied reports whether git will go through a proxy, of which it knows more sources than Go does.
func (g gitCall) isProxied(ctx context.Context, target *url.URL) bool {
	if !isHTTP(target) {
		return false
	}
	if proxy, err := g.run(ctx, "config", "--get-urlmatch", "http.proxy", origin(target)+target.EscapedPath()); err == nil {
		return strings.TrimSpace(proxy) != "" // an empty one turns off that of the environment
	}
	return isProxied(target) || cmp.Or(os.Getenv("all_proxy"), os.Getenv("ALL_PROXY")) != ""
}

// gitError turns a failure of git into the error that the transport gives for the same answer.
func (c *Client) gitError(target *url.URL, err error) error {
	failure, ok := errors.AsType[*gitFailure](err)
	if !ok {
		return err
	}
	if passing := setbackOf(target.Host, failure.status, failure.header); passing != nil {
		return passing
	}
	switch {
	case !isHTTP(target):
		return err
	case failure.says("Operation too slow"):
		return c.transport.server(target).throttle.giveUp(silentFor(target, c.options.Patience))
	case failure.says("Connection reset", "Connection was reset", "Empty reply from server", "transfer closed with", "non-properly terminated"):
		return brokenBy(target.Host)
	case failure.says("CONNECT"): // the status is the proxy's, and says nothing about the repository
		return err
	case failure.status/100 == 3:
		return errRedirected
	case failure.status >= http.StatusBadRequest:
		return statusError(target.Host, failure.status)
	}
	return err
}

func parseRefs(listing string) engine.Refs {
	refs := engine.Refs{}
	for line := range strings.Lines(listing) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if name, peeled := strings.CutSuffix(name, "^{}"); peeled && model.IsCommit(id) {
			refs[name] = engine.Ref{Commit: id, Object: refs[name].Object}
		} else if model.IsCommit(id) {
			refs[name] = engine.Ref{Commit: id, Object: id}
		}
	}
	return refs
}
