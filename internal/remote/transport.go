package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"
)

// defaultRest is how long a server is left alone after silence, or after a 429 that gives no time.
const defaultRest = time.Minute

// A transport makes every HTTP request, redirects and requests for tokens included.
type transport struct {
	guard           guard
	patience        time.Duration
	agent           string
	direct, proxied *http.Transport
	resting         sync.Map // origin → rest
}

// A rest is a time for which a server is asked nothing. Questions fail at once rather than wait.
type rest struct {
	until  time.Time
	reason error
}

func newTransport(g guard, options Options) *transport {
	// Zenodo asks for this form, and may block a client that it cannot identify.
	agent := "lockcheck/" + cmp.Or(options.Version, "0") + " (+https://github.com/lockcheck/lockcheck)"
	t := &transport{guard: g, patience: options.Patience, agent: agent}
	// Bodies are hashed, so they must arrive as they are stored.
	t.direct = &http.Transport{ForceAttemptHTTP2: true, DisableCompression: true, MaxIdleConnsPerHost: maxConcurrent}
	t.proxied = t.direct.Clone()
	t.direct.DialContext = (&net.Dialer{Control: g.control}).DialContext
	t.proxied.Proxy = http.ProxyFromEnvironment // the user chose the proxy, so it may be private
	return t
}

func origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

func isProxied(u *url.URL) bool {
	proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: u}) // the transport reports a bad setting
	return proxy != nil
}

// rested returns why a server is not to be asked now, or nil.
func (t *transport) rested(u *url.URL) error {
	if r, ok := t.resting.Load(origin(u)); ok && time.Now().Before(r.(rest).until) {
		return r.(rest).reason
	}
	return nil
}

func (t *transport) rest(u *url.URL, until time.Time, reason error) error {
	t.resting.Store(origin(u), rest{until, reason})
	return reason
}

func (t *transport) silence(u *url.URL) error { return silentFor(u, t.patience) }

func silentFor(u *url.URL, patience time.Duration) error {
	return withheld(fmt.Sprintf("%s was silent for %s", u.Host, patience))
}

func (t *transport) limited(u *url.URL, header http.Header) error {
	return t.rest(u, retryTime(header, time.Now()), withheld(u.Host+" has had too many requests; try again later"))
}

// RoundTrip implements [http.RoundTripper].
func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := cmp.Or(checkRedirect(req), t.rested(req.URL)); err != nil {
		return nil, err
	}
	silent := t.silence(req.URL)
	ctx, cancel := context.WithCancelCause(req.Context())
	body := &watchedBody{ctx: ctx, cancel: cancel, patience: t.patience, timer: time.AfterFunc(t.patience, func() { cancel(silent) })}
	resp, err := t.send(req.Clone(ctx))
	if err != nil {
		defer body.stop()
		if errors.Is(context.Cause(ctx), silent) {
			return nil, t.rest(req.URL, time.Now().Add(defaultRest), silent)
		}
		return nil, err
	}
	body.ReadCloser, resp.Body = resp.Body, body
	if resp.StatusCode == http.StatusTooManyRequests ||
		resp.StatusCode == http.StatusForbidden && resp.Header.Get("X-RateLimit-Remaining") == "0" {
		resp.Body.Close()
		return nil, t.limited(req.URL, resp.Header)
	}
	return resp, nil
}

func (t *transport) send(req *http.Request) (*http.Response, error) {
	req.Header.Set("User-Agent", t.agent)
	if !isProxied(req.URL) {
		return t.direct.RoundTrip(req)
	}
	if _, err := t.guard.resolve(req.Context(), req.URL.Hostname(), true); err != nil {
		return nil, err
	}
	return t.proxied.RoundTrip(req)
}

// retryTime reads when a server wants to be asked again.
func retryTime(header http.Header, now time.Time) time.Time {
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return now.Add(time.Duration(seconds) * time.Second)
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return date
	}
	if unix, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && unix > now.Unix() {
		return time.Unix(unix, 0)
	}
	return now.Add(defaultRest)
}

// A watchedBody ends its request if the server stays silent.
type watchedBody struct {
	io.ReadCloser
	ctx      context.Context
	cancel   context.CancelCauseFunc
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
	b.cancel(nil)
}
