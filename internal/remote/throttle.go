package remote

import (
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/time/rate"
)

const (
	// longestWait is how long a server may go on refusing. It outlasts a quota that is renewed each minute.
	longestWait = 90 * time.Second
	// longestGuess takes its place if the server names no time that helps, and has given fewer answers than smallestQuota.
	longestGuess  = 20 * time.Second
	smallestQuota = 10
	// memory is how long a server is asked with care after a wait, or asked nothing once it is given up.
	memory = time.Minute
	// paceMargin keeps the pace a little under what the server was seen to allow.
	paceMargin = 0.95
)

// A throttle learns from a server's answers when it may be asked next.
type throttle struct {
	pace     *rate.Limiter
	progress *progress

	mu sync.Mutex
	// Nothing is asked before resume. Until then requests wait or, if there is a reason in givenUp, fail at once.
	resume  time.Time
	givenUp error
	// answers counts all, and streak those since the latest run of refusals, which began at refusing.
	answers, streak int
	refusing        time.Time
	// guess gives the waits within such a run, unless the server asks for longer ones.
	guess *backoff.ExponentialBackOff
	// failures counts the requests in a row that used up their tries.
	failures int
}

func newThrottle(p *progress) *throttle {
	return &throttle{pace: rate.NewLimiter(rate.Inf, 1), progress: p, guess: doubling(time.Second)}
}

// limited reports whether the server has lately asked for fewer requests.
func (t *throttle) limited() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Since(t.resume) < memory
}

// delay returns how long a request must wait, or why it is not to be made.
func (t *throttle) delay() (time.Duration, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	wait := time.Until(t.resume)
	if wait > 0 {
		return wait, t.givenUp
	}
	if wait < -memory {
		t.pace.SetLimit(rate.Inf)
	}
	return 0, nil
}

func (t *throttle) answered() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.answers, t.streak, t.failures = t.answers+1, t.streak+1, 0
}

// refused sets a wait after a limit, or gives the server up if that would be too long.
func (t *throttle) refused(limit *setback) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if now.Before(t.resume) && !now.Add(limit.wait).After(t.resume.Add(time.Second)) {
		return // the request was already on its way when the wait began
	}
	if t.streak > 0 || t.refusing.IsZero() || t.givenUp != nil {
		t.beginRefusals(now)
	}
	guess, waited, patience := t.guess.NextBackOff(), now.Sub(t.refusing), longestWait
	if limit.wait < guess && t.answers < smallestQuota {
		patience = longestGuess
	}
	switch wait := max(limit.wait, guess); {
	case limit.wait > longestWait:
		t.rest(limit.wait, withheld(fmt.Sprintf("%s, and asks for a wait of %s; try again then", limit, limit.wait.Round(time.Second))))
	case waited+wait > patience:
		t.rest(memory, withheld(fmt.Sprintf("%s, and still refuses after %s; try again later", limit, waited.Round(time.Second))))
	default:
		t.resume = now.Add(wait)
		t.progress.waiting(limit.reason, wait)
	}
}

// beginRefusals takes what the server allowed since it last refused as the pace to keep. That is
// never much under one request a second, since two stray refusals must not hold up a whole run.
func (t *throttle) beginRefusals(now time.Time) {
	if !t.refusing.IsZero() && now.After(t.resume) {
		allowed := float64(t.streak) / now.Sub(t.refusing).Seconds()
		t.pace.SetLimit(rate.Limit(paceMargin * max(allowed, 1)))
	}
	t.refusing, t.streak, t.givenUp = now, 0, nil
	t.guess.Reset()
}

// failed notes a request that used up its tries. A server at which all do is down, and is given up.
func (t *throttle) failed(reason error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failures++; t.failures >= maxConcurrent {
		t.rest(memory, reason)
	}
	return reason
}

// giveUp makes the requests of the next while fail for the same reason, which it returns.
func (t *throttle) giveUp(reason error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rest(memory, reason)
	return reason
}

func (t *throttle) rest(length time.Duration, reason error) {
	t.resume, t.givenUp = time.Now().Add(length), reason
}
