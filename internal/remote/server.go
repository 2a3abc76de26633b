package remote

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// maxTries is how often a request is made that fails for another reason than a limit.
	maxTries = 4
	// firstRetry is the pause before the second try. Each later one is twice as long.
	firstRetry = 250 * time.Millisecond
)

// A server is an origin that is asked over HTTP, by this client or by git.
type server struct {
	// turn is held by the one request that is open while the server limits requests. The others
	// queue for it, so that none starves and the end of a wait brings no rush.
	turn     chan struct{}
	throttle *throttle
}

func newServer(p *progress) *server {
	return &server{turn: make(chan struct{}, 1), throttle: newThrottle(p)}
}

// request calls try until that meets no [setback], or there is no more hope.
func (s *server) request(ctx context.Context, try func() error) error {
	r := attempts{server: s}
	defer r.endTurn()
	_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, r.next(ctx, try) },
		backoff.WithBackOff(doubling(firstRetry)))
	return err
}

func doubling(first time.Duration) *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: first, Multiplier: 2, MaxInterval: longestWait}
}

// attempts are those of one request.
type attempts struct {
	*server
	hasTurn bool
	failed  int
}

// next makes one attempt if the time has come, and tells [backoff.Retry] how to go on.
func (a *attempts) next(ctx context.Context, try func() error) error {
	if err := a.takeTurn(ctx); err != nil {
		return backoff.Permanent(err)
	}
	switch wait, err := a.throttle.delay(); {
	case err != nil:
		return backoff.Permanent(err)
	case wait > 0:
		return &backoff.RetryAfterError{Duration: wait}
	}
	if err := a.throttle.pace.Wait(ctx); err != nil {
		return backoff.Permanent(err)
	}
	err := try()
	failure, ok := errors.AsType[*setback](err)
	if !ok {
		a.throttle.answered()
		return backoff.Permanent(err)
	}
	if failure.limit {
		a.throttle.refused(failure)
		a.endTurn()                       // the server may refuse only this one, as a mirror does what it must fetch from elsewhere
		return &backoff.RetryAfterError{} // the next call finds out how long to wait
	}
	if a.failed++; a.failed < maxTries {
		return failure
	}
	return backoff.Permanent(a.throttle.failed(withheld(fmt.Sprintf("%s, %d times", failure, maxTries))))
}

func (a *attempts) takeTurn(ctx context.Context) error {
	if a.hasTurn || !a.throttle.limited() {
		return nil
	}
	select {
	case a.turn <- struct{}{}:
		a.hasTurn = true
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (a *attempts) endTurn() {
	if a.hasTurn {
		<-a.turn
		a.hasTurn = false
	}
}
