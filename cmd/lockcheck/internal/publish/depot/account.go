// Package depot makes deposits on Zenodo, in such a way that any run can be cut short and taken up again.
package depot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/lockcheck/lockcheck/internal/remote"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
)

// TokenVariable holds the user's access token.
const TokenVariable = "ZENODO_TOKEN"

// An Account is the user on one service. Only it knows the token.
type Account struct {
	Service vaibify.Service

	address, token string
	client         *remote.Client
	say            func(format string, args ...any)
}

// NewAccount takes the token from the environment. It asks nothing yet.
func NewAccount(service vaibify.Service, client *remote.Client, say func(format string, args ...any)) (*Account, error) {
	a := &Account{Service: service, address: zenodo.Address(service), token: strings.TrimSpace(os.Getenv(TokenVariable)), client: client, say: say}
	if a.token == "" {
		return nil, fmt.Errorf("%s is not set\n%s", TokenVariable, a.tokenHelp())
	} else if strings.ContainsFunc(a.token, func(c rune) bool { return c <= ' ' || c > unicode.MaxASCII }) {
		return nil, fmt.Errorf("%s holds a space or another character that no token has; set it to the token alone", TokenVariable)
	}
	return a, nil
}

func (a *Account) tokenHelp() string {
	return fmt.Sprintf("set %s to a token from %s/account/settings/applications/tokens/new/ with the scopes deposit:write and deposit:actions",
		TokenVariable, a.address)
}

// A rejection is an answer that says no.
type rejection struct {
	status int
	text   string
}

func (r *rejection) Error() string { return r.text }

// statusOf returns the status of a rejection, and 0 for any other error.
func statusOf(err error) int {
	if r, ok := errors.AsType[*rejection](err); ok {
		return r.status
	}
	return 0
}

// IsGone reports whether an error says that there is no such deposition.
func IsGone(err error) bool {
	return statusOf(err) == http.StatusNotFound || statusOf(err) == http.StatusGone
}

// IsForbidden reports whether an error says that a deposition is not the user's.
func IsForbidden(err error) bool { return statusOf(err) == http.StatusForbidden }

// A request is a call whose body, if it has one, can be read more than once.
type request struct {
	remote.Call
	open func() (io.ReadCloser, error)
}

// depositions returns a request for the list of depositions, or for something below it.
func (a *Account) depositions(method, below string) request {
	return request{Call: remote.Call{Method: method, URL: a.address + "/api/deposit/depositions" + below}}
}

func (r request) with(metadata Metadata) request {
	data, _ := json.Marshal(struct { // its values were read as JSON
		Metadata Metadata `json:"metadata"`
	}{metadata})
	r.Type, r.Size = "application/json", int64(len(data))
	r.open = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	return r
}

// ask makes a request, and decodes the answer. It waits out a rate limit, which says that nothing was done.
func ask[T any](ctx context.Context, a *Account, r request) (value T, err error) {
	const attempts, longestWait = 4, 2 * time.Minute
	for attempt := 1; ; attempt++ {
		answer, err := a.send(ctx, r)
		switch wait := max(time.Until(answer.RetryAt), 0); {
		case err != nil:
			return value, err
		case answer.Status == http.StatusTooManyRequests && attempt < attempts && wait <= longestWait:
			a.say("Zenodo has had too many requests; waiting for %s", wait.Round(time.Second))
			select {
			case <-time.After(wait):
			case <-ctx.Done(): // the next attempt says so
			}
		case answer.Status/100 != 2:
			return value, a.rejected(answer)
		case r.Method != http.MethodDelete && json.Unmarshal(answer.Body, &value) != nil:
			return value, fmt.Errorf("the answer of %s is not what Zenodo's API describes\n%s", a.address, again)
		default:
			return value, nil
		}
	}
}

const again = "it is safe to run the same command again: it goes on from here, and publishes nothing twice"

func (a *Account) send(ctx context.Context, r request) (remote.Answer, error) {
	if !a.owns(r.URL) {
		return remote.Answer{}, fmt.Errorf("%s names an address outside itself for the upload, and the token is not sent there", a.address)
	}
	if r.open != nil {
		body, err := r.open()
		if err != nil {
			return remote.Answer{}, err
		}
		defer body.Close()
		r.Body = body
	}
	r.Token = a.token
	answer, err := a.client.Send(ctx, r.Call)
	if err != nil {
		return answer, fmt.Errorf("no answer from %s: %s\n%s", a.address, a.redact(err.Error()), again)
	}
	answer.Body = []byte(a.redact(string(answer.Body)))
	return answer, nil
}

// owns reports whether a URL lies on the service. The slash ends the host, so no other can start that way.
func (a *Account) owns(url string) bool { return strings.HasPrefix(url, a.address+"/") }

// redact keeps a server that repeats the token from getting it into a file or a message.
func (a *Account) redact(text string) string {
	const shortest = 8 // anything shorter is no token, and may well be part of a word
	if len(a.token) < shortest {
		return text
	}
	return strings.ReplaceAll(text, a.token, "***")
}

func (a *Account) rejected(answer remote.Answer) error {
	var body struct {
		Message string
		Errors  []struct {
			Field, Message string
			Messages       []string
		}
	}
	_ = json.Unmarshal(answer.Body, &body) // a page of a proxy has no message
	lines := []string{fmt.Sprintf("%s answered %d: %.300s", a.address, answer.Status, cmp.Or(body.Message, http.StatusText(answer.Status)))}
	for _, e := range body.Errors {
		lines = append(lines, fmt.Sprintf("%s: %.300s", e.Field, e.Message+strings.Join(e.Messages, " ")))
	}
	switch status := answer.Status; {
	case status == http.StatusUnauthorized, status == http.StatusForbidden && body.Message != "":
		lines = append(lines, a.tokenHelp()+"; Zenodo and its sandbox have separate accounts")
	case status == http.StatusForbidden:
		return errors.New(lines[0] + "\nthat is not the API's own answer, so Zenodo may be blocking this network; try again later")
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		lines = append(lines, again)
	}
	return &rejection{answer.Status, strings.Join(lines, "\n")}
}
