package depot

import (
	"bytes"
	"errors"
)

// ErrHoldsToken is the error of a [Guard].
var ErrHoldsToken = errors.New("holds your Zenodo token, which would become public; take the token out of it")

// A Guard is a writer for content that is about to be published. It fails at the user's token.
type Guard struct {
	// Tripped says that it has.
	Tripped bool

	token, recent []byte
}

// Guard returns a guard for one stream.
func (a *Account) Guard() *Guard { return &Guard{token: []byte(a.token)} }

func (g *Guard) Write(p []byte) (int, error) {
	const shortest = 32 // Zenodo's tokens are longer, and a short text turns up by chance
	g.recent = append(g.recent, p...)
	if g.Tripped = len(g.token) >= shortest && bytes.Contains(g.recent, g.token); g.Tripped {
		return 0, ErrHoldsToken
	}
	g.recent = append(g.recent[:0], g.recent[max(len(g.recent)-len(g.token), 0):]...)
	return len(p), nil
}
