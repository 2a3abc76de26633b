package remote

import (
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"
)

// A setback is a failure that may pass, so that the request is worth making again.
type setback struct {
	reason string
	// limit says that the server wants fewer requests, and wait how long a pause it asks for, if it says.
	limit bool
	wait  time.Duration
}

func (s *setback) Error() string { return s.reason }

// setbackOf returns the setback that a server's status stands for, or nil.
func setbackOf(host string, status int, header http.Header) *setback {
	wait, stated := statedWait(header)
	switch {
	case status == http.StatusTooManyRequests,
		status == http.StatusForbidden && header.Get("X-RateLimit-Remaining") == "0":
		return &setback{reason: host + " has had too many requests", limit: true, wait: wait}
	case status == http.StatusServiceUnavailable && stated && header.Get("Retry-After") != "":
		return &setback{reason: statusError(host, status).Error(), limit: true, wait: wait}
	case status == http.StatusInternalServerError, status == http.StatusBadGateway, status == http.StatusServiceUnavailable,
		status == http.StatusGatewayTimeout:
		return &setback{reason: statusError(host, status).Error()}
	}
	return nil
}

func brokenBy(host string) *setback { return &setback{reason: host + " broke off the connection"} }

// isBroken reports whether a connection was made, and then reset or closed too early.
func isBroken(err error) bool {
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Op == "read" || failure.Op == "write"
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// statedWait reads how long a server wants to be left alone.
func statedWait(header http.Header) (wait time.Duration, stated bool) {
	now, err := http.ParseTime(header.Get("Date")) // its clock may differ from ours
	if err != nil {
		now = time.Now()
	}
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(date.Sub(now), 0), true
	}
	if unix, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && unix > now.Unix() {
		return time.Unix(unix, 0).Sub(now), true
	}
	return 0, false
}
