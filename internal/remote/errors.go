package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/lockcheck/lockcheck/engine"
)

// A withheld error says why the client itself did not make a request, or gave it up.
type withheld string

func (w withheld) Error() string { return string(w) }

// plain drops the layers of an error that only repeat the address, with whatever secret it holds.
func plain(err error) error {
	if reason, ok := errors.AsType[withheld](err); ok {
		return reason
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

func statusError(host string, status int) error {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusGone:
		return &engine.Refusal{Host: host, Status: status}
	}
	return fmt.Errorf("%s answered %d %s", host, status, http.StatusText(status))
}

// An unexplained refusal is a 403 without an API's JSON, such as the page of a firewall in front of it.
type unexplained struct{ error }

func (u unexplained) Unwrap() error { return u.error }

// Unexplained lets a caller that knows the server tell it from other refusals.
func (unexplained) Unexplained() {}

func forbidden(resp *http.Response) error {
	refusal := statusError(resp.Request.URL.Host, resp.StatusCode)
	var body struct{ Status int }
	if json.NewDecoder(io.LimitReader(resp.Body, 64<<10)).Decode(&body) != nil || body.Status != resp.StatusCode {
		return unexplained{refusal}
	}
	return refusal
}
