package pin

import (
	"context"
	"errors"
	"io"

	"github.com/lockcheck/lockcheck/engine"
)

var errOffline = errors.New("it needs a server's answer; run `lockcheck pin` without --offline")

// offline is the remote that asks nobody.
type offline struct{}

func (offline) Get(context.Context, engine.Request) ([]byte, error)          { return nil, errOffline }
func (offline) Download(context.Context, engine.Request, io.Writer) error    { return errOffline }
func (offline) Digest(context.Context, string) (string, error)               { return "", errOffline }
func (offline) Manifest(context.Context, string) (*engine.Manifest, error)   { return nil, errOffline }
func (offline) Refs(context.Context, engine.Repository) (engine.Refs, error) { return nil, errOffline }
func (offline) GoProxies(context.Context, string) (string, error)            { return "", errOffline }

// causeOf says what the error of a question means for the thing that it was about.
func causeOf(err error) Cause {
	_, unpinnable := errors.AsType[engine.Unpinnable](err)
	switch {
	case errors.Is(err, errOffline):
		return Offline
	case unpinnable || engine.IsAbsent(err):
		return Unpinnable
	}
	return Unanswered
}
