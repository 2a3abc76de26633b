package engine

import (
	"context"
	"io"
)

// A Remote answers a network rule's questions. The engine itself opens no connection.
type Remote interface {
	// Get reads a URL as an anonymous client would.
	Get(ctx context.Context, url string) (io.ReadCloser, error)
}
