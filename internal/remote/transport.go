package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// A transport makes every HTTP request, redirects and requests for tokens included.
type transport struct {
	guard    *guard
	progress *progress
	// patience is how long a server may be silent, and limit, unless zero, how long its whole answer may take.
	patience, limit time.Duration
	agent           string
	direct, proxied http.RoundTripper
	servers         *sync.Map // origin → *server
}

func newTransport(g *guard, p *progress, options Options) *transport {
	// Bodies are hashed, so they must arrive as they are stored.
	direct := &http.Transport{ForceAttemptHTTP2: true, DisableCompression: true, MaxIdleConnsPerHost: maxConcurrent}
	proxied := direct.Clone()
	direct.DialContext = g.dial
	proxied.Proxy = http.ProxyFromEnvironment // the user chose the proxy, so it may be private
	return &transport{
		guard: g, progress: p, patience: options.Patience, limit: patiencePerAnswer * options.Patience,
		// Zenodo asks for this form, and may block a client that it cannot identify.
		agent:  "lockcheck/" + cmp.Or(options.Version, "0") + " (+https://github.com/lockcheck/lockcheck)",
		direct: direct, proxied: proxied, servers: &sync.Map{},
	}
}

// unhurried returns the transport for a download, which may take as long as bytes keep coming.
func (t transport) unhurried() *transport {
	t.limit = 0
	return &t
}

func (t *transport) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	if t.limit == 0 {
		return ctx, func() {}
	}
	return context.WithTimeoutCause(ctx, t.limit, withheld(fmt.Sprintf("the answer took more than %s", t.limit)))
}

func origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

func isProxied(u *url.URL) bool {
	proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: u}) // the transport reports a bad setting
	return proxy != nil
}

func (t *transport) server(u *url.URL) *server {
	s, _ := t.servers.LoadOrStore(origin(u), newServer(t.progress))
	return s.(*server)
}

func silentFor(u *url.URL, patience time.Duration) error {
	return withheld(fmt.Sprintf("%s was silent for %s", u.Host, patience))
}

// RoundTrip implements [http.RoundTripper].
func (t *transport) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	if err := checkRedirect(req); err != nil {
		return nil, err
	}
	err = t.server(req.URL).request(req.Context(), func() (err error) {
		resp, err = t.try(req) //nolint:bodyclose // the caller closes it
		return err
	})
	return resp, err
}

// try makes a request once. It returns a [setback] only if that may safely be done again.
func (t *transport) try(req *http.Request) (*http.Response, error) {
	harmless := req.Method == http.MethodGet || req.Method == http.MethodHead
	resp, err := t.watch(req)
	if harmless && isBroken(err) {
		return nil, brokenBy(req.URL.Host)
	} else if err != nil {
		return nil, err
	}
	undone := resp.StatusCode == http.StatusTooManyRequests && req.GetBody != nil // a 429 says that nothing was done
	if failure := setbackOf(req.URL.Host, resp.StatusCode, resp.Header); failure != nil && (harmless || undone) {
		resp.Body.Close()
		return nil, failure
	}
	return resp, nil
}

// watch sends a copy of a request, and ends it if the server is silent or too slow.
func (t *transport) watch(req *http.Request) (resp *http.Response, err error) {
	silent := silentFor(req.URL, t.patience)
	ctx, release := t.bound(req.Context())
	ctx, cancel := context.WithCancelCause(ctx)
	body := &watchedBody{
		ctx: ctx, cancel: func() { cancel(nil); release() },
		patience: t.patience, timer: time.AfterFunc(t.patience, func() { cancel(silent) }),
	}
	if req = req.Clone(ctx); req.GetBody != nil {
		req.Body, err = req.GetBody()
	}
	if err == nil {
		resp, err = t.send(req)
	}
	if err != nil {
		defer body.stop()
		if errors.Is(context.Cause(ctx), silent) {
			return nil, t.server(req.URL).throttle.giveUp(silent)
		}
		return nil, err
	}
	body.ReadCloser, resp.Body = resp.Body, body
	return resp, nil
}

func (t *transport) send(req *http.Request) (*http.Response, error) {
	req.Header.Set("User-Agent", t.agent)
	if !isProxied(req.URL) {
		return t.direct.RoundTrip(req)
	}
	if _, err := t.guard.admit(req.Context(), req.URL, true); err != nil {
		return nil, err
	}
	return t.proxied.RoundTrip(req)
}

// A watchedBody ends its request if the server stays silent.
type watchedBody struct {
	io.ReadCloser
	ctx      context.Context
	cancel   func()
	timer    *time.Timer
	patience time.Duration
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.patience)
	n, err := b.ReadCloser.Read(p)
	b.timer.Stop() // a slow reader is not the server's fault
	if err != nil && !errors.Is(err, io.EOF) && b.ctx.Err() != nil {
		err = context.Cause(b.ctx)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.stop()
	return b.ReadCloser.Close()
}

func (b *watchedBody) stop() {
	b.timer.Stop()
	b.cancel()
}
