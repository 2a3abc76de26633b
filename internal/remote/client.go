// Package remote is the one client through which lockcheck asks registries, git hosts and archives.
// Every address that it is given may come from a hostile repository.
package remote

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/lockcheck/lockcheck/engine"
)

const (
	// maxConcurrent is the most questions that are open at once.
	maxConcurrent = 8
	// defaultPatience is how long a server may stay silent.
	defaultPatience = 15 * time.Second
	// patiencePerAnswer bounds every answer but a download, as a multiple of the patience.
	patiencePerAnswer = 4
)

// Options say how a client behaves.
type Options struct {
	// AllowPrivateHosts lets addresses lead to this machine and its networks.
	AllowPrivateHosts bool
	// AllowHosts lets them lead to these alone.
	AllowHosts []Host
	// Dir is the directory against which the path of a local git repository resolves.
	Dir string
	// Progress, unless nil, is told how many questions are answered, and "" whenever none is open.
	Progress func(status string)
	// Notice, unless nil, is given a line now and then while a server holds up the run.
	Notice func(line string)
	// Patience is how long a server may stay silent. Zero means 15 seconds.
	Patience time.Duration
	// Version is lockcheck's, by which servers know it.
	Version string
}

// A Client implements [engine.Remote].
type Client struct {
	options   Options
	guard     *guard
	transport *transport
	answers   sync.Map // question → func() (T, error)
	slots     chan struct{}
	progress  *progress
}

var _ engine.Remote = (*Client)(nil)

// New returns a client. It opens no connection.
func New(options Options) *Client {
	options.Patience = cmp.Or(options.Patience, defaultPatience)
	g, p := newGuard(options), &progress{show: options.Progress, notice: options.Notice}
	return &Client{options: options, guard: g, transport: newTransport(g, p, options), slots: make(chan struct{}, maxConcurrent), progress: p}
}

// A question is the key under which an answer is kept.
type question struct{ kind, about string }

// once computes an answer the first time that it is asked for. Failures are kept too.
func once[T any](answers *sync.Map, q question, compute func() (T, error)) (T, error) {
	answer, _ := answers.LoadOrStore(q, sync.OnceValues(compute))
	return answer.(func() (T, error))()
}

// ask puts a question once, when there is room for it.
func ask[T any](ctx context.Context, c *Client, q question, put func(context.Context) (T, error)) (T, error) {
	return once(&c.answers, q, func() (answer T, err error) {
		err = c.inTurn(ctx, func() error {
			// The transport repeats a request until an answer begins, but cannot once that is being read.
			if answer, err = put(ctx); isBroken(err) {
				answer, err = put(ctx)
			}
			return err
		})
		return answer, err
	})
}

func (c *Client) inTurn(ctx context.Context, do func() error) error {
	c.progress.add(1, 0)
	defer c.progress.add(0, 1)
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
		return do()
	case <-ctx.Done():
		return ctx.Err()
	}
}
