package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// maxResumes is how often a download that broke off or stalled is taken up again.
const maxResumes = 5

// Get implements [engine.Remote].
func (c *Client) Get(ctx context.Context, r engine.Request) ([]byte, error) {
	return ask(ctx, c, question{"document", fmt.Sprint(r)}, func(ctx context.Context) ([]byte, error) {
		var body bytes.Buffer
		if err := (&download{Request: r, through: c.transport, to: &body}).attempt(ctx); err != nil {
			return nil, err
		}
		return body.Bytes(), nil
	})
}

// Download implements [engine.Remote].
func (c *Client) Download(ctx context.Context, r engine.Request, w io.Writer) error {
	d := download{Request: r, through: c.transport.unhurried(), to: w}
	return c.inTurn(ctx, func() error {
		for resumes := 0; ; resumes++ {
			before := d.Offset
			err := d.attempt(ctx)
			hopeless := errors.Is(err, engine.ErrTooLarge) || d.failed != nil || d.Offset == before && !isBroken(err)
			if err == nil || hopeless || resumes == maxResumes {
				return err
			}
		}
	})
}

// A download keeps its Offset at the number of bytes that the caller has.
type download struct {
	engine.Request
	through *transport
	to      io.Writer
	// version is the ETag of what was received so far, and failed the error of the caller's writer.
	version string
	failed  error
}

func (d *download) Write(p []byte) (n int, err error) {
	if int64(len(p)) > d.limit()-d.Offset {
		return 0, d.tooLarge()
	}
	n, d.failed = d.to.Write(p)
	d.Offset += int64(n)
	return n, d.failed
}

func (d *download) limit() int64 { return cmp.Or(d.Limit, engine.DefaultLimit) }

func (d *download) tooLarge() error {
	return fmt.Errorf("%w of %d bytes", engine.ErrTooLarge, d.limit())
}

func (d *download) attempt(ctx context.Context) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, d.URL, nil)
	if err != nil {
		return plain(err)
	}
	req.URL.User = nil // the question is whether anyone can get it
	if d.Offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", d.Offset))
	}
	resp, err := do(d.through, req, d.Origins)
	if err != nil {
		return err
	}
	defer resp.Body.Close()

	var start int64
	switch span := resp.Header.Get("Content-Range"); {
	case resp.StatusCode == http.StatusOK:
	case resp.StatusCode == http.StatusPartialContent && strings.HasPrefix(span, fmt.Sprintf("bytes %d-", d.Offset)):
		start = d.Offset
	case resp.StatusCode == http.StatusRequestedRangeNotSatisfiable && span == fmt.Sprintf("bytes */%d", d.Offset):
		return nil // the caller has it all
	case resp.StatusCode == http.StatusForbidden:
		return forbidden(resp)
	default:
		return statusError(resp.Request.URL.Host, resp.StatusCode)
	}
	if resp.ContentLength > d.limit()-start {
		return d.tooLarge()
	}
	version := resp.Header.Get("ETag")
	if d.version = cmp.Or(d.version, version); version != d.version {
		return fmt.Errorf("the file on %s changed during the download", req.URL.Host)
	}
	// A server that knows no ranges starts again from the beginning.
	if _, err := io.CopyN(io.Discard, resp.Body, d.Offset-start); err != nil {
		return err
	}
	_, err = io.Copy(d, resp.Body)
	return err
}
