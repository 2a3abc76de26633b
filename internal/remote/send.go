package remote

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

const (
	// patiencePerCall is how long a server may work on a call in silence, as a multiple of the
	// patience. It may have a large upload to store before it answers.
	patiencePerCall = 40
	maxAnswer       = 32 << 20
)

// A Call is a request that the user makes in their own name, and that may change something.
type Call struct {
	Method, URL string
	// Token goes to the URL's origin and nowhere else, since a call follows no redirect.
	Token string
	// Body, unless nil, has Size bytes of a content type. It is streamed.
	Body io.Reader
	Size int64
	Type string
}

// An Answer is what a server said to a call, whatever its status.
type Answer struct {
	Status int
	Body   []byte
	// RetryAt is when to ask again after a 429.
	RetryAt time.Time
}

// Send makes a call, once. After an error, the server may or may not have carried it out.
func (c *Client) Send(ctx context.Context, call Call) (Answer, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	req, err := http.NewRequestWithContext(ctx, call.Method, call.URL, nil)
	if err != nil {
		return Answer{}, plain(err)
	}
	if req.URL.Scheme != "https" && !isLoopback(req.URL) {
		return Answer{}, withheld("a token is sent only over https, which " + origin(req.URL) + " is not")
	}
	patience := patiencePerCall * c.options.Patience
	silence := time.AfterFunc(patience, func() { cancel(silentFor(req.URL, patience)) })
	defer silence.Stop()
	req.Header.Set("Authorization", "Bearer "+call.Token)
	if call.Body != nil {
		req.Header.Set("Content-Type", call.Type)
		req.Body, req.ContentLength = io.NopCloser(watchedUpload{call.Body, silence, patience}), call.Size
	}
	resp, err := c.transport.send(req)
	if err != nil {
		return Answer{}, causeOf(ctx, err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
	wait, stated := statedWait(resp.Header)
	if !stated {
		wait = time.Minute
	}
	return Answer{Status: resp.StatusCode, Body: body, RetryAt: time.Now().Add(wait)}, causeOf(ctx, err)
}

func isLoopback(u *url.URL) bool {
	addr, _ := netip.ParseAddr(u.Hostname()) // a name gives the zero address
	return addr.IsLoopback() || u.Hostname() == "localhost"
}

// causeOf replaces the error of a call that was given up by the reason for that.
func causeOf(ctx context.Context, err error) error {
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return context.Cause(ctx)
	}
	return plain(err)
}

// A watchedUpload counts a server that takes bytes as one that is not silent.
type watchedUpload struct {
	io.Reader
	silence  *time.Timer
	patience time.Duration
}

func (u watchedUpload) Read(p []byte) (int, error) {
	u.silence.Reset(u.patience)
	return u.Reader.Read(p)
}
