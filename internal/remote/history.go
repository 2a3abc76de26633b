package remote

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

var _ engine.HistoryRemote = (*Client)(nil)

// History implements [engine.HistoryRemote]. It clones the commits, without their files, into a temporary directory.
func (c *Client) History(ctx context.Context, repository engine.Repository) (engine.History, error) {
	g := gitCall{client: c, anonymous: repository.Anonymous}
	return atHome(repository, func(address string) (engine.History, error) {
		return ask(ctx, c, question{fmt.Sprint("history ", g.anonymous), address}, func(ctx context.Context) (engine.History, error) {
			return g.history(ctx, address)
		})
	})
}

func (g gitCall) history(ctx context.Context, address string) (engine.History, error) {
	dir, err := os.MkdirTemp("", "lockcheck-history-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	clone := []string{"clone", "--quiet", "--bare", "--no-local", "--template=", "--filter=tree:0"}
	if _, err := g.contact(ctx, clone, address, dir); err != nil {
		return nil, err
	}
	listing, err := g.run(ctx, "--git-dir="+dir, "rev-list", "--all", "--parents")
	if err != nil {
		return nil, err
	}
	history := engine.History{}
	for line := range strings.Lines(listing) {
		commit, parents, _ := strings.Cut(strings.TrimSpace(line), " ")
		history[commit] = strings.Fields(parents)
	}
	return history, nil
}
